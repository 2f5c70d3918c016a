// Puts a try that stores a value before one that stopped at a test of that value.
import { addTo } from '../../base/structures/groups';
import type { Clue, Stored } from '../../kernel/subject/clues';
import { joined, type Script } from '../inputs/script';
import type { Lead } from './corpus';
import type { Trial } from './trial-runner';

const MOST_WRITERS_OF_A_KEY = 16;
/** A part that stores what it is sent has no end of values, and a solver can change the one that it has. */
const MOST_VALUES_OF_A_WRITER = 3;
const MOST_TRIES_FOR_A_GOAL = 8;

interface Writer extends Stored {
  script: Script;
}

interface Waiter extends Pick<Lead, 'clue' | 'trial'> {
  /** The writers that have been put before it. */
  tried: Set<string>;
}

export interface Preparation {
  clue: Clue;
  script: Script;
}

const isWanted = ({ need }: Clue, { value }: Stored): boolean =>
  need.kind === 'comparison' && need.operator === '=' && String(need.wanted) === String(value);

export class Preparations {
  private readonly writers = new Map<string, Writer[]>();
  private readonly waiters = new Map<string, Set<Waiter>>();
  private readonly byGoal = new Map<string, Waiter>();

  /** `isOpen`: no try has met the goal yet. */
  constructor(private readonly isOpen: (goal: string) => boolean) {}

  /** Gives the pairs that the try completes, as either half. */
  learn(trial: Trial, leads: Lead[]): Preparation[] {
    const ofWriters = (trial.passes ? trial.stored : []).flatMap((stored) => {
      const writer = { ...stored, script: trial.script };
      const waiters = [...(this.waiters.get(stored.key) ?? [])];
      const isNew = this.keep(writer);
      return waiters.flatMap((waiter) =>
        isNew || isWanted(waiter.clue, writer) ? this.pair(writer, waiter) : [],
      );
    });
    const ofWaiters = leads.flatMap(({ clue }) => {
      if (!clue.keys || this.byGoal.has(clue.goal)) return [];
      const waiter = { clue, trial, tried: new Set<string>() };
      this.byGoal.set(clue.goal, waiter);
      for (const key of clue.keys) this.waiters.set(key, (this.waiters.get(key) ?? new Set()).add(waiter));
      return clue.keys
        .flatMap((key) => this.writers.get(key) ?? [])
        .sort((one, other) => Number(isWanted(clue, other)) - Number(isWanted(clue, one)))
        .flatMap((writer) => this.pair(writer, waiter));
    });
    return [...ofWriters, ...ofWaiters];
  }

  private keep(writer: Writer): boolean {
    const known = this.writers.get(writer.key) ?? [];
    const own = known.filter(({ element }) => element === writer.element);
    const isKept =
      known.length < MOST_WRITERS_OF_A_KEY &&
      own.length < MOST_VALUES_OF_A_WRITER &&
      own.every(({ value }) => value !== writer.value);
    if (isKept) addTo(this.writers, writer.key, writer);
    return isKept;
  }

  private pair(writer: Writer, waiter: Waiter): Preparation[] {
    const { clue, trial, tried } = waiter;
    if (!this.isOpen(clue.goal)) {
      this.waiters.get(writer.key)?.delete(waiter);
      return [];
    }
    const name = JSON.stringify([writer.key, writer.element, writer.value]);
    const isFull = tried.size >= MOST_TRIES_FOR_A_GOAL * (isWanted(clue, writer) ? 2 : 1);
    if (isFull || tried.has(name)) return [];
    tried.add(name);
    return [{ clue, script: joined(writer.script, trial.script) }];
  }
}
