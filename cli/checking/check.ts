import fs from 'node:fs';
import { onFile, readLines } from '../../lib/base/input/files';
import { placed } from '../../lib/base/input/input-error';
import {
  checkLog,
  parseSpecification,
  type LogVerdict,
  type LogViolation,
  type Specification,
} from '../../lib/spec';
import { loadEngine } from '../../lib/spec/engines';
import { plural } from '../../lib/base/text/words';
import { readSpecification } from '../../lib/spec/templates';
import { checkedScenarioOf } from '../../lib/spec/violation-scenario';
import { explanationLines } from '../../lib/spec/violation-text';
import { EXIT } from '../shared/exit-codes';
import type { Invocation } from '../shared/invocation';

export async function execute({
  args: [specificationFile = '', file = ''],
  options,
}: Invocation<'check'>): Promise<void> {
  const { json, strict, all, timeField, timeUnit, saveScenario } = options;
  const onWarning = (warning: string): void => console.error(warning);
  const specification = parseSpecification(readSpecification(specificationFile));
  specification.warnings.forEach(onWarning);
  const explain = (violation: LogViolation): string =>
    [
      placed(`violated: ${violation.reason}`, { file, line: violation.line }),
      ...explanationLines(violation, specification),
    ].join('\n');

  let violations = 0;
  const onViolation = (violation: LogViolation): void => {
    violations += 1;
    console.log(json ? JSON.stringify(violation) : explain(violation));
  };
  const engine = await loadEngine(options.engine);
  const result = checkLog(specification, readLines(file), {
    file,
    timeField,
    timeUnit,
    engine,
    onWarning,
    onViolation: all ? onViolation : undefined,
  });

  if (json) console.log(JSON.stringify(all ? { ...result, violations } : result));
  else if (result.verdict !== 'violated') console.log(describe(result));
  else
    console.log(
      all
        ? `violated: ${plural(violations, 'violation')} in ${plural(result.events, 'event')}`
        : explain(result),
    );
  if (result.verdict === 'violated' && saveScenario !== undefined) save(result, specification, saveScenario);
  const failed = result.verdict === 'violated' || (result.verdict === 'pending' && strict);
  process.exitCode = failed ? EXIT.failed : EXIT.done;
}

function describe(result: LogVerdict): string {
  const passed = `${result.verdict}: no violation in ${plural(result.events, 'event')}`;
  if (result.verdict !== 'pending') return passed;
  const examples = result.awaited.length > 0 ? `, such as ${result.awaited.join(', ')}` : '';
  return `${passed}, but the specification expects more${examples}`;
}

function save(violation: LogViolation, specification: Specification, file: string): void {
  const { text, note } = checkedScenarioOf(violation, specification);
  onFile(file, () => fs.writeFileSync(file, text, { flag: 'wx' }));
  console.error(`Wrote ${file}. ${note}`);
}
