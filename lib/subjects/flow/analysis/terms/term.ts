// An expression that can be worked out beside the real one, with no side effect.

/** Thrown where a value cannot be had safely. Made once, as a stack trace costs more than the whole term. */
export const UNKNOWN = new Error('the value cannot be worked out without running code');

export interface Term<Scope> {
  /** Two terms with the same text have the same value. */
  text: string;
  /** Throws if the real expression would throw, or might do more than give a value. */
  value(scope: Scope): unknown;
  /** `and`, `or`, `not`, `?`, `last` (its last part decides), one of `COMPARISONS`, or a name of the language's own. */
  operator?: string;
  parts?: Term<Scope>[];
}

export const COMPARISONS = new Set(['=', '!=', '<', '<=', '>', '>=', 'contains']);

export function unknown(): never {
  throw UNKNOWN;
}

type Primitive = string | number | boolean | bigint | null | undefined;

/** An object is refused, since converting it runs its `valueOf` or `toString`. */
export function primitive(value: unknown): Primitive {
  const isObject = (typeof value === 'object' && value !== null) || typeof value === 'function';
  return isObject || typeof value === 'symbol' ? unknown() : (value as Primitive);
}

export const onlyText = (value: unknown): string => (typeof value === 'string' ? value : unknown());
export const isNullish = (value: unknown): boolean => value === null || value === undefined;

export function attempt<Result>(compute: () => Result, otherwise: Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return compute();
  } catch {
    return otherwise;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** A node's view of the flow while it handles one message. */
export interface MessageScope {
  msg: Record<string, unknown>;
  /** A typed value that is neither JSONata nor a date. */
  read(value: string, type: string): unknown;
  /** What the node's own expressions gave for this message, by their text. */
  results: Map<string, unknown>;
  /** What the parts of those expressions gave, by the `partKey` of the whole and of the part. */
  partResults: Map<string, Map<string, unknown>>;
}

export type MessageTerm = Term<MessageScope>;
