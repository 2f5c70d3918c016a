/** What the page and its routes exchange. Every text is cut to a length that can be read. */

export const SLOTS = 60;
/** How many milliseconds one slot of the timeline covers. */
export const SLOT_LENGTH = { minute: 1000, hour: 60_000 } as const;
export type Span = keyof typeof SLOT_LENGTH;

export type Verdict = 'accepted' | 'pending' | 'violated';

/** The first few of `total` items. */
export interface Some<Item> {
  items: Item[];
  total: number;
}

export interface SessionRow {
  specification: string;
  session?: string;
  verdict: Verdict;
  events: number;
  violations: number;
}

export interface SpecificationRow extends Omit<SessionRow, 'session'> {
  sessions: number;
}

export interface ShownEvent {
  time: number;
  text: string;
  session?: string;
  refused?: boolean;
}

export interface ChannelRow {
  specification: string;
  channel: string;
  lastTime: number;
  /** The events in each slot, oldest first. */
  counts: number[];
  /** The id of each slot's latest violation, or 0. */
  marks: number[];
  samples: ShownEvent[];
}

export interface ViolationRow {
  id: number;
  specification: string;
  session?: string;
  kind: 'event' | 'deadline';
  time: number;
  channel: string;
  reason: string;
}

export interface Overview {
  now: number;
  span: Span;
  specifications: SpecificationRow[];
  sessions: Some<SessionRow>;
  channels: Some<ChannelRow>;
  violations: Some<ViolationRow>;
}

export interface SourceLine {
  number: number;
  text: string;
  marked: boolean;
}

export interface Explanation extends ViolationRow {
  event?: string;
  expected: string[];
  variables: [name: string, value: string][];
  /** The part of the specification around the rule that objects. */
  source: SourceLine[];
  history: ShownEvent[];
  scenario: { reproduces: boolean; note: string; forFlow: boolean };
}
