// Starts and stops a context's statements.
import type { CompiledFilter, Part } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import { type Deployed, Instance, type Partition } from '../runtime/instance';
import type { EplEvent } from '../types';
import { propertyReader } from '../values/records';
import type { Cause, Level, Partitions, Seed, Starter } from './contracts';
import type { Archive } from '../state/archive';
import { KeyMap } from '../values/key-map';

/** What all the partitions of a context share. */
export interface Nest {
  name: string;
  /** From the outermost. */
  levels: (Level & { name: string })[];
  /** The statements that run in each partition of the last level. */
  members: Deployed[];
  controller: Deployed;
  dispatcher: Dispatcher;
  /** The id of the next such partition. */
  count: number;
  /** While it is restored, only the saved partitions begin. */
  loading?: boolean;
}

interface Child {
  seed: Seed;
  /** With the properties of this level alone, for its end condition. */
  own: Partition;
  /** As the statements see it. */
  whole: Partition;
  watcher?: Instance;
  watch?: Part;
  instances: Instance[];
  inner?: Division;
}

/** One level at work, inside one partition of the level around it. */
export class Division implements Partitions, Part {
  private readonly level: Nest['levels'][number];
  private readonly children = new KeyMap<unknown, Child>();
  private starter: Starter | undefined = undefined;

  /** The partition of `host` has the properties of the levels around it, by their names. */
  constructor(
    private readonly nest: Nest,
    private readonly host: Instance,
    private readonly depth = 0,
  ) {
    this.level = nest.levels[depth] as Nest['levels'][number];
  }

  open(causes: Cause[]): this {
    this.nest.dispatcher.within(this.host, () => (this.starter = this.level.open(this.host, this, causes)));
    return this;
  }

  cancel(): void {
    this.starter?.cancel();
    for (const [key, child] of this.children) this.close(key, child);
  }

  has(key: unknown): boolean {
    return this.children.has(key);
  }

  causeOf(event: EplEvent): Cause[] {
    const { channel } = this.nest.dispatcher;
    return channel ? [[channel.type, event]] : [];
  }

  takes(filter: CompiledFilter, [type, event]: Cause): boolean {
    if (type !== filter.type && !type.supertypes.includes(filter.type)) return false;
    const { keys, rest } = this.host.partition.narrow?.(filter) ?? filter;
    const hasKeys = keys.every((key) => {
      const value = key.value([]);
      return (
        (value !== null || key.matchesNull) && value === (key.read ?? propertyReader(key.property))(event)
      );
    });
    return hasKeys && (rest?.([event]) ?? true);
  }

  begin(seed: Seed, causes: Cause[]): void {
    if (!this.nest.loading) this.start(this.childOf(seed), causes);
  }

  persist(archive: Archive): void {
    const { nest } = this;
    nest.loading = archive.loading;
    if (archive.loading) for (const [key, child] of this.children) this.close(key, child);
    this.starter?.persist?.(archive);
    archive.list([...this.children.values()], (child) => this.persistChild(archive, child));
    nest.count = archive.value(nest.count);
    if (this.depth === 0) nest.loading = false;
  }

  /** Its statements are opened here, and keep their own state. */
  private persistChild(archive: Archive, known: Child | undefined): Child {
    const seed = archive.value(known?.seed) as Seed;
    const id = archive.value(known?.own.id ?? 0);
    if (!known) this.nest.count = id;
    const child = known ?? this.childOf(seed);
    if (!known) this.start(child, []);
    child.own.properties = archive.value(child.own.properties);
    child.whole.properties = archive.value(child.whole.properties);
    child.watcher?.persist(archive, child.watch);
    if (child.inner) child.instances[0]?.persist(archive, child.inner);
    return child;
  }

  private start(child: Child, causes: Cause[]): void {
    const { dispatcher, controller, members } = this.nest;
    const key = child.seed.key === undefined ? child : child.seed.key;
    this.children.set(key, child);
    this.host.retain(1);
    const isLast = this.depth === this.nest.levels.length - 1;
    if (isLast) child.instances = members.map((member) => member.instanceIn(dispatcher, child.whole));
    this.awaitEnd(key, child);
    if (!this.children.has(key)) return;
    if (isLast) {
      for (const instance of child.instances) instance.open();
      for (const [type, event] of causes)
        dispatcher.replay(dispatcher.index.channel(type), event, child.whole);
      return;
    }
    const host = new Instance(dispatcher, controller, child.whole);
    child.instances.push(host);
    dispatcher.within(host, () => host.openLocals());
    child.inner = new Division(this.nest, host, this.depth + 1);
    child.inner.open(causes);
  }

  private childOf(seed: Seed): Child {
    const { level, nest } = this;
    const id = this.depth === nest.levels.length - 1 ? nest.count++ : nest.count;
    const around = this.host.partition.narrow;
    const narrowing =
      (isEnd: boolean) =>
      (filter: CompiledFilter): CompiledFilter => {
        const wider = around?.(filter) ?? filter;
        return level.narrow?.(wider, seed.values ?? [], isEnd) ?? wider;
      };
    const properties = { name: level.name, id, ...seed.properties };
    const own: Partition = { id, properties, narrow: narrowing(true) };
    const all =
      nest.levels.length === 1
        ? properties
        : { ...this.host.partition.properties, name: nest.name, id, [level.name]: properties };
    return { seed, own, whole: { id, properties: all, narrow: narrowing(false) }, instances: [] };
  }

  private awaitEnd(key: unknown, child: Child): void {
    const { end } = this.level;
    if (!end) return;
    const { dispatcher, controller } = this.nest;
    const watcher = (child.watcher = new Instance(dispatcher, controller, child.own));
    dispatcher.within(watcher, () => {
      watcher.openLocals();
      if (end.due) child.own.properties.endTime = end.due(watcher.now()) + dispatcher.calendarOffset;
      child.watch = end.watch(watcher, (tags) => watcher.alive && this.finish(key, child, tags));
    });
  }

  private finish(key: unknown, child: Child, tags: EplEvent): void {
    const { own, whole } = child;
    own.properties = { ...own.properties, ...tags };
    whole.properties =
      this.nest.levels.length === 1
        ? own.properties
        : { ...whole.properties, [this.level.name]: own.properties };
    const { dispatcher } = this.nest;
    const missed = this.starter?.ended && dispatcher.stillOwed(child.instances);
    this.close(key, child);
    dispatcher.within(this.host, () => this.starter?.ended?.(missed ? this.causeOf(missed) : []));
  }

  /** The last statement ends first, so that it can still read the tables and named windows before it. */
  private close(key: unknown, { watch, watcher, instances, inner }: Child): void {
    watch?.cancel();
    inner?.cancel();
    for (const instance of instances.toReversed()) instance.close();
    watcher?.close();
    this.children.delete(key);
    this.host.retain(-1);
  }
}
