// The tests found so far. Each kill is seen on the very scenario that will be written, so any moment is one to stop at.
import fs from 'node:fs';
import type { TraceEvent } from '../../base/events/event';
import { readTrace } from '../../base/events/trace';
import { toJsonLines } from '../../base/input/json';
import type { Variant } from '../../kernel/subject';
import type { Baseline } from '../../mutation/runs/baseline';
import type { DifferenceGoal, Kill } from '../engine/difference-goal';
import type { Search } from '../engine/search';
import type { Oracle, Trial } from '../engine/trial-runner';
import type { Script } from '../inputs/script';

export interface Test extends Trial {
  events: TraceEvent[];
  /** A kill has a `channel` only if nothing but that debug part shows it. */
  kills: Map<Variant, Kill>;
  /** The same run with no debug output, if it has any. */
  quiet?: Baseline;
}

export class Suite {
  tests: Test[] = [];

  constructor(
    readonly search: Search,
    readonly goal: DifferenceGoal,
    /** The channels that only show values, and may be left out. */
    private readonly debug: ReadonlySet<string>,
  ) {}

  /** Runs the script as a test would, and again to see that it repeats and which of the variants might differ. */
  async establish(script: Script, watch: Variant[]): Promise<Test | undefined> {
    const { runner } = this.search;
    const traceName = runner.newTraceName();
    const plain = await runner.play(script, { traceName, isPlain: true });
    if (!plain?.passes) return undefined;
    const repeats = plain.baseline;
    // Measuring moves code, which may show in the words of an error. Then a plain run has the last word.
    const measured =
      (await runner.play(script, { repeats, watch, clues: true })) ??
      ((await runner.play(script, { repeats, isPlain: true })) && (await runner.play(script)));
    if (!measured) return undefined;
    const events = [...readTrace(repeats.traceFile)];
    const test: Test = {
      ...measured,
      baseline: { ...repeats, reached: measured.reached },
      events,
      kills: new Map(),
    };
    const real = events.filter(({ channel }) => !this.debug.has(channel));
    if (real.length === events.length) return test;
    const traceFile = runner.traceFile(`${traceName}-quiet`);
    fs.writeFileSync(traceFile, toJsonLines(real));
    return {
      ...test,
      quiet: { ...test.baseline, traceFile, scenario: runner.scenarioOf(withDebug(script, [])) },
    };
  }

  mayKill({ watchResults }: Test, { id }: Variant): boolean {
    return watchResults?.[id]?.changed !== 0;
  }

  /** Runs the variant on the test, and on the test without its debug output if that is where it shows first. */
  async tryOn(test: Test, variant: Variant, oracle?: Oracle): Promise<Kill | undefined> {
    const kill = await this.goal.test(test.baseline, variant, oracle);
    if (!kill) return undefined;
    if (kill.channel === undefined || !this.debug.has(kill.channel)) return { ...kill, channel: undefined };
    const shows = test.quiet && test.events.some(({ channel }) => !this.debug.has(channel));
    const quietKill = shows && test.quiet && (await this.goal.test(test.quiet, variant, kill.oracle));
    return quietKill ? { ...quietKill, channel: undefined } : kill;
  }

  record(test: Test, kill: Kill): void {
    // A kill by the specification takes the place of one by the trace.
    if (this.goal.oracle === 'specification') for (const { kills } of this.tests) kills.delete(kill.variant);
    test.kills.set(kill.variant, kill);
    this.goal.settle(kill.variant, kill);
  }

  /** The test with only the debug output that it needs. One that has no other output keeps it all. */
  asWritten({ script, events, kills }: Test): { script: Script; events: TraceEvent[] } {
    const needed = new Set([...kills.values()].flatMap(({ channel }) => channel ?? []));
    const kept = events.filter(({ channel }) => needed.has(channel) || !this.debug.has(channel));
    if (kept.length === events.length || (kept.length === 0 && needed.size === 0)) return { script, events };
    return { script: withDebug(script, [...needed].sort()), events: kept };
  }
}

const withDebug = (script: Script, debug: string[]): Script => ({
  ...script,
  settings: { ...script.settings, debug },
});
