import type { Json } from '../../../base/input/json';
import type { Doubt } from '../../../kernel/subject/evidence';
import type { Mutant } from '../../../kernel/subject/mutant';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import type { Value } from '../analysis/inputs/values';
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
  /** What a scan reports from its settings alone. */
  doubts?(node: FlowNode): Doubt[];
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

  /** How long it may hold a message, in milliseconds. */
  wait?(node: FlowNode): number;

  source?: SourceSupport;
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
  /** Whether it may give one property of one object several values. */
  changesShared(node: FlowNode, isInLoop: boolean): boolean;
}

/** How events come in by a node of this type. */
export interface SourceSupport {
  /** Only what the real node can send. By default any message, on the node's channel. */
  ways?(node: FlowNode, context: HintContext): WayIn[];
  /** It keeps a schedule. So its stand-in may send at any time, though something is wired into it. */
  isScheduler?: true;
  /** For a node that is pressed, and builds its message then: the operators whose mutants can matter no earlier. */
  whenPressed?: string[];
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

/** The setting, if it is fit to be a label. */
export function asLabel(setting: Json | undefined): string | undefined {
  const text = textIn(setting);
  return text !== '' && text.length < 24 ? text : undefined;
}
