// Offers one row to a partition's trails.
import type { EplEvent, Value } from '../types';
import type { Automaton, State } from './automaton';
import { rowsOf, type Trail } from './trail';
import { codeOf, givenSlots, nulls } from '../expressions/inline';
import { commas, declareFrame, generate, js, NOTHING } from '../values/code';

/** A class, as V8 would put every statement's rows among the long-lived objects if they came from one literal. */
export class Row {
  constructor(
    readonly event: EplEvent,
    readonly serial: number,
    readonly time: number,
    readonly partition: unknown,
    /** The rows that `prev` reads. */
    readonly earlier: Value[] | null,
  ) {}
}

/** A trail that could have taken the row at `state` and ended there, and did not. */
export interface Termination {
  trail: Trail;
  state: State;
}

/** What rows brought about. */
export class Outcome {
  matches: Trail[] = [];
  /** Only for `or terminated`. */
  terminations: Termination[] | undefined = undefined;
  /** Whether any variable took the last row. */
  taken = false;
}

/** Gives the longer trail, if a state takes the row after this one. */
type Offer = (trail: Trail | undefined, row: Row) => Trail | undefined;

export class Stepper {
  /** By the state's index, once it is needed. */
  private readonly offers: (Offer | undefined)[];

  /** Unless it `collects`, nothing reads a group variable's rows, and only its latest is kept. */
  constructor(
    private readonly automaton: Automaton,
    private readonly variableCount: number,
    readonly collects: boolean,
  ) {
    this.offers = automaton.states.map(() => undefined);
  }

  nextAfter(trail: Trail): readonly State[] {
    return (this.automaton.states[trail.state] as State).next;
  }

  /** Gives the first of the trails that go on: the older ones, and then those that begin at this row. */
  step(oldest: Trail | undefined, row: Row, outcome: Outcome): Trail | undefined {
    let first: Trail | undefined;
    let last: Trail | undefined;
    outcome.taken = false;
    for (let trail = oldest; ; trail = trail.next) {
      const states = trail ? this.nextAfter(trail) : this.automaton.starts;
      for (let next = 0; next < states.length; next++) {
        const state = states[next] as State;
        const longer = (this.offers[state.index] ??= this.generateOffer(state))(trail, row);
        if (longer === undefined) {
          if (trail && state.accepts) outcome.terminations?.push({ trail, state });
          continue;
        }

        outcome.taken = true;
        if (state.accepts) outcome.matches.push(longer);
        if (state.next.length === 0) continue;
        if (last) last.next = longer;
        else first = longer;
        last = longer;
      }
      if (!trail) return first;
    }
  }

  private generateOffer({ index, variable, tally }: State): Offer {
    const { variableCount, collects } = this;
    const { slot, test, group, groupsRead } = variable;
    const tested = givenSlots(variableCount, slot, js`event`);
    for (const other of groupsRead)
      if (other.slot !== slot)
        tested[other.slot] = js`trail === undefined ? null : ${rowsOf}(trail, ${other})`;
    const isCollected = group && collects;
    const noTallies = new Array<number>(this.automaton.tallies).fill(0);
    return generate(
      js`trail, row`,
      js`const given = trail === undefined ? ${nulls(variableCount + 1)} : trail.frame, event = row.event;
      ${test ? js`${declareFrame([...tested, js`row.earlier`])} if (!${codeOf(test)}) return undefined;` : NOTHING}
      const before = trail?.groupRows, tallies = trail === undefined ? ${noTallies} : trail.tallies;
      return {
        state: ${index},
        frame: ${isCollected ? js`given` : js`[${commas([...givenSlots(variableCount, slot, js`event`), js`null`])}]`},
        groupRows: ${isCollected ? js`{ slot: ${slot}, event, before, count: (before?.count ?? 0) + 1 }` : js`before`},
        tallies: ${tally < 0 ? js`tallies` : js`tallies.with(${tally}, tallies[${tally}] + 1)`},
        first: trail === undefined ? row.serial : trail.first,
        last: row.serial,
        startedAt: trail === undefined ? row.time : trail.startedAt,
        partition: row.partition,
        next: undefined,
      };`,
    );
  }
}
