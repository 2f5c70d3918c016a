import type { ScenarioLine } from '../../../base/events/event';
import { topicMatches } from '../../../base/mqtt/topic';
import { isJsonObject } from '../../../base/input/json';
import { isWiredNode } from '../model/complete-flow';
import type { FlowNode } from '../model/flow-node';
import type { Ties } from './parts';
import type { Subscribers } from './subscribers';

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
    private readonly subscribers: Subscribers,
    private readonly mutatedFilters: string[],
  ) {}

  /** Whether the node is of a group that does not run, so that it matters neither what it gets nor what it gives. */
  isForeign(node: FlowNode): boolean {
    if (!this.groups || !isWiredNode(node)) return false;
    return node.type === 'mqtt in' ? !this.ids.has(node.id) : !this.groups.has(this.ties.groupOf(node.id));
  }

  /** Whether a scenario's line publishes what only the other groups hear. */
  ignores({ channel, data }: ScenarioLine): boolean {
    if (!this.groups || this.subscribers.unknown.length > 0 || channel !== undefined) return false;
    if (!isJsonObject(data) || typeof data.topic !== 'string') return false;
    const { topic } = data;
    if (this.subscribers.hearing(topic).some((id) => this.ids.has(id))) return false;
    return !this.mutatedFilters.some((filter) => topicMatches(filter, topic));
  }

  sendsTo(id: string): void {
    const node = this.ids.has(id) ? undefined : this.ties.nodes.get(id);
    if (node && !this.isForeign(node)) this.strayed = true;
  }

  published(topic: string): void {
    this.strayed ||= this.subscribers.hearing(topic).some((id) => !this.ids.has(id));
  }
}
