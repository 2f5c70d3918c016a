import { commandName } from '../../app/command-name';
import type { Derivation, DerivedCase } from '../../lib/subjects/classes/derive';
import { readSource } from '../../lib/base/input/files';
import { plural } from '../../lib/base/text/words';
import { printable, section } from '../../lib/base/text/terminal';
import { warn } from '../shared/output';
import { runDerivation } from '../../app/jobs/derive';
import type { Invocation } from '../shared/invocation';

const MOST_UNMET = 10;

export function execute({ args: [file = ''], options }: Invocation<'derive'>): void {
  const { out, json } = options;
  const result = runDerivation(readSource(file), options);
  warn(
    [
      ...result.warnings,
      ...(result.kept ?? []).map((kept) => `${kept} is not as it was derived, so it is left as it is`),
    ].map(printable),
  );
  if (json)
    return console.log(
      JSON.stringify({ ...result, cases: result.cases.map((each) => ({ ...each, script: undefined })) }),
    );
  const next = `Wrote ${plural(result.files?.length ?? 0, 'case')}. Run them with:\n  ${commandName()} test ${result.model ?? 'MODEL.use'} --scenario ${out}`;
  console.log([...summary(result), next].join('\n\n'));
}

function summary({ testModel, scenarios, cases, unmet }: Derivation): string[] {
  const counts = (source: DerivedCase['source']): string[] => {
    const own = cases.filter((each) => each.source === source);
    return [...new Set(own.map(({ kind }) => kind))].map((kind) => {
      const group = own.filter((each) => each.kind === kind);
      const negative = group.filter(({ isNegative }) => isNegative).length;
      return `${kind}: ${group.length - negative} positive, ${negative} negative`;
    });
  };
  const rest = unmet.length - MOST_UNMET;
  return [
    ...section(
      `${plural(testModel.length, 'event')} in ${plural(scenarios.length, 'scenario')}:`,
      scenarios.map((events) => printable(events.join(' → '))),
    ),
    ...section('Cases that the requirements decide:', counts('requirements')),
    ...section('Cases that hold the model to what it says now:', counts('model')),
    ...section('No case was found for these, which may be impossible:', [
      ...unmet.slice(0, MOST_UNMET).map(printable),
      ...(rest > 0 ? [`… and ${rest} more, which --json lists`] : []),
    ]),
  ];
}
