import type { NodeStatus } from 'node-red';

export interface ProbeRow {
  id: string;
  /** What to show on the canvas: in a subflow, the probe of the definition. */
  node: string;
  name: string;
  status: NodeStatus;
}

/** A violation, cut down to text of a bounded length. */
export interface Explanation {
  /** Rises with time. */
  id: number;
  probe: Pick<ProbeRow, 'id' | 'node' | 'name'>;
  kind: 'event' | 'deadline';
  /** When Node-RED heard of it, in epoch milliseconds. */
  heard: number;
  reason: string;
  event?: string;
  expected: string[];
  variables: string[];
  rule?: { line: number; text: string };
  history: { before?: number; text: string }[];
  /** How many of the probe's violations just before it came too fast to be kept. */
  skipped: number;
}

export interface LiveNews {
  probes: ProbeRow[];
  /** How many violations there were since the list was cleared, kept or not. */
  total: number;
  /** The ids of all the violations that are kept, oldest first. */
  kept: number[];
  /** Those of them that the editor does not have yet. */
  added: Explanation[];
}
