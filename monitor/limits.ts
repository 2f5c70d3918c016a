const MEGABYTE = 1024 * 1024;

/** The limits that docs/reference/limits.md states. */
export const LIMITS = {
  bodyBytes: MEGABYTE,
  eventsInBatch: 1000,
  /** Of a session's or a sender's id. */
  idLength: 200,
  sessions: 10_000,
  senders: 10_000,
  keptViolations: 5000,
  keptViolationCharacters: 32 * MEGABYTE,
  /** Of a violation's history and variables together. */
  explanationCharacters: 16 * 1024,
  missedInReply: 1000,
  waitMs: 60_000,
  waitingRequests: 1000,
  webSockets: 1000,
} as const;
