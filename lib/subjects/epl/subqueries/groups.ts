import { dropAccumulators, type Retainer, type Way } from '../aggregates';
import type { Frame } from '../expressions/scope';
import type { EplEvent, Value } from '../types';
import { type Aggregation, persistTotals, type Totals } from '../windows/aggregation';
import type { Archive } from '../state/archive';
import { codeOf } from '../expressions/inline';
import type { Update } from '../runtime/contracts';
import { type Code, declareFrame, generate, js, slotCode } from '../values/code';
import { KeyMap } from '../values/key-map';
import { type UpdateOne, withOne } from '../values/updates';

interface Group {
  totals: Totals;
  /** Any event of the group, for the properties that it is grouped by. */
  sample: Value;
  members: number;
}

/** The code by which a subquery aggregates, for each key. With no `keyOf` there is one group, even if it is empty. */
export class Grouping {
  constructor(
    private readonly aggregation: Aggregation,
    private readonly slot: number,
    private readonly keyOf: ((frame: Frame) => unknown) | undefined,
  ) {}

  /** Groups that outlast one search have a `host`. */
  open(host?: Retainer): Groups {
    return new Groups(this.aggregation, this.keyOf !== undefined, host);
  }

  /** Statements by which the frame `f` enters or leaves `groups`. */
  change(way: Way, hasHost: boolean): Code {
    const change = this.aggregation.code(js`totals`, way, hasHost);
    if (!this.keyOf) return js`const totals = groups.totals; ${change}`;
    const key = codeOf(this.keyOf);
    if (way === 'enter') return js`const totals = groups.join(${key}, ${slotCode(this.slot)}); ${change}`;
    return js`const key = ${key}, totals = groups.byKey.get(key)?.totals;
      if (totals !== undefined) { ${change} groups.quit(key); }`;
  }

  updater(where: (frame: Frame) => boolean): (groups: Groups) => Update<EplEvent> {
    const frame = declareFrame(new Array<Code>(this.slot + 1).fill(js`e`));
    const change = (event: Code, way: Way): Code =>
      js`{ const e = ${event}; ${frame} if (${codeOf(where)}) { ${this.change(way, true)} } }`;
    const each = (list: Code, way: Way): Code =>
      js`for (let index = 0; index < ${list}.length; index++) ${change(js`${list}[index]`, way)}`;
    const lists = generate<(groups: Groups) => Update<EplEvent>>(
      js`inserted, removed`,
      js`${each(js`inserted`, 'enter')} ${each(js`removed`, 'leave')}`,
      js`groups`,
    );
    const one = generate<(groups: Groups) => UpdateOne<EplEvent>>(
      js`entering, leaving`,
      js`${change(js`entering`, 'enter')} if (leaving !== undefined) ${change(js`leaving`, 'leave')}`,
      js`groups`,
    );
    return (groups) => withOne(lists(groups), one(groups));
  }

  each(body: Code): Code {
    const { aggregation } = this;
    const own = slotCode(this.slot);
    if (!this.keyOf) return js`${aggregation}.current = groups.totals; ${own} = null; ${body}`;
    return js`for (const group of groups.byKey.values()) { ${aggregation}.current = group.totals; ${own} = group.sample; ${body} }`;
  }
}

const NO_GROUPS = new Map<unknown, Group>();

export class Groups {
  /** Of the one group, if there are no keys. */
  readonly totals: Totals;
  readonly byKey: Map<unknown, Group>;

  constructor(
    private readonly aggregation: Aggregation,
    hasKeys: boolean,
    private readonly host: Retainer | undefined,
  ) {
    this.totals = hasKeys ? [] : aggregation.create(host);
    this.byKey = hasKeys ? new KeyMap<unknown, Group>() : NO_GROUPS;
  }

  join(key: unknown, sample: Value): Totals {
    let group = this.byKey.get(key);
    if (!group) {
      this.byKey.set(key, (group = { totals: this.aggregation.create(this.host), sample, members: 0 }));
      this.host?.retain(1);
    }
    group.members++;
    return group.totals;
  }

  quit(key: unknown): void {
    const group = this.byKey.get(key) as Group;
    if (--group.members > 0) return;
    this.byKey.delete(key);
    if (!this.host) return;
    this.host.retain(-1);
    dropAccumulators(group.totals, this.host);
  }

  persist(archive: Archive): void {
    persistTotals(this.totals, archive);
    archive.map(
      this.byKey,
      (group = { totals: this.aggregation.create(this.host), sample: null, members: 0 }) => {
        group.sample = archive.value(group.sample);
        group.members = archive.value(group.members);
        persistTotals(group.totals, archive);
        return group;
      },
    );
  }
}
