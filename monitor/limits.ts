import { getHeapStatistics } from 'node:v8';

const MEGABYTE = 1024 * 1024;
const HEAP = getHeapStatistics().heap_size_limit;

/** The limits that docs/reference/limits.md states. */
export const LIMITS = {
  bodyBytes: MEGABYTE,
  eventsInBatch: 1000,
  /** Of a session's or a sender's id. */
  idLength: 200,
  sessions: 10_000,
  senders: 10_000,
  keptViolations: 5000,
  keptViolationBytes: Math.min(32 * MEGABYTE, HEAP / 10),
  unreadCharacters: 16 * MEGABYTE,
  /** Of the live page. One takes up to 5 kB. */
  channels: Math.min(20_000, Math.floor(HEAP / 16 / 5000)),
  /** Of a violation's history and variables together. */
  explanationBytes: 16 * 1024,
  missedInReply: 1000,
  waitMs: 60_000,
  waitingRequests: 1000,
  webSockets: 1000,
} as const;
