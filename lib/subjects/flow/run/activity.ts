import type { ScenarioLine } from '../../../base/events/event';
import { toTagged } from '../../../base/events/tagged';
import { isJsonObject, type JsonObject } from '../../../base/input/json';
import type { Activity } from '../../../kernel/subject';
import { visibleMessage } from '../mocks/mock';
import type { FlowPlan } from '../plan';
import { fileId, type LiveNode, type Message, type SendEvent } from '../runtime/internals';

/** Tells a replay what each node of a run does. */
export class ActivityFeed {
  private readonly sources: Set<string>;

  constructor(
    private readonly plan: FlowPlan,
    private readonly now: () => number,
    private readonly tell: (activity: Activity) => void,
  ) {
    this.sources = new Set(plan.flow.filter((node) => plan.isSource(node)).map(({ id }) => id));
  }

  input({ time, channel, data = {} }: ScenarioLine): void {
    const [node] = channel === undefined ? [] : this.plan.candidates(channel);
    const topic = isJsonObject(data) && typeof data.topic === 'string' ? data.topic : '';
    const place = node ? this.plan.placeOf(node.id) : topic;
    this.tell({ kind: 'input', time, place, elements: node ? [node.id] : [], data });
  }

  deviceState(name: string, nodeId: string | undefined, state: JsonObject): void {
    const elements = nodeId === undefined ? [] : [nodeId];
    this.tell({ kind: 'input', time: this.now(), place: `the device "${name}"`, elements, data: state });
  }

  /** What any other node sends shows where it arrives. */
  sending([first]: SendEvent[]): void {
    if (first && this.sources.has(fileId(first.source.node)))
      this.at('send', first.source.node, visibleMessage(first.msg));
  }

  receiving(node: LiveNode, msg: Message): void {
    this.at('receive', node, visibleMessage(msg));
  }

  at(kind: Activity['kind'], node: LiveNode, data: unknown): void {
    const elements = node._path?.split('/').slice(1) ?? [fileId(node)];
    this.tell({
      kind,
      time: this.now(),
      place: this.plan.placeOf(fileId(node)),
      elements,
      data: toTagged(data),
    });
  }
}
