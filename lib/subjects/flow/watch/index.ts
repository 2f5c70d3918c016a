import type { NodeAPI } from 'node-red';
import type { WatchedOutcome, WatchResult } from '../../../kernel/subject';
import type { Mutant } from '../../../kernel/subject/mutant';
import { Tallies } from '../analysis/terms/tallies';
import type { Variables } from '../languages/javascript/wrapping';
import type { FlowNode } from '../model/flow-node';
import { nodePoint } from '../model/points';
import { fileId, type LiveNode, type Message } from '../runtime/internals';
import type { Visit } from '../settings/watch';
import { SelfWatching } from './self-watching';
import { WatchPlan, type WatchedNode } from './watch-plan';

type Util = NodeAPI['util'];

/** What a JSONata expression gave, and each of its parts. `key` and the parts' names are `partKey`s. */
export interface Evaluation {
  text: string;
  key: string;
  result: unknown;
  parts: Map<string, unknown>;
}

/** An error that quotes a position or the code reads otherwise after any edit of that code. */
const QUOTES_CODE = /\(line \d|line \d+\)|__shakedown/;

/** One run of the original that works out, beside its own values, those of some mutants. */
export class FlowWatch {
  readonly selfWatching: SelfWatching;
  private readonly tallies: Tallies;
  private readonly nodes = new Map<string, WatchedNode>();
  private readonly counts = new Map<string, number>();
  private readonly visits = new Map<LiveNode, Visit>();
  private readonly quoted = new Set<string>();

  constructor(
    private readonly plan: WatchPlan,
    private readonly mutants: Mutant[],
    private readonly util: Pick<Util, 'evaluateNodeProperty'>,
  ) {
    this.tallies = new Tallies(mutants.map(({ id }) => id));
    this.selfWatching = new SelfWatching(this.mutants);
    for (const { element } of this.mutants) this.nodes.set(element, plan.of(element));
  }

  /** `covered` is `flow` with the calls that report coverage. */
  instrument(covered: FlowNode[]): FlowNode[] {
    return covered.map((node) => this.nodes.get(node.id)?.instrument?.(node) ?? node);
  }

  marksOf(nodeId: string): WatchedNode['marks'] {
    return this.nodes.get(nodeId)?.marks;
  }

  count(point: string): void {
    this.counts.set(point, (this.counts.get(point) ?? 0) + 1);
  }

  look(site: number, read: Variables): void {
    this.plan.sites[site]?.(read, this.tallies);
  }

  received(node: LiveNode, msg: Message, time: number): void {
    const settings = this.nodes.get(fileId(node))?.settings;
    if (!settings) return;
    const visit = this.visits.get(node) ?? this.firstVisit(node);
    settings.received?.(this.focus(visit, msg, time));
    visit.history.lastTime = time;
  }

  /** The node starts to work out a value for `msg`, which it may have kept waiting. */
  handling(node: LiveNode, msg: Message): void {
    const visit = this.visits.get(node);
    if (visit) visit.handled = msg;
  }

  watches(node: LiveNode): boolean {
    return this.visits.has(node);
  }

  evaluated(node: LiveNode, msg: Message, { text, key, result, parts }: Evaluation): void {
    const visit = this.visits.get(node);
    if (!visit) return;
    visit.results.set(text, result);
    visit.partResults.set(key, parts);
    this.nodes.get(fileId(node))?.settings?.evaluated?.(text, this.focus(visit, msg));
  }

  failed(node: LiveNode, error: unknown): void {
    const { message = error } = Object(error) as { message?: unknown };
    if (typeof message === 'string' && QUOTES_CODE.test(message)) this.quoted.add(fileId(node));
  }

  outcome(reached: ReadonlySet<string>): Pick<WatchedOutcome, 'watchResults' | 'compared'> {
    const reported = this.selfWatching.outcome();
    const watchResults: Record<string, WatchResult> = {};
    for (const mutant of this.mutants) {
      const watchResult = reported.watchResults[mutant.id] ?? this.watchResultOf(mutant, reached);
      if (watchResult) watchResults[mutant.id] = watchResult;
    }
    return { watchResults, compared: [...new Set([...this.tallies.compared, ...reported.compared])] };
  }

  private watchResultOf(
    { id, element, operator, reachedBy }: Mutant,
    reached: ReadonlySet<string>,
  ): WatchResult | undefined {
    const times = (point: string): number => this.counts.get(point) ?? Number(reached.has(point));
    const node = this.nodes.get(element);
    const own = nodePoint(element);
    if (this.quoted.has(element)) return { reached: times(own) || 1, changed: times(own) || 1 };
    if (node?.judged.has(id)) return this.tallies.of(id)?.watchResult(node.settings ? times(own) : 0);
    const points = node?.whenPressed?.includes(operator) ? [own] : reachedBy;
    const visits = points?.reduce((sum, point) => sum + times(point), 0);
    if (visits !== undefined) return { reached: visits, changed: visits };
    // What is left of a function node's mutants is in its On Start code.
    return node?.instrument && operator !== 'BypassNode' ? { reached: 1, changed: 1 } : undefined;
  }

  private focus(visit: Visit, msg: Message, time = visit.time): Visit {
    visit.msg = msg;
    visit.time = time;
    return visit;
  }

  private firstVisit(node: LiveNode): Visit {
    const visit: Visit = {
      node,
      msg: {},
      time: 0,
      tallies: this.tallies,
      results: new Map(),
      partResults: new Map(),
      history: { topics: new Set() },
      read: (value, type) => this.util.evaluateNodeProperty(value, type, node, visit.msg) as unknown,
    };
    this.visits.set(node, visit);
    const { sending } = this.nodes.get(fileId(node))?.settings ?? {};
    if (!sending) return visit;
    const send = node.send.bind(node);
    node.send = (outputs) => {
      if (visit.handled) sending(outputs, this.focus(visit, visit.handled));
      visit.handled = undefined;
      visit.results.clear();
      visit.partResults.clear();
      send(outputs);
    };
    return visit;
  }
}
