// Random gaps, counts, fields and lines, drawn from what the subject's text names.
import { below, pick } from '../../../base/random/draws';
import { type Field, fieldsOf, withField } from '../fields';
import { type Input, inputOf, SECOND, type Step } from '../script';
import { anyOf, type Chooser, eventFor, favoured, meetingAll, valueFor } from '../values';
import type { KindCondition } from '../vocabulary';

const HOUR = 3_600_000;
const LONGEST_GAP = 400 * 24 * HOUR;
const ROUGH_SHARE = 0.05;

export const asGap = (milliseconds: number): number =>
  Math.min(LONGEST_GAP, Math.max(0, Math.round(milliseconds)));

/** A timer's length, a hair to either side of it, or a simple multiple. */
export function timerLength({ random, vocabulary, numbers = [] }: Chooser): number | undefined {
  const { durations } = vocabulary;
  const named = durations.filter((each) => numbers.includes(each));
  const length = pick(random, named.length > 0 && random() < 0.8 ? named : durations) as number | undefined;
  if (length === undefined) return undefined;
  return length * pick(random, [1, 1, 1, 1, 1, 0.5, 0.75, 1.5, 2]) + pick(random, [0, 0, 1, -1]);
}

export function anyGap(chooser: Chooser): number {
  const { random, vocabulary } = chooser;
  const usual = (): number | undefined => pick(random, vocabulary.gaps);
  const timed = (): number | undefined => timerLength(chooser);
  const short = (): number => pick(random, [0, 1, 10, 100, SECOND, SECOND, SECOND]);
  const long = (): number => pick(random, [10 * SECOND, 60 * SECOND, (1 + below(random, 24)) * HOUR]);
  return asGap(
    anyOf(random, [
      usual,
      usual,
      short,
      short,
      timed,
      timed,
      timed,
      () => (random() < 0.3 ? long() : undefined),
    ]) ?? SECOND,
  );
}

/** Long enough for any one timer to run out, as a rule. */
export function anyTail(chooser: Chooser): number {
  const { random, vocabulary } = chooser;
  const longest = Math.max(0, ...vocabulary.durations);
  return random() < 0.5 ? asGap(2 * longest + SECOND) : anyGap(chooser);
}

export function anyCount({ random, vocabulary }: Chooser): number {
  const count = pick(random, vocabulary.counts) as number | undefined;
  if (count === undefined || random() < 0.35) return 1 + below(random, 6);
  return count * pick(random, [1, 1, 1, 2]) + pick(random, [-1, 0, 1, 2]);
}

export function anyField(chooser: Chooser, { data, kind }: Input): Field | undefined {
  const { random } = chooser;
  if (!kind || data === undefined) return undefined;
  const fields = fieldsOf(data).filter(({ path }) => kind.slotAt(path));
  // The topic says who sends, and there are other ways to change that.
  const values = fields.filter(({ path }) => path.join() !== 'topic');
  return pick(
    random,
    random() < 0.1 || values.length === 0 ? fields : favoured(chooser, values, ({ path }) => [path]),
  );
}

export function withNewValue<Event extends Input>(input: Event, chooser: Chooser): Event | undefined {
  const field = anyField(chooser, input);
  const value = field && valueFor(chooser, input, field);
  return field && value !== undefined
    ? { ...input, data: withField(input.data, field.path, value) }
    : undefined;
}

export function anyCondition(chooser: Chooser): KindCondition | undefined {
  const { conditions } = chooser.vocabulary;
  return pick(
    chooser.random,
    favoured(chooser, conditions, ({ terms }) => terms.map(({ path }) => path)),
  );
}

export function anyEvent(chooser: Chooser): Input | undefined {
  const { random, vocabulary } = chooser;
  if (vocabulary.isEmpty) return undefined;
  const condition = random() < 0.5 ? anyCondition(chooser) : undefined;
  if (condition) return eventFor(chooser, condition);
  const kind = vocabulary.drawKind(random);
  return anotherLine(inputOf(kind, kind.draw(random)), chooser, 0.7);
}

/** A line of the same kind, with a new value this often, and now and then one of a bad day. */
function anotherLine<Line extends Input>(line: Line, chooser: Chooser, chance: number): Line {
  const { random } = chooser;
  const { rough = [] } = line.kind?.input ?? {};
  if (rough.length > 0 && random() < ROUGH_SHARE) return { ...line, data: pick(random, rough) };
  return random() < chance ? (withNewValue(line, chooser) ?? line) : line;
}

/** The line with other values, or another line of its kind. */
export function redrawn(step: Step, chooser: Chooser): Step {
  const { random } = chooser;
  const { kind } = step;
  if (!kind) return step;
  const draw = random();
  if (draw < 0.35 && kind.conditions.length > 0)
    return meetingAll(random, step, pick(random, kind.conditions), true);
  return draw < 0.65
    ? anotherLine({ ...step, data: kind.draw(random) }, chooser, 0.3)
    : anotherLine(step, chooser, 1);
}
