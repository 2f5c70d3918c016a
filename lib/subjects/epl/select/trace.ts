import type { Group, Input } from './layout';

/** With fewer groups, a look-up is as quick. */
const LEAST_GROUPS = 4096;

/** The groups of the inputs that have yet to leave, in order. Among many groups it saves looking each up again. */
export class Trace {
  /** Pairs of an input and its group. One list is read while the other fills. */
  private older: (Input | Group | undefined)[] = [];
  private newer: (Input | Group | undefined)[] = [];
  private next = 0;
  /** How many inputs entered before it began. */
  private unknown = 0;
  private isBroken = false;

  private constructor(groups: Iterable<Group>) {
    for (const { size } of groups) this.unknown += size;
  }

  /** To be called between two inputs. */
  static ifWorthIt(groups: Map<unknown, Group>): Trace | undefined {
    return groups.size >= LEAST_GROUPS ? new Trace(groups.values()) : undefined;
  }

  enter(input: Input, group: Group): void {
    if (!this.isBroken) this.newer.push(input, group);
  }

  leave(input: Input): Group | undefined {
    if (this.unknown > 0) return void this.unknown--;
    if (this.next === this.older.length) [this.older, this.newer, this.next] = [this.newer, [], 0];
    const { older, next } = this;
    if (older[next] !== input) {
      // An error has cut an update short.
      [this.older, this.newer, this.next, this.isBroken] = [[], [], 0, true];
      return undefined;
    }
    older[next] = undefined;
    this.next += 2;
    return older[next + 1] as Group;
  }
}
