// Runs sequences of events on the system, each once.
import type { TraceEvent } from '../../../base/events/event';
import { toJsonLines } from '../../../base/input/json';
import { answersIn, knownPatterns, type Answer } from './oracle';
import type { Binding } from './read';
import { scriptFor } from './script';

/** What a model is tested against. The composition root makes one of a flow. */
export interface System {
  /** Runs each scenario from a fresh start, and hands its trace to `read`. `cutShort` says why a run did not end. */
  runAll<Result>(
    scenarios: (() => string)[],
    read: (trace: Iterable<TraceEvent>, index: number, cutShort?: string) => Result,
  ): Promise<Result[]>;
}

export interface Observation {
  /** One for each event, or more. */
  answers: Answer[];
  cutShort?: string;
}

// No name has a line break, so a key starts with the key of each of its prefixes.
const keyOf = (events: readonly string[]): string => events.map((event) => `${event}\n`).join('');

export class Runner {
  /** How many sequences have really run, and their events. */
  readonly spent = { runs: 0, events: 0 };
  private readonly observations = new Map<string, Observation>();

  constructor(
    private readonly binding: Binding,
    private readonly system: System,
  ) {}

  /** A repeat needs no run, and nor does a sequence with which another begins. */
  async run(tests: (readonly string[])[]): Promise<void> {
    const fresh = new Map(tests.map((events) => [keyOf(events), events]));
    const keys = [...fresh.keys()].filter((key) => !this.observations.has(key)).sort();
    const longest = keys.filter((key, index) => !keys[index + 1]?.startsWith(key));
    const sequences = longest.map((key) => fresh.get(key) as string[]);
    const known = knownPatterns(this.binding);
    const observed = await this.system.runAll(
      sequences.map((events) => () => toJsonLines(scriptFor(this.binding, events).lines)),
      (trace, index, cutShort): Observation => ({
        answers: answersIn(trace, scriptFor(this.binding, sequences[index] as string[]).starts, known),
        cutShort,
      }),
    );
    let carrier = 0;
    for (const key of keys) {
      this.observations.set(key, observed[carrier] as Observation);
      if (key === longest[carrier]) carrier += 1;
    }
    this.spent.runs += sequences.length;
    this.spent.events += sequences.reduce((sum, { length }) => sum + length, 0);
  }

  /** Of a sequence that `run` was given. */
  observationOf(events: readonly string[]): Observation {
    return this.observations.get(keyOf(events)) as Observation;
  }
}
