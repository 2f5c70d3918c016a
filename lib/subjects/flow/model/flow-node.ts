import type { Json } from '../../../base/input/json';

/** One object of a flow file: a node, a tab, a group, a subflow or a configuration node. */
export interface FlowNode {
  id: string;
  type: string;
  /** The tab or subflow that holds it. */
  z?: string;
  name?: string;
  /** For each output, the ids that it leads to. */
  wires?: string[][];
  [setting: string]: Json | undefined;
}
