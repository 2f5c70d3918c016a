// Makes a script as short and as plain as it can be while it still shows what it showed.
import type { Json } from '../../base/input/json';
import { type Field, fieldsOf, keyOfPath, numberIn, spelledLike, withField } from '../inputs/fields';
import { SECOND, type Script, type Step, withoutSteps, withSteps } from '../inputs/script';
import { textOf } from '../inputs/text';
import { allows } from '../inputs/values';
import type { Search } from './search';
import type { PlayOptions, Trial } from './trial-runner';

export interface ShrinkOptions extends PlayOptions {
  /** Whether a run still shows what the first one did. */
  holds(trial: Trial): boolean | Promise<boolean>;
  /** A count, so that with no limit of time the same find always shrinks to the same script. */
  mostChecks?: number;
  hasTime(): boolean;
}

const MOST_CHECKS = 250;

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
    private readonly search: Search,
    public trial: Trial,
    private readonly options: ShrinkOptions,
  ) {
    this.tried.add(this.textOf(trial.script));
  }

  get best(): Script {
    return this.trial.script;
  }

  /** Takes the first that holds. */
  async adopt(...candidates: Script[]): Promise<boolean> {
    const { search, options } = this;
    for (const candidate of candidates) {
      if (this.tried.size > (options.mostChecks ?? MOST_CHECKS) || !options.hasTime()) return false;
      const text = this.textOf(candidate);
      if (text === this.textOf(this.best)) return false;
      if (this.tried.size === this.tried.add(text).size) continue;
      const trial = await search.runner.play(search.parts.complete(candidate), options);
      if (!trial || !(await options.holds(trial))) continue;
      this.trial = search.trimmed(trial);
      return true;
    }
    return false;
  }

  /** Each source that no step needs, the time of day, and each line of the scene that is not the usual one. */
  async simplifySetting(): Promise<void> {
    const { parts } = this.search;
    for (const entry of this.best.entries ?? []) {
      const entries = this.best.entries?.filter((other) => other !== entry) ?? [];
      if (entries.length > 0) await this.adopt(parts.complete({ ...this.best, entries }));
    }
    await this.adopt(
      { ...this.best, settings: undefined },
      { ...this.best, settings: { ...this.best.settings, start: undefined } },
    );
    const isUsual = ({ kind, data }: Step): boolean => data === kind?.usual && kind !== undefined;
    if (await this.adopt({ ...this.best, scene: this.best.scene?.filter(isUsual) })) return;
    for (const { kind, control } of this.best.scene?.filter((step) => !isUsual(step)) ?? [])
      await this.adopt({
        ...this.best,
        scene: this.best.scene?.filter((step) => step.kind !== kind || step.control !== control),
      });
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
      gap: (index === 0 && !this.waitsForStart) || step.control ? 0 : SECOND,
    }));
    await this.adopt(withSteps(this.best, steps));
  }

  async simplifyTimes(): Promise<void> {
    for (const [index, step] of this.best.steps.entries()) {
      const gaps = index === 0 && !this.waitsForStart ? [0, ...plainerGaps(step.gap)] : plainerGaps(step.gap);
      await this.adopt(
        ...gaps.map((gap) => withSteps(this.best, this.best.steps.with(index, { ...step, gap }))),
      );
    }
    const { tail } = this.best;
    const timers = this.search.parts
      .vocabularyFor(this.best)
      .durations.filter((length) => length < tail)
      .sort((a, b) => a - b);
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
            at === index || (together && other.kind === step.kind && has(other, field));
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

  private textOf(script: Script): string {
    return textOf(this.search.parts.complete(script));
  }

  /** A part with a focus may do something as it starts, and real events come after that. */
  private get waitsForStart(): boolean {
    return this.best.settings?.focus !== undefined;
  }

  private get isEven(): boolean {
    return this.best.tail === 0 && this.best.steps.every(({ gap }) => gap === 0 || gap === SECOND);
  }

  /** The usual value, that of the event before, or a rounder one. */
  private plainerValues(step: Step, { path, value }: Field, index: number): Json[] {
    const [usual] = step.kind?.seenAt(path) ?? [];
    const before = this.best.steps.slice(0, index).findLast((other) => other.kind === step.kind);
    const previous = fieldsOf(before?.data ?? null).find(
      (other) => keyOfPath(other.path) === keyOfPath(path),
    )?.value;
    const number = numberIn(value);
    const rounded = number === undefined ? [] : rounder(number).map((each) => spelledLike(value, each));
    return [usual, previous, ...rounded].filter(
      (each): each is Json => each !== undefined && allows(step, path, each),
    );
  }
}

function has({ data }: Step, field: Field): boolean {
  return fieldsOf(data ?? null).some(
    ({ path, value }) => value === field.value && keyOfPath(path) === keyOfPath(field.path),
  );
}

/** Only drops single steps. */
export async function withoutSpareSteps(
  search: Search,
  trial: Trial,
  options: ShrinkOptions,
): Promise<Trial> {
  const shrinker = new Shrinker(search, trial, options);
  await shrinker.dropSteps(1);
  return shrinker.trial;
}

/** `holds` is true of `trial`. What it gives has no trace of its own. */
export async function shrink(search: Search, trial: Trial, options: ShrinkOptions): Promise<Trial> {
  const shrinker = new Shrinker(search, trial, options);
  await shrinker.evenOut();
  await shrinker.dropSteps(Math.ceil(trial.script.steps.length / 2));
  await shrinker.simplifySetting();
  await shrinker.evenOut();
  await shrinker.simplifyValues();
  await shrinker.dropSteps(1);
  await shrinker.simplifyTimes();
  return shrinker.trial;
}
