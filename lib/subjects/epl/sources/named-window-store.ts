import { UniqueKeys } from './unique-keys';
import { CompileError } from '../errors';
import type { Frame } from '../expressions/scope';
import type { Compiler, Handle, Host, NamedWindow, Update } from '../runtime/contracts';
import { EventIndex } from './event-index';
import type { Lookup } from './lookup';
import { Gathering, NONE } from '../values/lists';
import type { Name } from '../syntax/expression-tree';
import type { EplEvent, EventType } from '../types';
import type { Events, OpenView } from '../windows/window';
import type { Archive } from '../state/archive';
import { direct } from '../expressions/inline';

/** One statement's ways into a window. Changes wait here until every statement has seen their cause. */
class Reader {
  readonly listeners = new Set<Update<EplEvent>>();
  private readonly inserted = new Gathering<EplEvent>();
  private readonly removed = new Gathering<EplEvent>();
  private due = false;

  constructor(readonly host: Host) {}

  tell(inserted: Events, removed: Events): void {
    if (!this.due) this.host.defer(this.deliver);
    this.due = true;
    this.inserted.add(inserted);
    this.removed.add(removed);
  }

  private readonly deliver = (): void => {
    const inserted = this.inserted.take();
    const removed = this.removed.take();
    this.due = false;
    for (const listener of this.listeners) listener(inserted, removed);
  };
}

/** The events of a named window, or the rows of a table, in one partition. */
export type Holder = Pick<Store, 'contents' | 'change' | 'read' | 'finder' | 'unique'>;

/** A named window's events in one partition. */
export class Store {
  readonly unique = new UniqueKeys();
  /** Set while the `create window` statement runs. */
  view: OpenView | undefined;
  /** Whether that statement is to give no rows for the change in hand. */
  silent = false;
  private readonly readers = new Map<Host, Reader>();
  private readonly indexes = new Map<string, EventIndex>();

  /** A batch window tells of its events only when it releases them, so an index would lag behind. */
  constructor(private readonly indexable: boolean) {}

  contents(): Events {
    return this.view?.contents() ?? NONE;
  }

  change(inserted: Events, removed: Events, silent = false): void {
    if (inserted.length === 0 && removed.length === 0) return;
    if (removed.length > 0) this.unique.check(inserted, removed);
    this.silent = silent;
    try {
      this.view?.update(inserted, removed);
    } finally {
      this.silent = false;
    }
  }

  /** Takes what the window made of a change, or of the passing of time. */
  changed(inserted: Events, removed: Events): void {
    if (this.indexes.size > 0) for (const index of this.indexes.values()) index.update(inserted, removed);
    this.unique.update(inserted, removed);
    if (this.readers.size > 0) for (const reader of this.readers.values()) reader.tell(inserted, removed);
  }

  read(host: Host, listener: Update<EplEvent>): Handle {
    // A statement and its subqueries have the same early host, and so hear of a change in one batch.
    const statement = host.early;
    const reader = this.readers.get(statement) ?? new Reader(host);
    this.readers.set(statement, reader);
    reader.listeners.add(listener);
    return {
      cancel: () => {
        if (reader.listeners.delete(listener) && reader.listeners.size === 0) this.readers.delete(statement);
      },
    };
  }

  /** Gives a search for the events that may go with a row, and keeps the index that it needs. */
  finder(lookup: Lookup): (frame: Frame) => Events {
    if (!this.indexable || lookup.columns.length === 0)
      return (frame) => lookup.narrow(this.contents(), frame);
    const name = JSON.stringify(lookup.columns);
    const index = this.indexes.get(name) ?? new EventIndex(lookup.columns);
    if (!this.indexes.has(name)) index.replace(this.contents());
    this.indexes.set(name, index);
    const generated = { ...lookup, key: direct(lookup.key) };
    return (frame) => index.find(generated, frame);
  }

  persist(archive: Archive): void {
    this.view?.persist(archive);
    const indexed = archive.value(new Map([...this.indexes].map(([name, index]) => [name, index.all()])));
    if (!archive.loading) return;
    const events = this.contents();
    this.unique.replace(events);
    for (const [name, index] of this.indexes) index.restore(archive, indexed.get(name) ?? events);
    const late = [...this.readers.values()].filter(({ host }) => host.joinsLate);
    const told = this.view?.lastBatch?.() ?? events;
    if (told.length > 0) for (const reader of late) reader.tell(told, NONE);
  }
}

export class DeclaredWindow<Kept extends Holder = Holder> implements NamedWindow {
  readonly isTable: boolean = false;
  /** Those of its `create index` statements. */
  readonly indexNames = new Set<string>();
  private readonly stores = new WeakMap<object, Kept>();

  constructor(
    readonly type: EventType,
    readonly context: string | undefined,
    private readonly create: () => Kept,
  ) {}

  storeIn(host: Host): Kept {
    const partition = this.context === undefined ? this : host.partition;
    let store = this.stores.get(partition);
    if (!store) this.stores.set(partition, (store = this.create()));
    return store;
  }
}

export function windowNamed(name: Name, compiler: Compiler): DeclaredWindow | undefined {
  const window = compiler.windows.get(name.text);
  if (!(window instanceof DeclaredWindow)) return undefined;
  if (window.context !== undefined && window.context !== compiler.context) {
    throw new CompileError(
      `"${name.text}" can be used only in its context: add "context ${window.context}"`,
      name,
    );
  }
  return window as DeclaredWindow;
}
