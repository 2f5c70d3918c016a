import type { Node } from 'node-red';
import type { Source } from '../../../lib/base/input/files';
import type { InOrder } from '../../../lib/probe/in-order';
import type { MonitorLink } from '../../../lib/probe/link';
import type { ProbeHub } from '../../../lib/probe/probe-hub';
import type { Selected } from '../../../lib/spec/session/lines';
import type { HeadlessMonitor } from '../../../lib/subjects/flow/run/carried-monitors';

/** A probe that watches the inputs and outputs of its tab. */
export interface TabProbe {
  id: string;
  tab: string;
  post(selected: Selected): void;
  /** A message could not be read. */
  dropped(cause: unknown): void;
  onClose(listener: () => void): void;
}

/** What probes and the mutate node use. A monitor whose settings are wrong has no `link`. */
export interface MonitorNode extends Node {
  link?: MonitorLink;
  probes?: ProbeHub;
  /** Keeps the events of all its probes in the order in which their messages came. */
  turns?: InOrder;
  specification?: Source;
  /** Absent if there is no specification to say which lines count. */
  watchTab?(probe: TabProbe): void;
  headless?: HeadlessMonitor;
}
