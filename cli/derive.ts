import { Option, type Command } from 'commander';
import type { Derivation, DerivedCase } from '../lib/subjects/classes/derive';
import { readSource } from '../lib/base/input/files';
import { plural, printable, section } from '../lib/report/wording';
import { fromOwnSectionOnly } from './config';
import { warn } from './output';

interface DeriveFlags {
  model?: string;
  out: string;
  partial?: boolean;
  requirementsOnly?: boolean;
  json?: boolean;
}

const MOST_UNMET = 10;

export function addDeriveCommand(program: Command): void {
  program
    .command('derive')
    .description('write the test cases for a class model that follow from its requirements')
    .argument('<requirements>', 'events, their order and their fields, in YAML')
    .option(
      '--model <file>',
      'the .use model, for its types and boundaries (default: the one that the requirements name)',
    )
    .addOption(
      fromOwnSectionOnly(new Option('--out <folder>', 'where the cases go').default('derived-tests')),
    )
    .option('--partial', 'only the cases that expect no refusal')
    .option('--requirements-only', 'leave out the cases that take their expected outcome from the model')
    .option('--json', 'print the test model, the scenarios and the list of cases as JSON')
    .action(derive);
}

async function derive(
  file: string,
  { model, out, partial, requirementsOnly, json }: DeriveFlags,
): Promise<void> {
  const { runDerivation } = await import('../app/jobs/derive.js');
  const result = runDerivation(readSource(file), { model, out, partial, requirementsOnly });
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
  const next = `Wrote ${plural(result.files?.length ?? 0, 'case')}. Run them with:\n  npx shakedown test ${result.model ?? 'MODEL.use'} --scenario ${out}`;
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
