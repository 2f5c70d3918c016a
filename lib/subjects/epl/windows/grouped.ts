import type { Ages } from '../runtime/ages';
import type { Update } from '../runtime/contracts';
import type { EplEvent } from '../types';
import type { KeyOf } from './kinds/keyed';
import type { Events, History, OpenView, WindowHost } from './window';
import type { Archive } from '../state/archive';
import { NONE } from '../values/lists';
import { KeyMap } from '../values/key-map';

/** Empty groups are kept up to this many, because a group's age decides its turn when several expire together. */
const FIRST_SWEEP = 1024;

/** Opens one group's views, given its first event, unless it is being restored. */
export type OpenGroup = (host: WindowHost, output: Update<EplEvent>, first?: EplEvent) => OpenView;

/** `groupwin`: the views after it are kept once for each key. */
export class GroupedWindow implements OpenView {
  private readonly groups = new KeyMap<unknown, OpenView>();
  private nextSweep = FIRST_SWEEP;
  protected speaker: OpenView | undefined = undefined;

  constructor(
    private readonly host: WindowHost,
    private readonly output: Update<EplEvent>,
    private readonly keyOf: KeyOf,
    private readonly openGroup: OpenGroup,
    private readonly ages?: Ages,
  ) {}

  update(inserted: Events, removed: Events): void {
    this.tidy();
    if (inserted.length === 1 && removed.length === 0) {
      return this.groupOf(inserted[0] as EplEvent).update(inserted, NONE);
    }
    const changes = new Map<OpenView, [EplEvent[], EplEvent[]]>();
    const changeFor = (event: EplEvent): [EplEvent[], EplEvent[]] => {
      const group = this.groupOf(event);
      const change = changes.get(group) ?? [[], []];
      changes.set(group, change);
      return change;
    };
    for (const event of inserted) changeFor(event)[0].push(event);
    for (const event of removed) changeFor(event)[1].push(event);
    for (const [group, change] of changes) group.update(...change);
  }

  contents(): readonly EplEvent[] {
    return [...this.groups.values()].flatMap((group) => group.contents());
  }

  /** That of the group that changed last. */
  history(): History | undefined {
    return this.speaker?.history?.();
  }

  cancel(): void {
    for (const group of this.groups.values()) group.cancel();
    this.host.retain(-this.groups.size);
    this.groups.clear();
  }

  persist(archive: Archive): void {
    this.ages?.persist(archive);
    this.nextSweep = archive.value(this.nextSweep);
    archive.map(this.groups, (group = this.open()) => {
      group.persist(archive);
      if (archive.value(group === this.speaker)) this.speaker = group;
      return group;
    });
  }

  protected tidy(): void {
    if (this.ages) for (const key of this.ages.takeExpired()) this.forget(key);
    if (this.groups.size >= this.nextSweep) this.sweep();
  }

  protected groupOf(event: EplEvent): OpenView {
    const key = this.keyOf(event);
    this.ages?.touch(key);
    let group = this.groups.get(key);
    if (group) return group;
    this.groups.set(key, (group = this.open(event)));
    this.host.retain(1);
    return group;
  }

  private open(first?: EplEvent): OpenView {
    const output: Update<EplEvent> = (inserted, removed) => {
      this.speaker = group;
      this.output(inserted, removed);
    };
    const group = this.openGroup(this.host, output, first);
    return group;
  }

  private forget(key: unknown): void {
    this.groups.get(key)?.cancel();
    if (this.groups.delete(key)) this.host.retain(-1);
  }

  private sweep(): void {
    for (const [key, group] of this.groups) if (group.idle?.()) this.forget(key);
    this.nextSweep = Math.max(FIRST_SWEEP, 2 * this.groups.size);
  }
}

/** For groups that can `swap`. */
export class SwappingGroups extends GroupedWindow {
  swap(event: EplEvent): EplEvent | undefined {
    this.tidy();
    this.speaker = this.groupOf(event);
    return this.speaker.swap?.(event);
  }
}
