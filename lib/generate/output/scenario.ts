import { seededRandom } from '../../base/random/seeded';
import type { Json } from '../../base/input/json';
import { formatInstant } from '../../base/time/offsets';
import type { Generation } from '../generation';

/** Times are in milliseconds. */
export interface Timing {
  /** From one event to the next. */
  interval?: number;
  /** How much shorter or longer each interval may be. */
  jitter?: number;
  /** The first event's instant, in epoch milliseconds. With it, lines have ISO times. */
  start?: number;
  /** Minutes ahead of UTC, for those times. */
  offset?: number;
  /** The scenario's length, which a last line marks. */
  until?: number;
  /** Whether events go on past their count, to `until`. */
  endless?: boolean;
}

export interface GeneratedLine {
  time: number | string;
  channel?: string;
  data?: Json;
}

export function* scenarioLines(generation: Generation, timing: Timing = {}): Generator<GeneratedLine> {
  const { interval = 1000, jitter = 0, start, offset, until = Infinity, endless } = timing;
  const addressers = new Map(
    generation.eventBlocks().map((block) => [block, generation.routeOf(block).addresser()]),
  );
  const random = seededRandom(generation.seed, 'times');
  const stamp = (time: number): number | string =>
    start === undefined ? time : formatInstant(start + time, offset);
  let index = 0;
  let drift = 0;
  let last = -1;
  for (const { block, event } of generation.mixed(endless)) {
    // To the microsecond, so that three times 0.1 is 0.3.
    const time = Math.round((index++ * interval + drift) * 1000) / 1000;
    if (time > until) break;
    last = time;
    yield { time: stamp(time), ...addressers.get(block)?.(event) };
    drift += Math.trunc((2 * random() - 1) * jitter);
  }
  if (until < Infinity && last < until) yield { time: stamp(until) };
}
