// The nodes that a mutant's run needs. It rests on what makeup.ts and footprint.ts say of who can affect whom.
import { topicMatches } from '../events/topic';
import type { Mutant } from '../mutation/mutant';
import type { Footprint } from '../mutation/subject';
import { isWiredNode } from './complete-flow';
import type { FlowNode } from './flow-node';
import { Ties } from './makeup';
import { applyMutant, type Edit } from './mutants/edits';
import type { FlowPlan } from './plan';

/** With more of the nodes than this, a slice saves less than checking it costs. */
const LARGEST_SHARE = 0.8;
/** They hear nodes of any group, which entangles the run. */
const OVERHEARERS = new Set(['catch', 'status', 'complete']);
/** These do something of their own at the start, and yet nothing that shows until a message comes. */
const QUIET = new Set(['delay', 'mqtt out']);

interface Subscriber {
  node: FlowNode;
  filter: string;
  levels: string[];
}

/** One run's share of a flow. */
export class Slice {
  /** Whether the run came to need a node that is not in it. */
  strayed = false;

  constructor(
    readonly flow: FlowNode[],
    /** The groups that run. Absent: they all do, and only nodes that the original never woke are left out. */
    readonly groups: ReadonlySet<string> | undefined,
    private readonly ids: ReadonlySet<string>,
    private readonly ties: Ties,
    private readonly absent: Subscriber[],
  ) {}

  /** Whether the node is of a group that does not run, so that it matters neither what it gets nor what it gives. */
  isForeign(node: FlowNode): boolean {
    if (!this.groups || !isWiredNode(node)) return false;
    return node.type === 'mqtt in' ? !this.ids.has(node.id) : !this.groups.has(this.ties.groupOf(node.id));
  }

  sendsTo(id: string): void {
    const node = this.ids.has(id) ? undefined : this.ties.nodes.get(id);
    if (node && !this.isForeign(node)) this.strayed = true;
  }

  published(topic: string): void {
    this.strayed ||= this.absent.some(({ filter }) => topicMatches(filter, topic));
  }
}

export class Slicer {
  private readonly ties: Ties;
  private readonly subscribers: Subscriber[];
  /** The nodes that every slice has. */
  private readonly fixtures: string[];
  private readonly members = new Map<string, FlowNode[]>();
  /** The groups that every slice has. */
  private readonly fixedGroups: string[];

  constructor(private readonly plan: FlowPlan) {
    const ties = (this.ties = new Ties(plan));
    const nodes = [...ties.nodes.values()];
    const onTabs = nodes.filter((node) => isWiredNode(node) && !ties.isInSubflow(node));
    const isPlain = ({ type, topic, inputs }: FlowNode): boolean =>
      type === 'mqtt in' && inputs !== 1 && typeof topic === 'string' && !/\$[{(]/.test(topic);
    this.subscribers = onTabs.filter(isPlain).map(subscriberOf);
    for (const node of onTabs.filter(({ type }) => type !== 'mqtt in')) {
      const group = ties.groupOf(node.id);
      this.members.set(group, this.members.get(group) ?? []).get(group)?.push(node);
    }
    // What these hear is not known before the run.
    const unknown = nodes.filter((node) => node.type === 'mqtt in' && (!isPlain(node) || ties.isInSubflow(node)));
    this.fixedGroups = unknown.flatMap((node) => [node.id, ...ties.targetsOf(node)]).map(ties.groupOf);
    // A broker connects, and sends its birth message, for the first node that uses it.
    const users = onTabs.filter(({ type, d }) => /^mqtt (in|out)$/.test(type) && !d);
    const firstUsers = new Map(users.toReversed().map((node) => [node.broker, node]));
    const unwired = nodes.filter((node) => !isWiredNode(node) && node.type !== 'tab' && node.type !== 'group');
    this.fixtures = [
      ...[...unwired, ...nodes.filter((node) => ties.isInSubflow(node))],
      ...[...onTabs.filter(({ type }) => OVERHEARERS.has(type)), ...unknown, ...firstUsers.values()],
    ].map(({ id }) => id);
  }

  sliceFor(mutant: Mutant, original: Footprint, judgedAsOne: boolean): Slice | undefined {
    const { ties } = this;
    const editedIds = new Set([mutant.element, ...(mutant.change as Edit[]).map(({ node }) => node)]);
    const edited = [...editedIds].flatMap((id) => ties.nodes.get(id) ?? []);
    // Any node may read a tab's or a configuration's settings as it starts.
    if (edited.length < editedIds.size || !edited.every(isWiredNode)) return undefined;
    const mutated = applyMutant(edited, mutant);
    const groups = judgedAsOne || original.entangled ? undefined : this.groupsOf(edited, mutated, mutant);

    const ids = new Set([...this.fixtures, ...this.downstreamOf(edited)]);
    const woken = new Set(original.woken);
    for (const group of groups ?? this.members.keys()) {
      for (const node of this.members.get(group) ?? []) if (woken.has(node.id) || !this.sleeps(node)) ids.add(node.id);
    }
    const isNeeded = ({ node }: Subscriber): boolean =>
      editedIds.has(node.id) ||
      (!groups && (woken.has(node.id) || ties.hearsStatus)) ||
      ties.targetsOf(node).some((id) => ids.has(id) && (groups?.has(ties.groupOf(id)) ?? true));
    const needed = [...this.subscribers.filter(isNeeded), ...mutated.filter(({ type }) => type === 'mqtt in').map(subscriberOf)];
    // Subscriptions that match one topic share its quality of service and its retained message.
    const absent: Subscriber[] = [];
    for (const subscriber of this.subscribers) {
      if (ids.has(subscriber.node.id) || needed.some((other) => overlap(subscriber, other))) ids.add(subscriber.node.id);
      else absent.push(subscriber);
    }

    const tabs = new Set([...ids].map((id) => ties.nodes.get(id)?.z));
    const flow = this.plan.flow.filter(
      ({ id, type, z }) => ids.has(id) || (type === 'tab' && tabs.has(id)) || (type === 'group' && tabs.has(z)),
    );
    return flow.length > LARGEST_SHARE * ties.nodes.size ? undefined : new Slice(flow, groups, ids, ties, absent);
  }

  /** Nothing, if the edit itself may join groups that were apart. */
  private groupsOf(edited: FlowNode[], mutated: FlowNode[], mutant: Mutant): Set<string> | undefined {
    const { ties } = this;
    const rewires = (mutant.change as Edit[]).every(({ path }) => path[0] === 'wires');
    const listens = edited.some(({ type }) => type === 'mqtt in' || OVERHEARERS.has(type));
    if (ties.asOne || (listens && !rewires) || mutated.some((node) => ties.joinsGroups(node))) return undefined;
    const own = edited.flatMap((node) => [node.id, ...ties.targetsOf(node)]).map(ties.groupOf);
    return new Set([...own, ...this.fixedGroups].sort());
  }

  private sleeps(node: FlowNode): boolean {
    return this.ties.isPassive(node) || (QUIET.has(node.type) && !this.ties.hearsStatus);
  }

  /** The nodes that a mutant is likeliest to wake, which spares it a second run. */
  private downstreamOf(edited: FlowNode[]): Set<string> {
    const ids = new Set(edited.map(({ id }) => id));
    for (const id of ids) for (const target of this.ties.targetsOf(this.ties.nodes.get(id) as FlowNode)) ids.add(target);
    return ids;
  }
}

function subscriberOf(node: FlowNode): Subscriber {
  const filter = String(node.topic).replace(/^\$share\/[^/]+\//, '');
  return { node, filter, levels: /\$[{(]/.test(filter) ? ['#'] : filter.split('/') };
}

/** Whether some topic may match both. */
function overlap({ levels: one }: Subscriber, { levels: other }: Subscriber): boolean {
  for (let at = 0; at < Math.max(one.length, other.length); at += 1) {
    if (one[at] === '#' || other[at] === '#') return true;
    if (one[at] !== other[at] && one[at] !== '+' && other[at] !== '+') return false;
  }
  return true;
}
