import { plural } from '../../lib/base/text/words';
import { printable } from '../../lib/base/text/terminal';
import { EXIT } from '../shared/exit-codes';
import { warn } from '../shared/output';
import { loadModel, writeTests } from '../../app/jobs/cover';
import { coverOf } from '../../lib/subjects/graph/cover';
import { arcCount, WORDS } from '../../lib/subjects/graph/model';
import type { Invocation } from '../shared/invocation';

export function execute({ args: [file = ''], options: flags }: Invocation<'cover'>): void {
  const loaded = loadModel(file, flags.binding);
  const { tests, untaken } = coverOf(loaded.model, flags);
  const files = writeTests(loaded, tests, flags.out);
  const [arcs, events] = [
    arcCount(loaded.model) - untaken.length,
    tests.reduce((sum, test) => sum + test.events.length, 0),
  ];
  warn(loaded.warnings);
  console.log(
    flags.json
      ? JSON.stringify({
          arcs,
          events,
          tests: tests.map((test, index) => ({ ...test, file: files[index] })),
          untaken,
        })
      : `Wrote ${plural(tests.length, 'scenario')} to ${flags.out}: ${plural(events, 'event')} for ${plural(arcs, WORDS[loaded.model.kind].transition)}.`,
  );
  if (!flags.json) for (const sentence of untaken) console.log(`✗ ${printable(sentence)}`);
  if (untaken.length > 0) process.exitCode = EXIT.failed;
}
