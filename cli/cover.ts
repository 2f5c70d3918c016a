import { Option, type Command } from 'commander';
import type { CoverOptions } from '../lib/subjects/graph/cover';
import { plural } from '../lib/report/wording';
import { wholeNumber } from './arguments';
import { fromOwnSectionOnly } from './config';
import { warn } from './output';

interface CoverFlags extends CoverOptions {
  binding?: string;
  out: string;
  json?: boolean;
}

/** What the commands on a model share. */
export function modelCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .argument('<model>', 'an event sequence graph (.esg.json, .mxe), or GraphWalker or XState JSON')
    .option('--binding <file>', "what the model's events and outputs are in a flow");
}

export function addCoverOptions(command: Command): Command {
  return command
    .option('--negative', 'also try, in each state, the events that must be refused')
    .option('--length <k>', 'cover every sequence of k events (default: every arc)', wholeNumber(1))
    .addOption(
      new Option('--fewest <what>', 'what to have the fewest of (default: events)').choices([
        'events',
        'tests',
      ]),
    );
}

export function addCoverCommand(program: Command): void {
  addCoverOptions(modelCommand(program, 'cover'))
    .description('write the shortest scenarios that take every arc of a model')
    .addOption(
      fromOwnSectionOnly(new Option('--out <folder>', 'where the scenarios go').default('scenarios')),
    )
    .option('--json', 'print the result as JSON')
    .action(cover);
}

async function cover(file: string, flags: CoverFlags): Promise<void> {
  const { loadModel, writeTests } = await import('../app/jobs/model.js');
  const { testsFor } = await import('../lib/subjects/graph/cover/index.js');
  const { arcCount, WORDS } = await import('../lib/subjects/graph/model.js');
  const loaded = loadModel(file, flags.binding);
  const tests = testsFor(loaded.model, flags);
  const files = writeTests(loaded, tests, flags.out);
  const [arcs, events] = [arcCount(loaded.model), tests.reduce((sum, test) => sum + test.events.length, 0)];
  warn(loaded.warnings);
  console.log(
    flags.json
      ? JSON.stringify({ arcs, events, tests: tests.map((test, index) => ({ ...test, file: files[index] })) })
      : `Wrote ${plural(tests.length, 'scenario')} to ${flags.out}: ${plural(events, 'event')} for ${plural(arcs, WORDS[loaded.model.kind].transition)}.`,
  );
}
