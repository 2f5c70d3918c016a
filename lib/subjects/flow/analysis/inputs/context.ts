import type { FlowNode } from '../../model/flow-node';
import type { Findings } from './findings';
import type { InputForm } from './form';
import type { Value } from './values';

export type ContextScope = 'node' | 'flow' | 'global';

/** An input that makes a node send. */
export interface WayIn {
  form: InputForm;
  /** Sends what the node makes of the input's value. By default each output gets the value. */
  send?(given: Value, context: HintContext): void;
}

/** What the reader of one node works with. */
export interface HintContext {
  findings: Findings;
  /** The value of an input that the node asks for. */
  ask(form: InputForm): Value;
  /** Follows the messages that an input makes the node send. */
  enter(way: WayIn): void;
  environment(name: string): Value;
  /** `key` is a property expression, which may name a store. */
  stored(scope: ContextScope, key: string): Value;
  store(scope: ContextScope, key: string, value: Value): void;
  /** Follows a JSONata expression over a message, and gives what its result may be. `functions` are the node's own. */
  jsonata(expression: string, msg: Value, functions?: Record<string, Value>): Value;
  send(port: number, msg: Value): void;
  /** Hands a message to the `link in` node of a subroutine. False if there is no such node. */
  call(nodeId: string, msg: Value): boolean;
  /** Gives a message back to the node that called this one's subroutine. */
  answer(msg: Value): void;
  /** Counts a step, and says whether there is time left for it. */
  spend(): boolean;
  /** The settings of the configuration node that a setting names. */
  linked(setting: string): Partial<FlowNode>;
  /** Whether a wire leads to the node. */
  isFed: boolean;
  /** Whether a Catch node hears of its errors. */
  isCaught: boolean;
  /** The nodes that a Catch, Status or Complete node hears of. */
  observed(): FlowNode[];
  /** The topics that the flow tells apart in what the node sends. With a filter, they are those on the broker. */
  topics(filter?: string): (string | undefined)[];
  /** The ids of Home Assistant's entities that the flow names anywhere. */
  namedEntities(): string[];
}
