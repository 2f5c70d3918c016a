// The scenario that `init` writes. A guessed input may be one that the subject cannot take, so it is tried first.
import type { RunSettings } from '../../lib/base/events/event';
import { toJsonLines } from '../../lib/base/input/json';
import { describeError, type RunResult } from '../../lib/kernel/judge';
import type { RunError, Starter, StarterLine } from '../../lib/kernel/subject';
import type { Entry } from '../../lib/kernel/subject/world';
import { objectionToReplies } from '../../lib/kernel/suite/update';
import type { WorkerPool } from '../../lib/kernel/workers/pool';

/** In messages, about. */
const MOST_WORK = 5000;
/** After `careful` runs, an error costs every input that leads to it. After `patient`, it costs all that follow. */
const RUNS = { careful: 6, patient: 24, most: 60 };

export interface FirstScenario extends Starter {
  /** What was taken out so that the rest passes, each with the reason. */
  leftOut: string[];
  /** The uncaught errors that no input causes. */
  errors: string[];
}

export async function firstScenario(pool: WorkerPool, settings: RunSettings): Promise<FirstScenario> {
  const starter = await pool.ask('starter');
  if (!starter.fires) return { ...starter, leftOut: [], errors: [] };
  const draft = new Draft(starter, (await pool.ask('entries')) ?? [], (lines) =>
    pool.run({
      scenario: { name: 'the first scenario', text: toJsonLines(lines) },
      settings,
      workLimit: MOST_WORK,
    }),
  );
  const { errors } = await draft.settle();
  return { ...starter, lines: draft.lines(), leftOut: draft.leftOut, errors: errors.map(describeError) };
}

interface TimedInput {
  line: StarterLine;
  /** The elements that it can come to. */
  reaches: Set<string>;
}

const objectionTo = (run: RunResult): string | undefined =>
  run.failures.length > 0
    ? 'the run does too much work for a first test'
    : (run.unchecked?.[0] ?? objectionToReplies([run])?.replace(/\. .*/, ''));

class Draft {
  readonly leftOut: string[] = [];
  private readonly opening: StarterLine[];
  private inputs: TimedInput[];
  private readonly end: StarterLine;
  private selfStarting: Entry[];
  private runs = 0;

  constructor(
    { lines, fires = {} }: Starter,
    entries: Entry[],
    private readonly run: (lines: StarterLine[]) => Promise<RunResult>,
  ) {
    const reachOf = new Map(entries.map(({ element, reaches }) => [element, reaches]));
    this.opening = lines.filter(({ time }) => time === 0);
    this.inputs = lines.flatMap((line) => {
      const reached = fires[line.time]?.flatMap((element) => reachOf.get(element) ?? element);
      return reached ? { line, reaches: new Set(reached) } : [];
    });
    this.end = { ...(lines.at(-1) as StarterLine) };
    this.selfStarting = entries.filter(({ startsItself }) => startsItself);
  }

  lines(): StarterLine[] {
    return [...this.opening, ...this.inputs.map(({ line }) => line), this.end];
  }

  /** Takes out what keeps the scenario from passing, and gives its last run. */
  async settle(): Promise<RunResult> {
    for (;;) {
      const result = await this.try(this.lines());
      if (this.runs >= RUNS.most) return result;
      // Two errors may have one cause, so all are traced before anything is taken out.
      const avoided = result.errors.map((error) => this.remedyFor(error)).filter((remedy) => remedy());
      const objection = objectionTo(result);
      if (avoided.length === 0 && !(objection !== undefined && (await this.overcome(objection))))
        return result;
    }
  }

  private try(lines: StarterLine[]): Promise<RunResult> {
    this.runs += 1;
    return this.run(lines);
  }

  private remedyFor({ element, time, place, message }: RunError): () => boolean {
    const reason = `${place} failed: ${message.split('\n')[0]}`;
    const earlier = this.inputs.filter(({ line }) => line.time <= time);
    const leading = earlier.filter(({ reaches }) => reaches.has(element));
    const starting = this.selfStarting.filter(({ reaches }) => reaches.includes(element));
    if (leading.at(-1)?.line.time !== time && starting.length > 0)
      return () => this.silence(starting, reason);
    const isHasty = this.runs > RUNS.careful && leading.length > 0;
    const culprits = isHasty
      ? this.inputs.filter(({ reaches }) => reaches.has(element))
      : (leading.length > 0 ? leading : earlier).slice(-1);
    return () => this.drop(culprits, reason);
  }

  /** For what has no time or place: it shortens the wait, or looks for the first input that brings it about. */
  private async overcome(objection: string): Promise<boolean> {
    const last = this.inputs.at(-1)?.line.time ?? 0;
    const failsWith = async (count: number): Promise<boolean> => {
      const lines = this.inputs.slice(0, count).map(({ line }) => line);
      const time = this.inputs[count]?.line.time ?? last + 1;
      return objectionTo(await this.try([...this.opening, ...lines, { time }])) !== undefined;
    };
    if (this.end.time > last + 1 && !(await failsWith(this.inputs.length))) {
      this.end.time = last + Math.ceil((this.end.time - last) / 10);
      return true;
    }
    let [good, bad] = [-1, this.inputs.length];
    while (bad - good > 1) {
      const middle = Math.floor((good + bad) / 2);
      if (await failsWith(middle)) bad = middle;
      else good = middle;
    }
    return bad > 0
      ? this.drop(this.inputs.slice(bad - 1, this.runs > RUNS.patient ? undefined : bad), objection)
      : this.silence(this.selfStarting, objection);
  }

  private drop(culprits: TimedInput[], reason: string): boolean {
    const inputs = culprits.filter((input) => this.inputs.includes(input));
    this.inputs = this.inputs.filter((input) => !inputs.includes(input));
    for (const { line } of inputs) this.leftOut.push(`the input of ${line.comment}, as ${reason}`);
    return inputs.length > 0;
  }

  private silence(culprits: Entry[], reason: string): boolean {
    const entries = culprits.filter((entry) => this.selfStarting.includes(entry));
    this.selfStarting = this.selfStarting.filter((entry) => !entries.includes(entry));
    for (const { channel } of entries) {
      this.opening.push({
        time: 0,
        channel,
        control: { silence: true },
        comment: `it does not send by itself, as ${reason}`,
      });
      this.leftOut.push(`what "${channel}" sends by itself, as ${reason}`);
    }
    return entries.length > 0;
  }
}
