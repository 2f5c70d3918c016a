import type { Source } from '../lib/base/input/files';
import type { EngineName } from '../lib/spec/engines';
import type { TimeUnit } from '../lib/spec/event-time';
import { LIMITS as ENGINE_LIMITS } from '../lib/spec/limits';
import { LIMITS } from './limits';
import type { LogEntry } from './log';
import type { MqttSettings } from './broker-settings';

export const REPLY_STYLES = ['rml', 'rosmonitoring'] as const;
export type ReplyStyle = (typeof REPLY_STYLES)[number];

export const ON_CHANGE = ['refuse', 'archive'] as const;
export type OnChange = (typeof ON_CHANGE)[number];

export interface MonitorSettings {
  /** The first one answers on the short routes. */
  specifications: Source[];
  /** 0 picks a free port. */
  port: number;
  /** Any address but loopback needs a token. */
  host?: string;
  token?: string;
  /** The folder that keeps the state across restarts. */
  data?: string;
  /** Whether replies wait for the disk, so that a power cut loses nothing that was acknowledged. */
  fsync?: boolean;
  /** What to do when the data was stored under another specification. */
  onChange?: OnChange;
  /** How many milliseconds probes have, after an outage, to deliver what they buffered. */
  grace?: number;
  /** How many bytes of changes the journal gathers between snapshots. */
  logBytes?: number;
  engine?: EngineName;
  /** The property of events that moves the clock. Without it, sessions run on the wall clock. */
  timeField?: string;
  /** What a number in that property counts. */
  timeUnit?: TimeUnit;
  /** YAML or JSON that maps event types to JSON Schemas. */
  schemas?: Source;
  /** How the WebSocket answers, unless its URL says otherwise. */
  replies?: ReplyStyle;
  /** The broker whose messages are events too. */
  mqtt?: MqttSettings;
  /** For each specification. */
  maxSessions?: number;
  /** Of each session's state. */
  maxSize?: number;
  /** Hears of doubtful parts of the specifications and schemas. */
  onWarning?: (warning: string) => void;
  /** Hears everything that the service logs, those warnings too. */
  onLog?: (entry: LogEntry) => void;
}

export const DEFAULTS = {
  host: '127.0.0.1',
  onChange: 'refuse',
  grace: 5000,
  engine: 'fast',
  replies: 'rml',
  maxSessions: LIMITS.sessions,
  maxSize: ENGINE_LIMITS.stateSize,
} as const satisfies Partial<MonitorSettings>;
