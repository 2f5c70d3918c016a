// Makes a script as short and as plain as it can be while it still shows what it showed.
import type { Json } from '../../base/input/json';
import { type Field, fieldsOf, keyOfPath, numberIn, spelledLike, withField } from '../inputs/fields';
import { kindOf, type Script, type Step, textOf, withoutSteps, withSteps } from '../inputs/script';
import type { Vocabulary } from '../inputs/vocabulary';

/** A count, and not a time, so that the same find always shrinks to the same script. */
const MOST_CHECKS = 250;
const SECOND = 1000;

/** Rounder numbers near this one, the roundest first. */
function rounder(number: number): number[] {
  const candidates = [1, 2, 3].map((digits) => Number(number.toPrecision(digits)));
  const all = [
    ...new Set([...candidates.filter(Number.isInteger), Math.round(number), Number(number.toFixed(1))]),
  ];
  return all.includes(number) ? all.slice(0, all.indexOf(number)) : all;
}

const plainerGaps = (gap: number): number[] => (gap === 0 || gap === SECOND ? [] : [SECOND, ...rounder(gap)]);

class Shrinker {
  private readonly tried = new Set<string>();

  constructor(
    public best: Script,
    private readonly vocabulary: Vocabulary,
    private readonly holds: (script: Script) => Promise<boolean>,
  ) {
    this.tried.add(textOf(best));
  }

  /** Takes the first that holds. */
  async adopt(...candidates: Script[]): Promise<boolean> {
    for (const candidate of candidates) {
      const text = textOf(candidate);
      if (text === textOf(this.best)) return false;
      if (this.tried.has(text) || this.tried.size > MOST_CHECKS) continue;
      this.tried.add(text);
      if (!(await this.holds(candidate))) continue;
      this.best = candidate;
      return true;
    }
    return false;
  }

  async dropSteps(largest: number): Promise<void> {
    for (let count = largest; count >= 1; count = count === 1 ? 0 : Math.ceil(count / 2)) {
      for (let end = this.best.steps.length; end > 0; end -= count) {
        const from = Math.max(0, end - count);
        const closedUp = withSteps(this.best, this.best.steps.toSpliced(from, end - from));
        // With even gaps and no tail, time is unlikely to matter, and the second try would only double the cost.
        await this.adopt(closedUp, ...(this.isEven ? [] : [withoutSteps(this.best, from, end - from)]));
      }
    }
  }

  async evenOut(): Promise<void> {
    await this.adopt({ ...this.best, tail: 0 });
    const steps = this.best.steps.map((step, index) => ({
      ...step,
      gap: index === 0 || step.control ? 0 : SECOND,
    }));
    await this.adopt(withSteps(this.best, steps));
  }

  async simplifyTimes(): Promise<void> {
    for (const [index, step] of this.best.steps.entries()) {
      const gaps = index === 0 ? [0, ...plainerGaps(step.gap)] : plainerGaps(step.gap);
      await this.adopt(
        ...gaps.map((gap) => withSteps(this.best, this.best.steps.with(index, { ...step, gap }))),
      );
    }
    const { tail } = this.best;
    const timers = this.vocabulary.hints.durations.filter((length) => length < tail).sort((a, b) => a - b);
    await this.adopt(
      ...[0, ...timers.slice(-4), ...plainerGaps(tail)].map((each) => ({ ...this.best, tail: each })),
    );
  }

  /** First a field in all the events that have the same value there, then in each by itself. */
  async simplifyValues(): Promise<void> {
    for (const together of [true, false]) {
      for (const index of this.best.steps.keys()) {
        const step = this.best.steps[index] as Step;
        for (const field of step.control === undefined ? fieldsOf(step.data ?? null) : []) {
          const isTwin = (other: Step, at: number): boolean =>
            at === index || (together && kindOf(other) === kindOf(step) && has(other, field));
          const setTo = (value: Json): Script =>
            withSteps(
              this.best,
              this.best.steps.map((other, at) =>
                isTwin(other, at) ? { ...other, data: withField(other.data, field.path, value) } : other,
              ),
            );
          const isRun = this.best.steps.filter((other) => has(other, field)).length > 3;
          if (together || !isRun) await this.adopt(...this.plainerValues(step, field, index).map(setTo));
        }
      }
    }
  }

  private get isEven(): boolean {
    return this.best.tail === 0 && this.best.steps.every(({ gap }) => gap === 0 || gap === SECOND);
  }

  /** The usual value, that of the event before, or a rounder one. */
  private plainerValues(step: Step, { path, value }: Field, index: number): Json[] {
    const [usual] = this.vocabulary.seenAt(step, path);
    const before = this.best.steps.slice(0, index).findLast((other) => kindOf(other) === kindOf(step));
    const previous = fieldsOf(before?.data ?? null).find(
      (other) => keyOfPath(other.path) === keyOfPath(path),
    )?.value;
    const number = numberIn(value);
    const rounded = number === undefined ? [] : rounder(number).map((each) => spelledLike(value, each));
    return [usual, previous, ...rounded].filter(
      (each): each is Json => each !== undefined && this.vocabulary.allows(step, path, each),
    );
  }
}

function has({ data }: Step, field: Field): boolean {
  return fieldsOf(data ?? null).some(
    ({ path, value }) => value === field.value && keyOfPath(path) === keyOfPath(field.path),
  );
}

/** `holds` is true of `script`. */
export async function shrink(
  script: Script,
  vocabulary: Vocabulary,
  holds: (script: Script) => Promise<boolean>,
): Promise<Script> {
  const shrinker = new Shrinker(script, vocabulary, holds);
  await shrinker.evenOut();
  await shrinker.dropSteps(Math.ceil(script.steps.length / 2));
  await shrinker.adopt({ ...shrinker.best, settings: undefined });
  await shrinker.evenOut();
  await shrinker.simplifyValues();
  await shrinker.dropSteps(1);
  await shrinker.simplifyTimes();
  return shrinker.best;
}
