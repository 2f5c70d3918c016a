// The nested loops that make a join's rows, from the events of one of its streams.
import { TooManyRows } from '../errors';
import { codeOf, firstSlots } from '../expressions/inline';
import type { Frame } from '../expressions/scope';
import { type Code, commas, declareFrame, generate, js, literal, Local, slotCode } from '../values/code';
import { appended } from '../values/lists';
import type { Events } from '../windows/window';
import type { Buckets } from './event-index';
import type { Step } from './join-plan';

export type Frames = readonly Frame[];

/** Gives `rows` with the new ones after them. There is an index for each step. */
type Follower = (events: Events, indexes: Buckets[], rows: Frames, maxRows: number) => Frames;

export class Route {
  private tested: Follower | undefined = undefined;
  private untested: Follower | undefined = undefined;

  constructor(
    private readonly slot: number,
    readonly steps: Step[],
    private readonly where: ((frame: Frame) => boolean) | undefined,
  ) {}

  follower(testsWhere: boolean): Follower {
    return testsWhere
      ? (this.tested ??= this.generate(this.where))
      : (this.untested ??= this.generate(undefined));
  }

  private generate(where: Route['where']): Follower {
    const width = this.steps.length + 1;
    const found = js`if (${where ? codeOf(where) : js`true`}) {
      rows = ${appended}(rows, [${commas(firstSlots(width))}]);
      if (rows.length > maxRows) throw new ${TooManyRows}();
    }`;
    return generate(
      js`events, indexes, rows, maxRows`,
      js`${declareFrame(new Array<Code>(width).fill(js`null`))}
      for (let index = 0; index < events.length; index++) {
        ${slotCode(this.slot)} = events[index];
        ${this.loops(0, this.steps.length, found)}
      }
      return rows;`,
    );
  }

  /** Runs `found` for each way to fill the frame by the steps from `from` up to `to`. */
  private loops(from: number, to: number, found: Code): Code {
    if (from === to) return found;
    const { slot, lookup, optional, dependents } = this.steps[from] as Step;
    const next = from + 1 + dependents;
    const rest = this.loops(next, to, found);
    const each = (body: Code): Code =>
      js`${lookup.each(js`indexes[${literal(from)}]`, this.loops(from + 1, next, body))} ${slotCode(slot)} = null;`;
    if (!optional) return each(rest);
    const [matched, goOn] = [new Local(), new Local()];
    const orWithout = (body: Code): Code =>
      js`${matched} = false; ${each(js`${matched} = true; ${body}`)} if (!${matched}) { ${body} }`;
    // Written twice at each step, the rest would double again and again.
    return this.steps.length <= 2
      ? orWithout(rest)
      : js`${goOn} = () => { ${rest} }; ${orWithout(js`${goOn}();`)}`;
  }
}
