import fs from 'node:fs';
import { Option, type Command } from 'commander';
import { onFile, readLines } from '../lib/base/input/files';
import { placed } from '../lib/base/input/input-error';
import {
  checkLog,
  parseSpecification,
  type LogVerdict,
  type LogViolation,
  type Specification,
} from '../lib/spec';
import { ENGINES, loadEngine, type EngineName } from '../lib/spec/engines';
import { TIME_UNITS, type TimeOptions } from '../lib/spec/event-time';
import { counted } from '../lib/spec/report';
import { readSpecification } from '../lib/spec/templates';
import { checkedScenarioOf } from '../lib/spec/violation-scenario';
import { explanationLines } from '../lib/spec/violation-text';
import { fromOwnSectionOnly } from './config';
import { EXIT } from './exit-codes';

interface CheckOptions extends TimeOptions {
  json?: boolean;
  strict?: boolean;
  all?: boolean;
  engine: EngineName;
  saveScenario?: string;
}

export function addCheckCommand(program: Command): void {
  const timeUnit = new Option('--time-unit <unit>', 'what a numeric time counts (default: ms)');
  program
    .command('check')
    .description('judge a log of JSON events by a specification')
    .argument('<spec>', 'the specification, in RML, or rules in YAML')
    .argument('<trace>', 'the log, usually one event to a line')
    .option('--json', 'print the verdict as JSON')
    .option('--strict', 'fail when the log ends while events are still due')
    .option('--all', 'go on after a violation, and report every one')
    .option(
      '--save-scenario <file>',
      'write the first violation, with the events that led to it, to a new file',
    )
    .option(
      '--time-field <name>',
      'the property that holds the time; a line with nothing else is no event',
      'time',
    )
    .addOption(fromOwnSectionOnly(timeUnit.choices(Object.keys(TIME_UNITS))))
    .addOption(new Option('--engine <name>', 'what runs the specification').choices(ENGINES).default('fast'))
    .action(check);
}

async function check(specificationFile: string, file: string, options: CheckOptions): Promise<void> {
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
        ? `violated: ${counted(violations, 'violation')} in ${counted(result.events, 'event')}`
        : explain(result),
    );
  if (result.verdict === 'violated' && saveScenario !== undefined) save(result, specification, saveScenario);
  const failed = result.verdict === 'violated' || (result.verdict === 'pending' && strict);
  process.exitCode = failed ? EXIT.failed : EXIT.done;
}

function describe(result: LogVerdict): string {
  const passed = `${result.verdict}: no violation in ${counted(result.events, 'event')}`;
  if (result.verdict !== 'pending') return passed;
  const examples = result.awaited.length > 0 ? `, such as ${result.awaited.join(', ')}` : '';
  return `${passed}, but the specification expects more${examples}`;
}

function save(violation: LogViolation, specification: Specification, file: string): void {
  const { text, note } = checkedScenarioOf(violation, specification);
  onFile(file, () => fs.writeFileSync(file, text, { flag: 'wx' }));
  console.error(`Wrote ${file}. ${note}`);
}
