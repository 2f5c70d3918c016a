import type { Span } from '../../../base/text/splice';
import type { Scope } from '../expressions/scope';
import type { CompiledFilter, Handle, Host } from '../runtime/contracts';
import type { Expression } from '../syntax/expression-tree';
import type { EplEvent, EplType, EventType, Value } from '../types';
import type { Boundary } from './boundaries';
import type { Stateful } from '../state/archive';

/** An event for a new partition to see. */
export type Cause = [EventType, EplEvent];

/** What a level knows of one of its partitions. It is plain data. */
export interface Seed {
  /** No two open partitions have the same key. Without one, there may be any number. */
  key?: unknown;
  /** What `narrow` takes. */
  values?: Value[];
  properties: EplEvent;
}

/** The open partitions of one level, inside one partition of the level around it. */
export interface Partitions {
  has(key: unknown): boolean;
  begin(seed: Seed, causes: Cause[]): void;
  /** The event in hand, with the type that it was sent as. */
  causeOf(event: EplEvent): Cause[];
  /** Whether the filter takes the event, within the levels around this one. */
  takes(filter: CompiledFilter, cause: Cause): boolean;
}

/** What begins a level's partitions. */
export interface Starter extends Handle, Partial<Stateful> {
  /** One of them has met its end condition. `missed` is the event that did it, if its statements lost that by it. */
  ended?(missed: Cause[]): void;
}

/** One way of dividing events or time. A nested context has several. */
export interface Level {
  /** Those of `context`, besides its name and id. */
  properties: Map<string, EplType>;
  end?: Boundary | undefined;
  /** `causes` began the partition that it is nested in. */
  open(host: Host, partitions: Partitions, causes: Cause[]): Starter;
  /** The filter, for the events of one partition. Its end condition needs only the partition's key. */
  narrow?(filter: CompiledFilter, values: Value[], isEnd: boolean): CompiledFilter;
  /** If the expression is a property by which it partitions, the name of that key among `properties`. */
  keyName?(expression: Expression, scope: Scope): string | undefined;
  admission?: Admission;
}

/** These throw if a statement that reads those types, or a named window that is `like` one, cannot be in a context. */
export interface Admission {
  admitReader(read: Set<EventType>, at: Span): void;
  admitWindow(window: EventType, like: EventType | undefined, at: Span): void;
}
