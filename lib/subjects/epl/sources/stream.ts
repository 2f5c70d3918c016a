import { allOf } from '../runtime/filter-index';
import { CompileError } from '../errors';
import { compileCondition } from '../expressions';
import type { Frame, Scope, Slot } from '../expressions/scope';
import { Bucket } from './bucket';
import type { Buckets } from './event-index';
import type { Lookup } from './lookup';
import { windowNamed } from './named-window-store';
import { compilePattern } from '../patterns';
import type { BareSource, Compiler, Handle, Host, Running, Update } from '../runtime/contracts';
import type { Contained, Filter } from '../syntax/pattern-tree';
import type { Stream } from '../syntax/statement-tree';
import type { EplEvent, EventType } from '../types';
import { type CompiledViews, compileViews } from '../windows';
import type { Events, History, OpenView } from '../windows/window';
import { persistNothing, type Stateful } from '../state/archive';
import { declareFrame, generate, js, markOf, NOTHING } from '../values/code';
import { NONE } from '../values/lists';
import { filterOf } from './filtering';
import { oneOf, type UpdateOne } from '../values/updates';

export interface OpenStream extends Running<EplEvent> {
  history?(): History | undefined;
}

/** One entry of a `from` clause, with its filter and its windows. */
export interface CompiledStream {
  tree: Stream;
  type: EventType;
  /** Its alias, then the name of its type. */
  names: string[];
  views: CompiledViews | undefined;
  /** Whether it reads a named window, which may hold events before the stream is opened. */
  named: boolean;
  /** Set if it reads a table, which gives no events, and has to be searched. */
  table?: (host: Host, lookup: Lookup) => Buckets;
  /** Whether anything ever leaves it. */
  removes: boolean;
  open(host: Host, update: Update<EplEvent>): OpenStream;
  onEach?: BareSource['onEach'];
}

type Origin = Pick<CompiledStream, 'type' | 'named' | 'table' | 'open' | 'onEach'>;

const NO_FRAME: Frame = [];

export function slotFor(slot: number, names: string[], type: EventType): Slot {
  return { slot, names, type: { kind: 'event', event: type }, implicit: true };
}

function keepingNothing(origin: Handle & Partial<Stateful>): OpenStream {
  return {
    contents: () => NONE,
    cancel: () => origin.cancel(),
    persist: (archive) => origin.persist?.(archive),
  };
}

function compileFilterOrigin(filter: Filter, names: string[], compiler: Compiler): Origin {
  const window = windowNamed(filter.type, compiler);
  const type = compiler.eventType(filter.type);
  const own = slotFor(0, names, type);
  if (!window) {
    const compiled = compiler.filter(filter, own, compiler.scope);
    return {
      type,
      named: false,
      open(host, update) {
        const { one } = update;
        const listener: (event: EplEvent) => void = one
          ? (event) => one(event, undefined)
          : (event) => update([event], NONE);
        return keepingNothing(host.subscribe(compiled, [null], listener));
      },
      onEach: (host, listener) => host.subscribe(compiled, [null], listener),
    };
  }

  const scope: Scope = { slots: [own], outer: compiler.scope, environment: compiler.scope.environment };
  const conditions = filter.conditions.map((condition) => compileCondition(condition, scope));
  const holds = allOf(conditions);
  const passing = holds
    ? filterOf<EplEvent>(holds, declareFrame([js`item`]))
    : (events: Events): Events => events;

  const searchTable: CompiledStream['table'] = (host, lookup) => {
    let wanted: unknown;
    const store = window.storeIn(host);
    const search = store.finder({ ...lookup, key: () => wanted, narrow: (rows) => rows });
    const rows = new Bucket();
    return {
      bucket(key) {
        wanted = key;
        return rows.fill(passing(search(NO_FRAME)));
      },
      isEmpty: () => passing(store.contents()).length === 0,
    };
  };
  return {
    type,
    named: true,
    table: window.isTable ? searchTable : undefined,
    open(host, update) {
      const store = window.storeIn(host);
      const handle = store.read(host, (inserted, removed) => {
        const [entering, leaving] = [passing(inserted), passing(removed)];
        if (entering.length > 0 || leaving.length > 0) update(entering, leaving);
      });
      return {
        contents: () => passing(store.contents()),
        cancel: () => handle.cancel(),
        persist: persistNothing,
      };
    },
  };
}

/** The events that each of the origin's contains, as one batch. */
function containing(origin: Origin, { contained }: Filter, names: string[], compiler: Compiler): Origin {
  if (!contained) return origin;
  if (origin.table) throw new CompileError('a table has no contained events', contained[0] as Contained);
  const { type, eventsIn } = compiler.contained(contained, origin.type, names);
  return {
    type,
    named: false,
    open: (host, update) =>
      keepingNothing(
        origin.open(host, (inserted) => {
          const batches = inserted.map(eventsIn).filter((batch) => batch !== undefined);
          if (batches.length > 0) update(batches.flat(), NONE);
        }),
      ),
  };
}

function compileOrigin({ origin }: Stream, names: string[], compiler: Compiler): Origin {
  if (origin.kind === 'filter')
    return containing(compileFilterOrigin(origin.filter, names, compiler), origin.filter, names, compiler);
  const pattern = compilePattern(origin.pattern, compiler);
  return {
    type: pattern.type,
    named: false,
    open: (host, update) => keepingNothing(pattern.open(host, update)),
  };
}

type Feeder = (view: OpenView, one: UpdateOne<EplEvent>) => (event: EplEvent) => void;

/** Each statement has its own copy of this code, into which V8 can inline the window's and its own. */
function feederLike(view: OpenView, one: UpdateOne<EplEvent>): Feeder {
  const feed = view.swap
    ? js`one(e, view.swap(e));`
    : view.insertOne
      ? js`view.insertOne(e);`
      : js`view.update([e], ${NONE});`;
  return generate(
    js`e`,
    js`${markOf(view.constructor)} ${view.swap ? markOf(one) : NOTHING} ${feed}`,
    js`view, one`,
  );
}

export function compileStream(tree: Stream, compiler: Compiler): CompiledStream {
  const typeName = tree.origin.kind === 'filter' ? tree.origin.filter.type : undefined;
  const names = [tree.alias, typeName].flatMap((name) => name?.text ?? []);
  const origin = compileOrigin(tree, names, compiler);
  if (tree.views.length === 0) return { ...origin, tree, names, views: undefined, removes: origin.named };
  const views = compileViews(tree.views, origin.type, compiler, tree.retain);
  if (origin.table) throw new CompileError('a table cannot be given a window', tree);
  if (origin.named && views.windows.length > 0) {
    throw new CompileError(`"${typeName?.text}" is a named window, and cannot be given another window`, tree);
  }
  let feeder: Feeder | undefined;
  return {
    tree,
    names,
    views,
    type: views.type,
    named: origin.named,
    removes: true,
    open(host, update) {
      const view = views.open(host, update);
      const one = oneOf(update);
      const input = origin.onEach
        ? keepingNothing(origin.onEach(host, (feeder ??= feederLike(view, one))(view, one)))
        : origin.open(host, view.update.bind(view));
      return {
        contents: () => view.contents(),
        history: () => view.history?.(),
        cancel() {
          input.cancel();
          view.cancel();
        },
        persist(archive) {
          input.persist(archive);
          view.persist(archive);
        },
      };
    },
  };
}
