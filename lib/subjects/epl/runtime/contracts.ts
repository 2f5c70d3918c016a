// How the parts of a statement fit together. Each is compiled once, and opened once for each context partition.
import type { Aggregate } from '../aggregates/contracts';
import type { Span } from '../../../base/text/splice';
import type { Frame, Scope, Slot, Typed } from '../expressions/scope';
import type { EventTypes } from '../schemas';
import type { Expression, Name } from '../syntax/expression-tree';
import type { Contained, Filter } from '../syntax/pattern-tree';
import type { Assignment } from '../syntax/statement-tree';
import type { EplEvent, EventType, Value } from '../types';
import type { Stateful } from '../state/archive';
import type { Update } from '../values/updates';

export interface Handle {
  /** May be called twice, and from inside any callback. Nothing is called back afterwards. */
  cancel(): void;
}

/** What a running statement is made of. */
export interface Part extends Handle, Stateful {}

export interface Alarm extends Handle {
  readonly time: number;
  readonly turn: number;
  /** False once it has fired or been cancelled. */
  readonly pending: boolean;
  onCalendar: boolean;
}

/** A place in a pattern's own order of its filters. */
export interface Precedence {
  compare(other: Precedence): number;
  /** Its subscription has been cancelled. */
  leave(): void;
}

export interface Listening extends Handle {
  /** Those that have one are called after the statement's others, and in its order. */
  precedence: Precedence | undefined;
  /** Of one statement's subscriptions that take an event, the lowest is called first. */
  serial: number;
  /** Events for which its listener would do nothing. They are passed over before any statement runs. */
  ignores: ((event: EplEvent) => boolean) | undefined;
}

export interface FilterKey {
  property: string;
  value(frame: Frame): Value;
  /** Set if it is not simply that property: keys with the same `property` read alike. */
  read?: (event: EplEvent) => Value;
  /** As a context's keys do. */
  matchesNull?: boolean;
}

/** Bounds outside which a filter takes no event. */
export interface FilterRange {
  /** Ranges with the same name read alike, have the same sign, and have the same ends open. */
  name: string;
  read(event: EplEvent): Value;
  /** It is -1 if there is only a lower bound. */
  sign: 1 | -1;
  /** In either order. An open end is infinite. */
  bounds(frame: Frame): [Value, Value];
}

export interface CompiledFilter {
  type: EventType;
  /** Where the event under test goes in the frame: after all that its conditions read. */
  slot: number;
  /** Conditions of the form `property = value`, whose values are fixed while a subscription lasts. They are indexed. */
  keys: FilterKey[];
  /** The other conditions. */
  rest: ((frame: Frame) => boolean) | undefined;
  /** One of those, by which it is indexed when there are many like it. */
  range?: FilterRange | undefined;
}

/** The engine, as one statement in one partition sees it. Callbacks run with that statement and partition current. */
export interface Host {
  now(): number;
  /** `frame` holds what the filter reads besides its event. A subscription made during an event does not see that event. */
  subscribe(filter: CompiledFilter, frame: Frame, listener: (event: EplEvent) => void): Listening;
  /** Timers of one instant fire in the order of their statements, and then of their turns: by default, a new one. */
  schedule(time: number, callback: () => void, turn?: number): Alarm;
  /** A place in the order of timers, after all that have been taken. A window keeps one for all its timers. */
  takeTurn(): number;
  /** Runs `callback` once this statement has had all its callbacks for the current event or instant. */
  afterBatch(callback: () => void): void;
  /** Counts events, groups and partial matches that are kept (or, if negative, let go), against the engine's limit. */
  retain(count: number): void;
  /** How many rows one step may make. */
  readonly maxRows: number;
  /** The same host, but its subscriptions are called before the statement's others: for subqueries. */
  readonly early: Host;
  /** The same object for all statements in one partition of a context, and for all that are in no context. */
  readonly partition: object;
  /** Whether it is a select that starts afresh beside restored statements, and so has to be shown their named windows. */
  readonly joinsLate: boolean;
  /**
   * Runs `callback` as a batch of this statement, once every statement has seen the current event and before events
   * from `insert into` are processed. This is how a named window's changes reach those who read it.
   */
  defer(callback: () => void): void;
}

/** A row that is inserted into a named window reaches it as an event of its type, ahead of other inserted events. */
export interface NamedWindow {
  type: EventType;
  /** A table is read as a named window is, but tells nobody of its changes. */
  isTable: boolean;
}

/** Groups with no event for longer than `age` are forgotten. Both are in milliseconds. */
export interface Reclaim {
  age(): number | undefined;
  every(): number | undefined;
  at: Span;
}

/** What a statement's `@Hint` changes. */
export interface Hints {
  reclaim: Reclaim | undefined;
  /** A group that has lost its last row keeps its aggregates. */
  keepsGroups: boolean;
  /** `where` does not become part of the filter. */
  keepsWhere: boolean;
  /** `output last` and `output all` work as they do with an `order by`. */
  buffersOutput: boolean;
  /** The `create window` statement gives no rows for what this one deletes. */
  deletesSilently: boolean;
}

/** The events that an event holds, as in `Order[items]`. */
export interface Container {
  type: EventType;
  /** As in Esper, only a plain empty array gives an empty batch. Otherwise there is no batch without events. */
  eventsIn(container: EplEvent): EplEvent[] | undefined;
}

/** What compiling one statement may use. */
export interface Compiler {
  /** Variables, the context's properties and subqueries, with no stream. */
  scope: Scope;
  /** Throws if there is no such type; in a module with no schema, makes an open one. */
  eventType(name: Name): EventType;
  /** `own` is the slot of the event under test. `scope` has the rest, such as a pattern's earlier tags. */
  filter(filter: Filter, own: Slot, scope: Scope): CompiledFilter;
  /** `names` are those of the outermost event. */
  contained(levels: Contained[], outermost: EventType, names: string[]): Container;
  /** The module's types. `create window` defines its own here. */
  types: EventTypes;
  /** The module's named windows so far. `create window` adds its own. */
  windows: Map<string, NamedWindow>;
  variables: VariableAccess;
  hints: Hints;
  /** The name of the statement's context. */
  context: string | undefined;
  /** If the expression is a property by which that context is partitioned, its value in the current partition. */
  partitionKey(expression: Expression, scope: Scope): Typed | undefined;
  /**
   * State that the statement keeps for each partition, such as a subquery's window. It is opened before the statement,
   * in the order of these calls, and cancelled with it. The result gives that of the current partition.
   */
  local<State extends Part>(open: (host: Host) => State): () => State;
  /** The statement and partition whose code runs. */
  running(): Host;
  /** Queues an event of a type that exists, as `insert into` does. */
  router(type: EventType): (event: EplEvent) => void;
}

/** A statement that runs: a `select`, `create window` or `on`. What it passes to `emit` goes to its listeners. */
export interface CompiledStatement {
  /** `terminate` is called when its partition ends, before it is cancelled. */
  open(host: Host, emit: Update<EplEvent>): Part & { terminate?: () => void };
}

export interface VariableAccess {
  /** Compiles `set a = 1, b = a`. Running it gives a row of the new values. */
  assignments(assignments: Assignment[], scope: Scope): (frame: Frame) => EplEvent;
  watch(names: Iterable<string>, changed: () => void): Handle;
}

export type { Update };

export interface Running<Item> extends Part {
  /** What it holds now, for `output snapshot`, joins and subqueries. */
  contents(): readonly Item[];
}

/** A pattern. Each match is an event with a property for each tag. */
export interface CompiledPattern {
  type: EventType;
  open(host: Host, update: Update<EplEvent>): Part;
}

/** A chain of views, or `match_recognize`: events in, events out. */
export interface CompiledStage {
  type: EventType;
  open(host: Host, update: Update<EplEvent>): Running<EplEvent> & { update: Update<EplEvent> };
}

/** A whole `from` clause with its `where`: filters, patterns, windows, named windows, joins, `match_recognize`. */
export interface CompiledSource {
  /** The streams, with `prev`, `prior` and correlated subqueries among its specials. */
  scope: Scope;
  /** Whether anything ever leaves it. If not, aggregates need not be able to forget. */
  removes: boolean;
  /** A unidirectional join's aggregates start afresh for each event. */
  unidirectional: boolean;
  /** What `select *` stands for: one slot's event, or a column for each of several. The default is `scope.slots`. */
  wildcard?: Slot[];
  /** An update with both lists empty is a batch with nothing in it, which an aggregate still reports. */
  open(host: Host, update: Update<Frame>): Running<Frame>;
  /** A shorter way than `open`, if each frame is one event and no more. It is known once the columns are compiled. */
  bare?: BareSource;
  /** It is one table, so aggregates have to be counted anew for each snapshot. */
  isTable?: boolean;
  /** Compiles the select's aggregates, if they are a table's. */
  aggregate?(expression: Expression, scope: Scope): Aggregate | undefined;
}

export interface BareSource {
  open(host: Host, update: Update<EplEvent>): Running<EplEvent>;
  /** A shorter way still, if it is a filter with no window. The listener has to test `where`. */
  onEach?: (host: Host, listener: (event: EplEvent) => void) => Handle;
  where?: (frame: Frame) => boolean;
}
