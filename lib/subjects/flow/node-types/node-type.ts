import type { Json } from '../../../base/input/json';
import type { StarterLine } from '../../../kernel/subject';
import type { Mutant } from '../../../kernel/subject/mutant';
import type { HintContext } from '../analysis/inputs/findings';
import { withMember, type Value } from '../analysis/inputs/values';
import type { Excerpt, SourceFile } from '../analysis/mutations/excerpt';
import type { CodeClues } from '../languages/javascript/clues';
import type { Observed } from '../languages/javascript/mutants/unobserved';
import type { CodeWatch } from '../languages/javascript/watch';
import type { CodeSite } from '../languages/javascript/watch/sites';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { ClueMaker } from '../settings/clues';
import type { Mutate } from '../settings/mutator';
import type { WatchMaker } from '../settings/watch';

/** All that is known of a node type. Whatever is left out has a safe default. See docs/contributing/node-types.md. */
export interface NodeType {
  /** As in the `type` of a flow file. */
  names: string[];

  /** Its settings, a line each, with their mutations. What is not an excerpt is left out. `isFed`: a wire leads to it. */
  mutants?(node: FlowNode, mutate: Mutate, isFed: boolean): (Excerpt | false)[];
  /** Judges mutants by their values. Without it, a mutant counts as a change whenever its node is reached. */
  watch?: WatchMaker;
  /** Reports its conditions and what it needs of a message, so that a search can steer it. */
  clues?: ClueMaker;
  /** For a node that holds JavaScript. */
  code?: CodeSupport;
  /** By default a mutant bypasses the node if something is wired into it. */
  bypass?: 'always' | 'never';
  /** Whether what it gets goes nowhere, so that the wires into it need no mutants. */
  isSwitchedOff?(node: FlowNode): boolean;

  /** Notes what the node reads in a message, and sends on what it would. By default each output gets `msg`. */
  read?(node: FlowNode, msg: Value, context: HintContext): void;
  /** The same, for what it does with no message. */
  readAtStart?(node: FlowNode, context: HintContext): void;

  source?: SourceSupport;
  starter?: StarterSupport;
  ties?: TypeTies;
  drawing?: Appearance;
  /** What messages call a node that has no name. By default its type, and its label or topic. */
  describe?(node: FlowNode, flow: ReadonlyMap<string, FlowNode>): string;
}

export interface CodeSupport {
  files(node: FlowNode, observed: Observed): SourceFile[];
  instrument(node: FlowNode, coverage: boolean): FlowNode;
  watch(node: FlowNode, mutants: Mutant[], register: (site: CodeSite) => number): CodeWatch;
  clues(node: FlowNode): CodeClues | undefined;
}

/** How events come in by a node of this type. */
export interface SourceSupport {
  /** The `data` of a scenario's line, and its channel if it needs one. By default `{ payload }` on the node's channel. */
  event?(node: FlowNode, payload: Json, channel: string): Omit<StarterLine, 'time'> | undefined;
  /** For a first scenario, in place of `event`: the control lines that make it send. */
  controls?(node: FlowNode, payload: Json): Json[] | undefined;
  /** The message that it makes of a line's data, whose fields `at` gives. By default the data itself. */
  message?(node: FlowNode, at: (key: string) => Value): Value;
  /** The payload, if its settings allow only certain ones. */
  payload?(node: FlowNode): Json | undefined;
  /** For a node that listens on a broker: its topic filter, unless that is known only in a run. */
  subscription?(node: FlowNode): string | undefined;
  sendsText?: true;
  /** For a node that is pressed, and builds its message then: the operators whose mutants can matter no earlier. */
  whenPressed?: string[];
}

/** What a first scenario takes from a node that comes after a source. */
export interface StarterSupport {
  /** A path from `payload` down, and a value there that the node looks for. */
  looksFor?(node: FlowNode): [path: string, value: Json] | undefined;
  /** The settings that may name paths in the payload. By default `func`, `template` and `format`. */
  texts?(node: FlowNode): (Json | undefined)[];
  keepsPayload?(node: FlowNode): boolean;
  parsesJson?: true;
  /** The entities that it needs from the start, each with a plausible state. */
  states?(node: FlowNode, flow: FlowNode[]): Record<string, Json>;
  /** How long it may hold a message, in milliseconds. */
  wait?(node: FlowNode): number;
}

/** What lets results be reused and runs be narrowed. A claim that is untrue gives wrong results. */
export interface TypeTies {
  /** It does nothing until it gets a message. */
  passive?: true;
  /** It meets other nodes by wires alone, unless its settings name context or the like. */
  selfContained?: true;
  /** It acts with no message, even where something is wired into it. */
  startsItself?: true;
  /** What it hears of other nodes, with no wire from them. */
  observes?: 'errors' | 'status' | 'completion';
  broker?: 'subscribes' | 'publishes';
  /** Whether it may see nodes anywhere in the flow. */
  seesAll?(node: FlowNode): boolean;
}

/** How the editor shows it. The flow file does not say: that is in each type's editor script. */
export interface Appearance {
  fill?: string;
  /** A file among the core nodes' icons, without its extension. */
  icon?: string;
  /** Close to what the editor writes on a node with no name, so that the node is about as wide. */
  label?(node: FlowNode): string | undefined;
  /** By default a box with a label. */
  shape?: 'dot' | 'icon';
  hasInput?: false;
  /** The nodes that dashed lines lead to, in place of its wires. */
  links?(node: FlowNode): string[];
}

/** For a node that works on each message and sends it on, and does nothing else. */
export const TRANSFORMER = { bypass: 'always', ties: { passive: true, selfContained: true } } as const;

/** Whether a wire leaves that output. A setting that only shapes what nobody gets needs no mutants. */
export const isWired = ({ wires }: FlowNode, port = 0): boolean => Boolean(wires?.[port]?.length);

export function sendOnEachOutput(node: FlowNode, msg: Value, context: HintContext): void {
  for (let port = 0; port < Math.max(1, node.wires?.length ?? 0); port += 1) context.send(port, msg);
}

/** The `read` of a node that answers with a payload of its own. */
export function replacePayload(node: FlowNode, msg: Value, context: HintContext): void {
  sendOnEachOutput(node, withMember(msg, ['payload'], []), context);
}

/** The setting, if it is fit to be a label. */
export function asLabel(setting: Json | undefined): string | undefined {
  const text = textIn(setting);
  return text !== '' && text.length < 24 ? text : undefined;
}
