// The code by which one level of a select takes an update, for each shape of select.
// It works on `groups`, reads the lists `inserted` and `removed`, and adds to `rows`.
import { totalsCode, type Way } from '../aggregates';
import { codeOf } from '../expressions/inline';
import { type Code, js, NOTHING } from '../values/code';
import { appended } from '../values/lists';
import type { Level } from './groups';
import type { Plan } from './plan';

type Side = 'inserted' | 'removed';

const when = (holds: boolean, code: Code): Code => (holds ? code : NOTHING);

export class Steps {
  /** The frame `f` of an `input`. */
  readonly frame: Code;
  readonly key: Code;
  private readonly isGrouped: boolean;

  /** If `single`, there are no lists: one `input` enters, and its frame has been made. */
  constructor(
    private readonly plan: Plan,
    level: Level,
    private readonly single = false,
  ) {
    this.frame = plan.bare ? js`const f = [input];` : js`const f = input;`;
    this.key = codeOf(level.key);
    this.isGrouped = isGrouped(plan);
  }

  /** Updates the aggregates, and adds the rows that result. */
  process(): Code {
    const { shape, wantsRemoved } = this.plan;
    if (shape === 'group') return this.groupRows();
    if (shape === 'total') {
      // The removed row has the values from before the update.
      const total = (side: Side): Code =>
        js`{ const f = [null]; const group = groups.total; ${this.row(side)} }`;
      return js`${this.reset()} ${when(wantsRemoved, total('removed'))} ${this.change()} ${total('inserted')}`;
    }
    if (this.single && this.isGrouped)
      return js`${this.reset()} groups.release(); ${this.accumulate('enter')} ${this.row('inserted')}`;
    // A row for each event, with the values from after the update.
    const group = this.isGrouped
      ? js`groups.peek(${this.key}, input)`
      : shape === 'event'
        ? js`groups.total`
        : js`null`;
    const rows = (side: Side): Code => this.each(side, js`const group = ${group}; ${this.row(side)}`);
    return js`${this.apply()} ${when(wantsRemoved, rows('removed'))} ${rows('inserted')}`;
  }

  /** Only updates the aggregates. */
  apply(): Code {
    return when(this.plan.shape !== 'plain', js`${this.reset()} ${this.change()}`);
  }

  /** As `apply` for groups, but calls `before` just ahead of each input. */
  applyInTurn(): Code {
    const key = js`const key = ${this.key};`;
    return js`${this.reset()}
      ${this.each('inserted', js`${key} before(key, input, true, rows); groups.release(); ${this.accumulate('enter', js`key`)}`)}
      ${this.each('removed', js`${key} before(key, input, false, rows); ${this.accumulate('leave', js`key`)}`)}`;
  }

  /** Only aggregates and keys: a row for each group that the update touches. */
  private groupRows(): Code {
    const { wantsRemoved } = this.plan;
    const group = js`const group = groups.of(${this.key}, input);`;
    if (this.single) {
      return js`${this.reset()} ${when(wantsRemoved, js`{ ${group} ${this.row('removed')} }`)}
        groups.release(); ${this.accumulate('enter')} ${this.row('inserted')}`;
    }
    const touch = js`group.input = input;
      if (group.stamp !== stamp) {
        group.stamp = stamp;
        group.next = undefined;
        if (last === undefined) first = group;
        else last.next = group;
        last = group;
      }`;
    const rows = (side: Side, enter: Code, leave: Code): Code => js`{
      const stamp = ++groups.stamp;
      let first, last;
      ${this.each('inserted', js`${enter} ${touch}`)}
      ${this.each('removed', js`${leave} ${touch}`)}
      while (first !== undefined) {
        const group = first, input = group.input;
        first = group.next;
        group.next = undefined;
        ${this.frame} ${this.row(side)}
      }
    }`;
    return js`${this.reset()} ${when(wantsRemoved, rows('removed', group, group))}
      ${this.release()} ${rows('inserted', this.accumulate('enter'), this.accumulate('leave'))}`;
  }

  private change(): Code {
    return js`${this.release()} ${this.each('inserted', this.accumulate('enter'))} ${this.each('removed', this.accumulate('leave'))}`;
  }

  private release(): Code {
    return when(
      this.isGrouped,
      this.single ? js`groups.release();` : js`if (inserted.length > 0) groups.release();`,
    );
  }

  private reset(): Code {
    return when(this.plan.resets, this.isGrouped ? js`groups.clear();` : js`groups.resetTotal();`);
  }

  /** It declares `group`. */
  private accumulate(way: Way, key = this.key): Code {
    const count = way === 'enter' ? js`groups.countIn(group);` : js`groups.countOut(group);`;
    const group = this.isGrouped
      ? js`const group = groups.of(${key}, input); ${count}`
      : js`const group = groups.total;`;
    return js`${group} const totals = group.accumulators; ${totalsCode(this.plan.aggregates, js`totals`, way, true)}`;
  }

  private row(side: Side): Code {
    const { focus, having, row } = this.plan;
    const list = side === 'inserted' ? js`rows.inserted` : js`rows.removed`;
    return js`${focus(side === 'inserted' ? js`true` : js`false`)} if (${having}) ${list} = ${appended}(${list}, ${row});`;
  }

  private each(side: Side, body: Code): Code {
    if (this.single) return when(side === 'inserted', js`{ ${body} }`);
    const list = side === 'inserted' ? js`inserted` : js`removed`;
    return js`for (let index = 0; index < ${list}.length; index++) { const input = ${list}[index]; ${this.frame} ${body} }`;
  }
}

export function isGrouped({ shape }: Plan): boolean {
  return shape === 'group' || shape === 'grouped-event';
}
