import type { InputHints } from '../../../kernel/subject/hints';
import type { FlowNode } from '../model/flow-node';
import type { JsonataNode } from '../watch/jsonata-terms';
import type { Findings } from './findings';
import type { Value } from './values';

/** What the reader of one node works with. */
export interface Surroundings {
  findings: Findings;
  /** Every value that the flow gives an environment variable. */
  environment(name: string): Value;
  /** Undefined if it does not parse. */
  jsonata(expression: string): JsonataNode | undefined;
  /** The hints of the query that a node holds, if it holds one. */
  query(node: FlowNode): InputHints | undefined;
  send(port: number, msg: Value): void;
  /** Counts a step, and says whether there is time left for it. */
  spend(): boolean;
}
