// Which nodes of a flow lead to which. A subflow instance counts as one node, with all that is inside it.
import { addTo, groupBy } from '../../../../base/structures/groups';
import { memoized } from '../../../../base/structures/memo';
import { isContainer, isWiredNode } from '../../model/complete-flow';
import { subflowOf } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { nodeTypeOf } from '../../node-types';
import type { FlowPlan } from '../../plan';
import { ANY_LINK, factsOf, HOME_SERVER, namesIn, type Facts } from './facts';
import { meets, type Signal } from './signals';

/** A running node on a tab. */
export interface Unit {
  node: FlowNode;
  /** The node, and for an instance the subflows' definitions and all that they hold. */
  members: FlowNode[];
  facts: Facts[];
}

export function closure<Item>(first: Iterable<Item>, next: (item: Item) => Iterable<Item>): Set<Item> {
  const found = new Set(first);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}

/** What no mutant changes. */
export class Layout {
  readonly nodes: Map<string, FlowNode>;
  readonly units: Unit[];
  /** The configuration nodes that serve with nothing that names them. */
  readonly fixtures: FlowNode[];
  private readonly configs = new Map<string, FlowNode[]>();

  constructor(readonly plan: FlowPlan) {
    const { flow } = plan;
    this.nodes = new Map(flow.map((node) => [node.id, node]));
    const inside = groupBy(flow, ({ z }) => z);
    const membersOf = (node: FlowNode): FlowNode[] => {
      const subflow = this.nodes.get(subflowOf(node) ?? '');
      return subflow ? [subflow, ...(inside.get(subflow.id) ?? [])] : [];
    };
    const runs = (node: FlowNode): boolean => {
      const tab = this.nodes.get(node.z ?? '');
      return isWiredNode(node) && !node.d && tab?.type === 'tab' && !tab.disabled;
    };
    this.units = flow.filter(runs).map((node) => {
      const members = [...closure([node], membersOf)];
      const running = members.filter((member) => isWiredNode(member) && !member.d);
      return { node, members, facts: running.map(this.factsOf) };
    });
    const configs = flow.filter((node) => !('x' in node) && !isContainer(node) && node.type !== 'group');
    for (const node of configs) {
      addTo(this.configs, node.id, node);
      if (node.type === HOME_SERVER) addTo(this.configs, HOME_SERVER, node);
    }
    const named = new Set(flow.flatMap((node) => (plan.runsForReal(node) ? namesIn(node) : [])));
    this.fixtures = configs.filter(
      (node) => node.type === 'global-config' || (plan.runsForReal(node) && !named.has(node.id)),
    );
  }

  readonly factsOf = memoized((node: FlowNode): Facts => this.freshFacts(node));

  freshFacts(node: FlowNode): Facts {
    return factsOf(node, this.plan, this.nodes.get(node.z ?? '')?.type === 'subflow');
  }

  configsNamed(names: string[]): FlowNode[] {
    return names.flatMap((name) => this.configs.get(name) ?? []);
  }

  /** The tab, the group and the configuration nodes that a node cannot run without. */
  readonly needsOf = memoized((node: FlowNode): FlowNode[] => {
    const around = [node.z, node.g].flatMap((id) => this.nodes.get(String(id)) ?? []);
    return [...around, ...this.configsNamed(isWiredNode(node) ? this.factsOf(node).names : namesIn(node))];
  });
}

type Role = 'hears' | 'writes' | 'initialises';

export class Graph {
  private readonly byId: Map<string, Unit>;
  private readonly byMember = new Map<string, Unit[]>();
  private readonly linkIns: Unit[];
  /** By the id of a `link out` node, the `link in` nodes that list it. */
  private readonly listing = new Map<string, Unit[]>();
  private readonly observers: Map<string | undefined, Unit[]>;
  private readonly signals = new Map<string, [Signal, Unit][]>();
  private started?: { units: Set<Unit>; feeders: Map<Unit, Unit[]> };

  constructor(
    readonly layout: Layout,
    readonly units = layout.units,
  ) {
    this.byId = new Map(units.map((unit) => [unit.node.id, unit]));
    this.linkIns = units.filter(({ node }) => node.type === 'link in');
    this.observers = groupBy(
      units.filter(({ node }) => nodeTypeOf(node).ties?.observes),
      ({ node }) => node.z,
    );
    for (const unit of units) {
      for (const { id } of unit.members) addTo(this.byMember, id, unit);
      for (const facts of unit.facts) {
        for (const id of facts.linked) addTo(this.listing, id, unit);
        for (const role of ['hears', 'writes', 'initialises'] as const)
          for (const signal of facts[role]) addTo(this.signals, placeOf(role, signal, unit), [signal, unit]);
      }
    }
  }

  /** The node itself, or the instances that hold it. None, if it does not run. */
  holding(nodeId: string): Unit[] {
    return this.byMember.get(nodeId) ?? [];
  }

  /** Those that may send a message because this one got or sent one. */
  readonly after = memoized((unit: Unit): Unit[] => {
    const { id, z } = unit.node;
    const listeners = (signals: Signal[]): Unit[] =>
      signals.flatMap((said) => this.having('hears', said, unit, (heard) => meets(said, heard)));
    const byTopic = listeners(unit.facts.flatMap(({ topics }) => topics));
    return [
      ...this.wiredTo(unit),
      ...listeners(unit.facts.flatMap(({ says }) => says)),
      ...(byTopic.length > 0 && this.publishersAfter(unit).length > 0 ? byTopic : []),
      ...(this.observers.get(z) ?? []).filter(({ node }) => node.id !== id && this.observes(node, unit.node)),
    ];
  });

  /** What must run too if its messages are to arrive: a subroutine, or the way to an `mqtt out` node. */
  readonly carriersOf = memoized((unit: Unit): Unit[] => {
    const carriers = [...closure(this.called(unit), this.wiredTo)];
    const isHeard = unit.facts.some(({ topics }) =>
      topics.some((said) => this.having('hears', said, unit, (heard) => meets(said, heard)).length > 0),
    );
    if (!isHeard) return carriers;
    const onTheWay = (other: Unit): boolean => this.publishersAfter(other).length > 0;
    return [...carriers, ...[...closure([unit], this.wiredTo)].filter(onTheWay)];
  });

  /** The nodes whose status it reports. */
  watchedBy({ node }: Unit): Unit[] {
    if (node.type !== 'status' || !Array.isArray(node.scope)) return [];
    return node.scope.flatMap((id) => this.byId.get(String(id)) ?? []);
  }

  readonly writersFor = memoized((unit: Unit): Unit[] => this.sourcesOf('writes', unit));
  readonly initialisersFor = memoized((unit: Unit): Unit[] => this.sourcesOf('initialises', unit));

  /** The nodes that messages come to with no input, each with those that the messages come from. */
  get unprompted(): { units: Set<Unit>; feeders: Map<Unit, Unit[]> } {
    if (this.started) return this.started;
    const starters = this.units.filter(({ facts }) => facts.some(({ startsItself }) => startsItself));
    const [units, feeders] = [closure(starters, this.after), new Map<Unit, Unit[]>()];
    for (const unit of units) for (const next of this.after(unit)) addTo(feeders, next, unit);
    return (this.started = { units, feeders });
  }

  private readonly wiredTo = memoized((unit: Unit): Unit[] => [
    ...unit.facts.flatMap(({ targets }) => targets.flatMap((id) => this.byId.get(id) ?? [])),
    ...unit.members.flatMap(({ id, mode }) => (mode === 'return' ? [] : (this.listing.get(id) ?? []))),
    ...this.called(unit),
  ]);

  private called({ facts }: Unit): Unit[] {
    return facts.flatMap(({ calls }) =>
      calls.flatMap((id) => (id === ANY_LINK ? this.linkIns : (this.byId.get(id) ?? []))),
    );
  }

  private publishersAfter(unit: Unit): Unit[] {
    return [...closure([unit], this.wiredTo)].filter(({ facts }) => facts.some((each) => each.publishesAny));
  }

  private sourcesOf(role: Role, unit: Unit): Unit[] {
    const reads = unit.facts.flatMap((facts) => facts.reads);
    return [
      ...new Set(reads.flatMap((read) => this.having(role, read, unit, (given) => meets(given, read)))),
    ];
  }

  private having(role: Role, like: Signal, unit: Unit, fits: (signal: Signal) => boolean): Unit[] {
    const all = this.signals.get(placeOf(role, like, unit)) ?? [];
    return all.filter(([signal]) => fits(signal)).map(([, other]) => other);
  }

  private observes({ type, scope, g }: FlowNode, node: FlowNode): boolean {
    // These raise no error and show no status, and a message should not bring in every observer by them.
    if (type !== 'complete' && /^(junction|link in|link out)$/.test(node.type)) return false;
    if (Array.isArray(scope)) return scope.includes(node.id);
    if (scope !== 'group' || !g) return type !== 'complete';
    return closure([node.g], (id) => [this.layout.nodes.get(String(id))?.g]).has(g);
  }
}

/** Each tab has a flow context of its own. */
const placeOf = (role: Role, { medium }: Signal, { node }: Unit): string =>
  `${role} ${medium} ${medium === 'flow' ? node.z : ''}`;
