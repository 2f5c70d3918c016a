// The peer of improve's search: the same harness, but inputs that know nothing of the subject or of earlier tries.
import { below, pick } from '../../lib/base/random/draws';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { seededRandom } from '../../lib/base/random/seeded';
import type { Json } from '../../lib/base/input/json';
import { fieldsOf, numberIn, spelledLike, withField } from '../../lib/search/inputs/fields';
import { TrialRunner } from '../../lib/search/engine/trial-runner';
import type { Input, Script } from '../../lib/search/inputs/script';
import { Search, type Try } from '../../lib/search/engine/search';
import { Vocabulary } from '../../lib/search/inputs/vocabulary';
import type { Mutant } from '../../lib/kernel/subject/mutant';
import { withScratchFolder } from '../../lib/base/input/scratch';
import type { WorkerPool } from '../../lib/kernel/workers/pool';

const NO_HINTS = { inputs: [], conditions: [], constants: [], durations: [], counts: [] };
const MOST_EVENTS = 30;

/** Events of the shapes seen, with numbers from three times the range seen, texts that were seen, and gaps up to twice the longest. */
class RandomSearch extends Search {
  protected override nextTry(): Try {
    const { random, vocabulary } = this;
    const gap = (): number => below(random, 2 * Math.max(1000, ...vocabulary.gaps.all));
    const steps = Array.from({ length: 1 + below(random, MOST_EVENTS) }, () => ({
      ...this.event(),
      gap: gap(),
    }));
    return { script: { steps, tail: gap() } };
  }

  private event(): Input {
    const input = this.vocabulary.draw(this.random);
    const fields = fieldsOf(input.data ?? null);
    const data = fields.reduce(
      (all, { path }) => withField(all, path, this.value(this.vocabulary.seenAt(input, path))),
      input.data,
    );
    return { ...input, data };
  }

  private value(seen: readonly Json[]): Json {
    const { random } = this;
    const like = pick(random, seen);
    if (typeof like === 'boolean') return random() < 0.5;
    if (numberIn(like) === undefined) return like;
    const numbers = seen.flatMap((each) => numberIn(each) ?? []);
    const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
    const span = most - least || Math.abs(most) || 100;
    const value = least - span + random() * 3 * span;
    return spelledLike(like, Number(value.toFixed(numbers.every(Number.isInteger) ? 0 : 1)));
  }
}

/** How many of the targets it kills in the time. Its finds are neither shrunk nor confirmed. */
export function killedAtRandom(
  pool: WorkerPool,
  seeds: Script[],
  targets: Mutant[],
  milliseconds: number,
): Promise<number> {
  return withScratchFolder(async (folder) => {
    const vocabulary = new Vocabulary(NO_HINTS, seeds, [], seededRandom(1));
    if (vocabulary.isEmpty) return 0;
    const search = new RandomSearch(
      new TrialRunner(pool, DEFAULT_SETTINGS, folder),
      vocabulary,
      seeds,
      targets,
      'trace',
    );
    const deadline = performance.now() + milliseconds;
    await search.begin();
    while (search.live.length > 0 && performance.now() < deadline) await search.round();
    return search.catches.size;
  });
}
