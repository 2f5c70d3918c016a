// Picks the nodes that a mutant's run needs. It rests on what parts.ts and footprint.ts say of who can affect whom.
import { addTo } from '../../../base/structures/groups';
import type { Mutant } from '../../../kernel/subject/mutant';
import type { Footprint } from '../../../kernel/subject';
import { isWiredNode } from '../model/complete-flow';
import type { FlowNode } from '../model/flow-node';
import { Ties } from './parts';
import { applyMutant, type Edit } from '../model/edits';
import type { FlowPlan } from '../plan';
import { Slice } from './slice';
import { filterOf, overlap, Subscribers } from './subscribers';

export type { Slice };

/** With more of the nodes than this, a slice saves less than checking it costs. */
const LARGEST_SHARE = 0.8;
/** They hear nodes of any group, which entangles the run. */
const OVERHEARERS = new Set(['catch', 'status', 'complete']);
/** These do something of their own at the start, and yet nothing that shows until a message comes. */
const QUIET = new Set(['delay', 'mqtt out']);

const isSubscriber = ({ type }: FlowNode): boolean => type === 'mqtt in';

export class Slicer {
  private readonly ties: Ties;
  private readonly subscribers: Subscribers;
  /** The nodes that every slice has. */
  private readonly fixtures: string[];
  /** By group, but for subscribers and the insides of subflows. */
  private readonly members = new Map<string, FlowNode[]>();
  /** The subscribers that are wired to each node. */
  private readonly feeders = new Map<string, FlowNode[]>();

  /** By tab, its own id and those of its groups. */
  private readonly frames = new Map<string | undefined, string[]>();

  constructor(private readonly plan: FlowPlan) {
    for (const { id } of plan.ofType('tab')) addTo(this.frames, id, id);
    for (const { id, z } of plan.ofType('group')) addTo(this.frames, z, id);
    const ties = (this.ties = new Ties(plan));
    const { known, unknown } = (this.subscribers = new Subscribers(ties));
    const nodes = [...ties.nodes.values()];
    const onTabs = nodes.filter((node) => isWiredNode(node) && !ties.isInSubflow(node));
    for (const node of onTabs) if (!isSubscriber(node)) addTo(this.members, ties.groupOf(node.id), node);
    for (const node of known) for (const target of ties.targetsOf(node)) addTo(this.feeders, target, node);
    // A broker connects, and sends its birth message, for the first node that uses it.
    const users = onTabs.filter(({ type, d }) => /^mqtt (in|out)$/.test(type) && !d);
    const firstUsers = new Map(users.toReversed().map((node) => [node.broker, node]));
    this.fixtures = [
      ...nodes.filter(
        (node) => ties.isInSubflow(node) || !(isWiredNode(node) || /^(tab|group)$/.test(node.type)),
      ),
      ...onTabs.filter(({ type }) => OVERHEARERS.has(type)),
      ...unknown,
      ...firstUsers.values(),
    ].map(({ id }) => id);
  }

  sliceFor(mutant: Mutant, original: Footprint, judgedAsOne: boolean): Slice | undefined {
    const { ties, subscribers } = this;
    const editedIds = new Set([mutant.element, ...(mutant.change as Edit[]).map(({ node }) => node)]);
    const edited = [...editedIds].flatMap((id) => ties.nodes.get(id) ?? []);
    // Any node may read a tab's or a configuration's settings as it starts.
    if (edited.length < editedIds.size || !edited.every(isWiredNode)) return undefined;
    const mutated = applyMutant(edited, mutant);
    const woken = new Set(original.woken);
    const groups =
      judgedAsOne || original.entangled ? undefined : this.groupsOf(mutant, edited, mutated, woken);

    const running = this.downstreamOf(edited);
    for (const group of groups ?? this.members.keys()) {
      for (const node of this.members.get(group) ?? [])
        if (woken.has(node.id) || !this.sleeps(node)) running.add(node.id);
    }
    const needed = [
      ...[...edited, ...mutated].filter(isSubscriber),
      ...subscribers.unknown,
      ...[...running].flatMap((id) => this.feeders.get(id) ?? []),
      ...(groups ? [] : subscribers.known.filter(({ id }) => woken.has(id) || ties.hearsStatus)),
    ];
    const listening = needed.flatMap((node) => subscribers.overlapping(filterOf(node))).map(({ id }) => id);
    const ids = new Set([...this.fixtures, ...running, ...listening]);

    const tabs = new Set([...ids].map((id) => ties.nodes.get(id)?.z));
    const flow = this.plan.inOrder([...ids, ...[...tabs].flatMap((tab) => this.frames.get(tab) ?? [])]);
    if (flow.length > LARGEST_SHARE * ties.nodes.size) return undefined;
    return new Slice(flow, groups, ids, ties, subscribers, mutated.filter(isSubscriber).map(filterOf));
  }

  /** Nothing, if the edit itself may join groups that were apart. */
  private groupsOf(
    mutant: Mutant,
    edited: FlowNode[],
    mutated: FlowNode[],
    woken: Set<string>,
  ): Set<string> | undefined {
    const { ties, subscribers } = this;
    if (ties.asOne || mutated.some((node) => ties.joinsGroups(node))) return undefined;
    const involved = [...edited, ...subscribers.unknown];
    if ((mutant.change as Edit[]).some(({ path }) => path[0] !== 'wires')) {
      if (edited.some(({ type }) => OVERHEARERS.has(type))) return undefined;
      // Another subscription may hear other publishers, and disturb other subscribers.
      for (const filter of [...edited, ...mutated].filter(isSubscriber).map(filterOf)) {
        const publishers = [...woken]
          .flatMap((id) => ties.nodes.get(id) ?? [])
          .filter(({ type }) => type === 'mqtt out');
        involved.push(
          ...subscribers.overlapping(filter),
          ...publishers.filter((node) => overlap(filter, filterOf(node))),
        );
      }
    }
    return new Set(
      involved
        .flatMap((node) => [node.id, ...ties.targetsOf(node)])
        .map(ties.groupOf)
        .sort(),
    );
  }

  private sleeps(node: FlowNode): boolean {
    return this.ties.isPassive(node) || (QUIET.has(node.type) && !this.ties.hearsStatus);
  }

  /** The nodes that a mutant is likeliest to wake, which spares it a second run. */
  private downstreamOf(edited: FlowNode[]): Set<string> {
    const ids = new Set(edited.map(({ id }) => id));
    for (const id of ids)
      for (const target of this.ties.targetsOf(this.ties.nodes.get(id) as FlowNode)) ids.add(target);
    return ids;
  }
}
