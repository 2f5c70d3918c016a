import { memoizedWeakly } from '../../../../base/structures/memo';
import type { FlowNode } from '../../model/flow-node';
import { fileId, type LiveNode } from '../../runtime/internals';
import { closure, type Graph, type Unit } from './graph';

/** A wire that leads nowhere, so that its node acts as one with a wire does. */
const NOWHERE = 'shakedown-nowhere';

const remembers = ({ facts }: Unit): boolean => facts.some((each) => each.remembers);

/** What runs when a scenario has a focus. docs/reference/events.md says what belongs to it. */
export class FocusedPart {
  /** What the entries' messages can come to. */
  readonly reached: Set<Unit>;
  /** The others that run, as those depend on them. */
  readonly support: Set<Unit>;
  /** Those of both whose input from elsewhere matters. */
  private readonly fed = new Set<Unit>();
  private deployed?: { flow: FlowNode[]; ids: Set<string>; judged: Set<string> };

  constructor(
    private readonly graph: Graph,
    entries: Unit[],
    /** The configuration nodes that a mutant names. */
    private readonly extras: FlowNode[] = [],
  ) {
    const { units: unprompted, feeders } = graph.unprompted;
    const { fed } = this;
    this.reached = closure(entries, graph.after);
    const running = new Set([...this.reached, ...entries.flatMap((unit) => graph.watchedBy(unit))]);
    const feed = (unit: Unit): void => {
      for (const other of closure([unit], (next) => (fed.has(next) ? [] : (feeders.get(next) ?? [])))) {
        for (const carrier of [other, ...graph.carriersOf(other)]) running.add(carrier);
        for (const watched of graph.watchedBy(other)) running.add(watched);
        fed.add(other);
      }
    };
    // The set grows while it is walked.
    for (const unit of running) {
      if (this.reached.has(unit) && remembers(unit)) feed(unit);
      for (const writer of graph.writersFor(unit)) if (unprompted.has(writer)) feed(writer);
      for (const initialiser of graph.initialisersFor(unit)) running.add(initialiser);
    }
    for (const unit of [...fed]) for (const carrier of graph.carriersOf(unit)) fed.add(carrier);
    this.support = new Set([...running].filter((unit) => !this.reached.has(unit)));
  }

  /** In the flow's order, with the wires as they are written. */
  get flow(): FlowNode[] {
    return this.contents.flow;
  }

  has(nodeId: string): boolean {
    return this.contents.ids.has(nodeId);
  }

  /** Whether what a running node does is under test. Inside a subflow, that goes by the instance. */
  judges(node: Pick<LiveNode, 'id' | '_alias' | '_path'>): boolean {
    if (this.support.size === 0) return true;
    const { judged, ids } = this.contents;
    const id = node._path?.split('/')[1] ?? fileId(node);
    return judged.has(id) || !ids.has(id);
  }

  /** Cuts the wires by which the support would send the part messages that leave nothing behind. */
  prune(flow: FlowNode[]): FlowNode[] {
    return this.support.size === 0 ? flow : flow.map(this.pruned);
  }

  private readonly pruned = memoizedWeakly((node: FlowNode): FlowNode => {
    const [unit] = this.graph.holding(node.id);
    if (unit?.node.id !== node.id || !this.support.has(unit) || !node.wires) return node;
    const leadsOn = (id: string): boolean => this.graph.holding(id).some((other) => this.fed.has(other));
    if (node.wires.flat().every(leadsOn)) return node;
    return { ...node, wires: node.wires.map((port) => port.map((id) => (leadsOn(id) ? id : NOWHERE))) };
  });

  private get contents(): NonNullable<FocusedPart['deployed']> {
    if (this.deployed) return this.deployed;
    const { needsOf, fixtures, plan } = this.graph.layout;
    const withNeeds = (units: Set<Unit>): Set<FlowNode> =>
      closure([...[...units].flatMap(({ members }) => members), ...fixtures, ...this.extras], needsOf);
    const idsOf = (nodes: Iterable<FlowNode>): Set<string> => new Set([...nodes].map(({ id }) => id));
    const own = withNeeds(this.reached);
    const flow = plan.inOrder(idsOf([...own, ...withNeeds(this.support)]));
    return (this.deployed = { flow, ids: idsOf(flow), judged: idsOf(own) });
  }
}
