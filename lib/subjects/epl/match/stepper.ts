// Offers one row to a partition's trails.
import type { Frame } from '../expressions/scope';
import type { EplEvent, Value } from '../types';
import type { Automaton, State } from './automaton';
import { rowsOf, type Trail } from './trail';
import { codeOf, givenSlots, nulls, type OfFrame } from '../expressions/inline';
import { commas, declareFrame, generate, js } from '../values/code';
import type { Variable } from './variables';

export interface Row {
  event: EplEvent;
  serial: number;
  time: number;
  partition: unknown;
  /** The rows that `prev` reads. */
  earlier: Value[] | null;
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

type Test = (frame: Frame, event: EplEvent, earlier: Row['earlier']) => boolean;

export class Stepper {
  private readonly blank: Frame;
  private readonly copy: (frame: Frame) => Frame;
  /** By the variable's slot, once it is needed. */
  private readonly tests: (Test | undefined)[];
  private readonly noTallies: number[];

  /** Unless it `collects`, nothing reads a group variable's rows, and only its latest is kept. */
  constructor(
    private readonly automaton: Automaton,
    private readonly variableCount: number,
    readonly collects: boolean,
  ) {
    this.copy = generate(
      js`given`,
      js`return [${commas(givenSlots(variableCount + 1, variableCount, js`null`))}];`,
    );
    this.blank = nulls(variableCount + 1);
    this.tests = new Array<Test | undefined>(variableCount).fill(undefined);
    this.noTallies = Array.from({ length: automaton.tallies }, () => 0);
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
        if (!this.takes(trail, state, row)) {
          if (trail && state.accepts) outcome.terminations?.push({ trail, state });
          continue;
        }
        const longer = this.extend(trail, state, row);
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

  private takes(trail: Trail | undefined, { variable }: State, row: Row): boolean {
    if (!variable.test) return true;
    let frame = trail ? trail.frame : this.blank;
    if (trail && variable.groupsRead.length > 0) {
      frame = frame.slice();
      for (const group of variable.groupsRead) frame[group.slot] = rowsOf(trail, group);
    }
    return (this.tests[variable.slot] ??= this.generateTest(variable))(frame, row.event, row.earlier);
  }

  private generateTest({ test, slot }: Variable): Test {
    const { variableCount } = this;
    const frame = declareFrame([...givenSlots(variableCount, slot, js`e`), js`earlier`]);
    return generate(js`given, e, earlier`, js`${frame} return ${codeOf(test as OfFrame<boolean>)};`);
  }

  private extend(trail: Trail | undefined, state: State, row: Row): Trail {
    const { variable, tally } = state;
    let frame = trail ? trail.frame : this.blank;
    let groupRows = trail?.groupRows;
    if (variable.group && this.collects) {
      groupRows = {
        slot: variable.slot,
        event: row.event,
        before: groupRows,
        count: (groupRows?.count ?? 0) + 1,
      };
    } else {
      frame = this.copy(frame);
      frame[variable.slot] = row.event;
    }
    const tallies = trail ? trail.tallies : this.noTallies;
    return {
      state: state.index,
      frame,
      groupRows,
      tallies: tally < 0 ? tallies : tallies.with(tally, (tallies[tally] ?? 0) + 1),
      first: trail ? trail.first : row.serial,
      last: row.serial,
      startedAt: trail ? trail.startedAt : row.time,
      partition: row.partition,
      next: undefined,
    };
  }
}
