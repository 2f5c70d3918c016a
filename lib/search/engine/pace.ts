// Keeps the tries that are left to chance cheap, where a part does work as time passes.
import { keyOfEntries, type Script } from '../inputs/script';

/** What a try that is left to chance should take, in messages and timers. */
const USUAL_WORK = 300;
/** With less work or time, a run says little of what waiting costs. */
const TELLING = { work: 100, time: 10_000 };

const lengthOf = ({ steps, tail }: Script): number => steps.reduce((sum, { gap }) => sum + gap, tail);

export class Pace {
  /** How long a script may last, by its sources. */
  private readonly longest = new Map<string, number>();

  learn(script: Script, work: number): void {
    const length = lengthOf(script);
    if (work < TELLING.work * (1 + script.steps.length) || length < TELLING.time) return;
    const key = keyOfEntries(script.entries);
    const affordable = Math.max(TELLING.time, (length * USUAL_WORK) / work);
    this.longest.set(key, Math.min(affordable, this.longest.get(key) ?? Infinity));
  }

  /** With no wait longer than its sources can afford. */
  limit(script: Script): Script {
    const keys = [keyOfEntries(script.entries), ...(script.entries ?? []).map(({ element }) => element)];
    const longest = Math.min(...keys.map((key) => this.longest.get(key) ?? Infinity));
    if (lengthOf(script) <= longest) return script;
    const most = 1000 * Math.ceil(longest / (1 + script.steps.length) / 1000);
    const steps = script.steps.map((step) => (step.gap > most ? { ...step, gap: most } : step));
    return { ...script, steps, tail: Math.min(script.tail, most) };
  }
}
