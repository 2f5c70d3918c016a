import type { Command } from 'commander';
import { readLines, readSource } from '../lib/input/files';
import { placed } from '../lib/input/input-error';
import { checkLog, parseSpecification, type LogVerdict } from '../lib/spec';
import { counted } from '../lib/spec/report';
import { EXIT } from './exit-codes';

interface CheckOptions {
  json?: boolean;
  strict?: boolean;
  timeField: string;
}

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('judge a log of JSON events by a specification')
    .argument('<spec>', 'the specification, in RML')
    .argument('<trace>', 'the log, usually one event to a line')
    .option('--json', 'print the verdict as JSON')
    .option('--strict', 'fail when the log ends while events are still due')
    .option(
      '--time-field <name>',
      'the property that holds the time; a line with nothing else is no event',
      'time',
    )
    .action(check);
}

function check(
  specificationFile: string,
  traceFile: string,
  { json, strict, timeField }: CheckOptions,
): void {
  const onWarning = (warning: string): void => console.error(warning);
  const specification = parseSpecification(readSource(specificationFile));
  specification.warnings.forEach(onWarning);
  const result = checkLog(specification, readLines(traceFile), { file: traceFile, timeField, onWarning });
  console.log(json ? JSON.stringify(result) : describe(result, traceFile));
  const failed = result.verdict === 'violated' || (result.verdict === 'pending' && strict);
  process.exitCode = failed ? EXIT.failed : EXIT.done;
}

function describe(result: LogVerdict, file: string): string {
  if (result.verdict === 'violated') return placed(`violated: ${result.reason}`, { file, line: result.line });
  const rest = result.verdict === 'pending' ? ', but the specification expects more' : '';
  return `${result.verdict}: no violation in ${counted(result.events, 'event')}${rest}`;
}
