import type { Node, NodeAPI } from 'node-red';
import type { Json } from '../../../base/input/json';
import type { Splice } from '../../../base/text/splice';
import type { WatchedOutcome } from '../../../kernel/subject';
import type { EventNames, Observation } from '../../../spec/session';
import type { FlowNode } from '../model/flow-node';
import type { Message } from './internals';

export type WatchReport = Required<Pick<WatchedOutcome, 'watchResults' | 'compared'>>;

/** A node's part in a run that watches the mutants of one of its settings. */
export interface SelfWatch {
  edits: (Splice & { id: string })[];
  /** `reporter` is asked at the end of the run. */
  report(reporter: () => WatchReport): void;
  /** Takes back all reports of this node. */
  spoil(): void;
}

/** By node, how to get the state that outlasts a restart. */
export class KeptStates {
  readonly snapshots = new Map<string, () => Iterable<unknown>>();
}

/** `tab` is absent for a line that belongs to no tab, such as a message to the broker. */
export type LineWatcher = (observation: Observation, names: EventNames, tab?: string) => void;

/** What the headless runtime offers to Shakedown's own nodes. Each call concerns the run in progress. */
export interface HeadlessHost {
  /** Whether a scenario drives this run, in which case mock sources keep quiet. */
  hasScenario(): boolean;
  /** Adds an event to the trace, on the node's channel. */
  output(node: Node, data: unknown): void;
  /** Milliseconds since the run began. */
  now(): number;
  /** Says that the flow has a probe, so that a specification sees what probes post and nothing else. */
  useProbes(monitor?: Node): void;
  /** Hands over the event that a probe would post to its monitor. */
  probe(event: Json, monitor?: Node): void;
  /** Tells of each line that a specification would see, until the function that it gives is called. */
  watchLines(watcher: LineWatcher): () => void;
  /** Adds a constraint that the flow carries. At the end of the run, `failure` says what broke it, if anything did. */
  constraint(failure: () => string | undefined): void;
  /** Each run has its own, and none is read from a file or written to one. */
  kept(): KeptStates;
  /** Undefined unless this run watches mutants of that setting. */
  watching(node: Node, setting: string): SelfWatch | undefined;
}

/** Shakedown's own node types, as the composition root hands them to the flow subject. */
export interface NodePack {
  /** Types that are never mutated, nor are the wires to them. */
  harness: ReadonlySet<string>;
  /** A subflow that holds one of these types is harness as a whole, and so are its instances. */
  harnessMarks?: ReadonlySet<string>;
  /** Harness types that do nothing in a headless run. An inject node that only starts them is harness too. */
  inert?: ReadonlySet<string>;
  /** Types that are part of the system under test, and run for real. */
  logic: ReadonlySet<string>;
  /** Types that send a scenario's data, where any other node would receive it. */
  sources: ReadonlySet<string>;
  /** For the types that write to the trace: what a message to such a node adds to it. */
  traced?: Record<string, (util: NodeAPI['util'], config: FlowNode, msg: Message) => unknown>;
  /** How one of our types looks on the canvas. */
  lookOf?(type: string): { fill: string; iconFile: string } | undefined;
  /** Registers every type of the pack in its headless form. Called once for each runtime. */
  register(RED: NodeAPI, host: HeadlessHost): void;
}
