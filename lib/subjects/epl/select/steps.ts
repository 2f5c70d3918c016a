// The code by which one level of a select takes an update, for each shape of select.
// It works on `groups`, and adds to `rows`.
import type { Way } from '../aggregates';
import { codeOf } from '../expressions/inline';
import { type Code, declareFrame, js, NOTHING } from '../values/code';
import { countCode, FIND_GROUP, type Level, releaseCode } from './groups';
import type { Plan } from './plan';

type Side = 'inserted' | 'removed';

/**
 * How an update comes: as the lists `inserted` and `removed`, as an input `entering` with perhaps one `leaving`,
 * or as one `input` that enters, whose frame has been made.
 */
export type Form = 'lists' | 'one' | 'entry';

const when = (holds: boolean, code: Code): Code => (holds ? code : NOTHING);

export class Steps {
  /** The frame `f` of an `input`. */
  readonly frame: Code;
  readonly key: Code;
  private readonly isGrouped: boolean;
  private readonly total: Code;

  constructor(
    private readonly plan: Plan,
    level: Level,
    private readonly form: Form = 'lists',
    /** Whether there is a variable `total`, with the first `groups.total`. */
    hasTotal = false,
  ) {
    this.frame = plan.bare ? declareFrame([js`input`]) : js`const f = input;`;
    this.key = codeOf(level.key);
    this.isGrouped = isGrouped(plan);
    this.total = hasTotal && !plan.resets ? js`total` : js`groups.total`;
  }

  /** Updates the aggregates, and adds the rows that result. */
  process(): Code {
    const { shape, wantsRemoved } = this.plan;
    if (shape === 'group') return this.groupRows();
    if (shape === 'total') {
      // The removed row has the values from before the update.
      const total = (side: Side): Code =>
        js`{ ${declareFrame([js`null`])} const group = ${this.total}; ${this.row(side)} }`;
      return js`${this.reset()} ${when(wantsRemoved, total('removed'))} ${this.change()} ${total('inserted')}`;
    }
    if (this.form === 'entry' && this.isGrouped)
      return js`${this.reset()} ${this.release()} ${this.accumulate('enter')} ${this.row('inserted')}`;
    if (this.form === 'one' && this.isGrouped) {
      const rows = js`${when(wantsRemoved, this.rowOfOne('removed', 'removed'))} ${this.rowOfOne('inserted', 'inserted')}`;
      return js`${this.reset()} ${this.release()} ${this.findOne(this.accumulate('enter'), this.accumulate('leave'), rows)}`;
    }
    // A row for each event, with the values from after the update.
    const group = this.isGrouped
      ? js`groups.peek(${this.key}, input)`
      : shape === 'event'
        ? this.total
        : js`null`;
    const rows = (side: Side): Code => this.each(side, js`const group = ${group}; ${this.row(side)}`);
    return js`${this.apply()} ${when(wantsRemoved, rows('removed'))} ${rows('inserted')}`;
  }

  /** Only updates the aggregates. */
  apply(): Code {
    // With no window, a snapshot shows each group's latest event.
    if (this.plan.shape === 'group' && this.plan.unbounded)
      return js`${this.release()} ${this.each('inserted', js`${this.accumulate('enter')} group.input = input;`)}`;
    return when(this.plan.shape !== 'plain', js`${this.reset()} ${this.change()}`);
  }

  /** As `apply` for groups, but calls `before` just ahead of each input. */
  applyInTurn(): Code {
    const before = (way: Way): Code =>
      js`before(key, input, ${way === 'enter' ? js`true` : js`false`}, rows);`;
    if (this.plan.layout.aggregates.length === 0)
      return js`${this.each('inserted', js`const key = ${this.key}; ${before('enter')}`)} ${this.each('removed', js`const key = ${this.key}; ${before('leave')}`)}`;
    return js`${this.reset()}
      ${this.each('inserted', this.accumulate('enter', js`${before('enter')} ${releaseCode(this.plan.hints)}`))}
      ${this.each('removed', this.accumulate('leave', before('leave')))}`;
  }

  /** As `apply` for groups, but lists each group that has an input in `groups.noted`. */
  applyNoting(): Code {
    const note = js`if (group.stamp !== groups.stamp) groups.note(group);`;
    const show = js`group.input = input;`;
    return js`${this.reset()} ${this.release()}
      ${this.each('inserted', js`${this.accumulate('enter')} ${show} ${note}`)}
      ${this.each('removed', js`${this.accumulate('leave')} ${when(!this.plan.showsLastEntered, show)} ${note}`)}`;
  }

  /** Only aggregates and keys: a row for each group that the update touches. */
  private groupRows(): Code {
    const { wantsRemoved } = this.plan;
    const group = js`const key = ${this.key}; ${FIND_GROUP}`;
    if (this.form === 'entry') {
      return js`${this.reset()} ${when(wantsRemoved, js`{ ${group} ${this.row('removed')} }`)}
        ${this.release()} ${this.accumulate('enter')} ${this.row('inserted')}`;
    }
    const touch = js`group.input = input;
      if (group.stamp !== stamp) {
        group.stamp = stamp;
        group.next = undefined;
        if (last === undefined) first = group;
        else last.next = group;
        last = group;
      }`;
    // As in Esper, a group that both are in is shown by the one that leaves only if there is a remove stream.
    const rowsOfOne = (side: Side): Code => {
      const [entered, left] = [this.rowOfOne('inserted', side), this.rowOfOne('removed', side)];
      return wantsRemoved
        ? js`if (entered !== left) ${entered} ${left}`
        : js`${entered} if (entered !== left) ${left}`;
    };
    const rows = (side: Side, enter: Code, leave: Code): Code =>
      this.form === 'one'
        ? this.findOne(enter, leave, rowsOfOne(side))
        : js`{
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

  /** Runs `then` with the groups that the two statements found, as `entered` and `left`. */
  private findOne(enter: Code, leave: Code, then: Code): Code {
    return js`{ let entered, left;
      ${this.each('inserted', js`${enter} entered = group;`)} ${this.each('removed', js`${leave} left = group;`)}
      ${then} }`;
  }

  private rowOfOne(input: Side, side: Side): Code {
    return this.each(
      input,
      js`const group = ${input === 'inserted' ? js`entered` : js`left`}; ${this.row(side)}`,
    );
  }

  private change(): Code {
    return js`${this.release()} ${this.each('inserted', this.accumulate('enter'))} ${this.each('removed', this.accumulate('leave'))}`;
  }

  private release(): Code {
    const release = releaseCode(this.plan.hints);
    return when(
      this.isGrouped,
      this.form === 'lists' ? js`if (inserted.length > 0) { ${release} }` : release,
    );
  }

  private reset(): Code {
    return when(this.plan.resets, this.isGrouped ? js`groups.clear();` : js`groups.resetTotal();`);
  }

  /** It declares `group`. */
  private accumulate(way: Way, before = NOTHING): Code {
    const { layout, hints } = this.plan;
    const group = js`const key = ${this.key}; ${before} ${FIND_GROUP} ${countCode(way, hints)}`;
    return js`${this.isGrouped ? group : js`const group = ${this.total};`} ${layout.change(way)}`;
  }

  private row(side: Side): Code {
    const { focus, having, row } = this.plan;
    const list = side === 'inserted' ? js`rows.inserted` : js`rows.removed`;
    // A `push` would make room for 17 more.
    const append = this.form === 'lists' ? js`${list}.push(row)` : js`${list} = [${list}[0], row]`;
    return js`${focus(side === 'inserted' ? js`true` : js`false`)}
      if (${having}) { const row = ${row}; if (${list}.length === 0) ${list} = [row]; else ${append}; }`;
  }

  private each(side: Side, body: Code): Code {
    if (this.form === 'entry') return when(side === 'inserted', js`{ ${body} }`);
    if (this.form === 'one') {
      return side === 'inserted'
        ? js`{ const input = entering; ${this.frame} ${body} }`
        : js`if (leaving !== undefined) { const input = leaving; ${this.frame} ${body} }`;
    }
    const list = side === 'inserted' ? js`inserted` : js`removed`;
    return js`for (let index = 0; index < ${list}.length; index++) { const input = ${list}[index]; ${this.frame} ${body} }`;
  }
}

export function isGrouped({ shape }: Plan): boolean {
  return shape === 'group' || shape === 'grouped-event';
}
