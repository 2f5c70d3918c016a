/** Events, groups and partial matches that an engine keeps, unless it is given another limit. */
export const DEFAULT_MAX_RETAINED = 1_000_000;
export const DEFAULT_MAX_BYTES = 256 * 2 ** 20;
/** Of either limit. */
export const WARNING_SHARE = 0.8;

/** Inserted events that may wait at one time. */
export const MAX_BACKLOG = 1_000_000;
/** A chain of inserted events is taken for a cycle once it is longer than this, or than the module. */
export const LONGEST_PLAIN_CHAIN = 32;
/** Events that one event or timer may send round a cycle. */
export const MAX_CYCLING = 100_000;

/** How often timers may set new timers for the same instant. */
export const MAX_ROUNDS_AT_INSTANT = 10_000;
/** Instants with timers that one move of the clock may pass. */
export const MAX_INSTANTS = 1_000_000;
