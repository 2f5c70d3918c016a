// Tells the scenarios of a whole flow's suite that are not about the one tab under test.
import type { RunSettings, Scenario, ScenarioLine } from '../../../base/events/event';
import { readScenario } from '../../../base/events/scenario';
import { fieldOf, objectIn } from '../../../base/input/json';
import { topicMatches } from '../../../base/mqtt/topic';
import { listenersTo } from '../mocks/families/home-assistant/rule-events';
import { isWiredNode } from '../model/complete-flow';
import type { FlowNode } from '../model/flow-node';
import type { FlowPlan } from '../plan';
import { Focuses } from './focus';
import { filterOf } from './subscribers';

export class OtherTabs {
  private readonly ids: Set<string>;
  private focuses?: Focuses;

  constructor(
    tab: FlowPlan,
    private readonly whole: FlowPlan,
  ) {
    const tested = new Set(tab.flow.map(({ id }) => id));
    this.ids = new Set(
      whole.flow.flatMap((node) => (isWiredNode(node) && !tested.has(node.id) ? node.id : [])),
    );
  }

  /** `approvedWith`: the ids of nodes that ran when its trace was approved. */
  own(scenario: Scenario, { focus, timezone }: RunSettings, approvedWith: string[]): boolean {
    const isOther = ({ id }: FlowNode): boolean => this.ids.has(id);
    if (!focus) {
      let isAny = false;
      let hasSteps = false;
      for (const line of readScenario(scenario, timezone)) {
        hasSteps ||= line.step !== undefined;
        const nodes = this.fedBy(line, hasSteps || line.time > 0);
        if (!nodes.every(isOther)) return false;
        isAny ||= nodes.length > 0;
      }
      return isAny;
    }
    const entries = focus.map((channel) => this.whole.candidates(channel));
    // The run says what is wrong with such a name.
    if (entries.some((nodes) => nodes.length === 0)) return false;
    if (entries.some((nodes) => nodes.every(isOther))) return true;
    if (!approvedWith.some((id) => this.ids.has(id))) return false;
    const { graph } = (this.focuses ??= new Focuses(this.whole));
    const running = entries.flat().filter(({ id }) => graph.holding(id).length > 0);
    return this.focuses.partFor(running).part.flow.some(isOther);
  }

  /** The nodes that a line makes send or receive a message. */
  private fedBy({ channel, data, control }: ScenarioLine, hasStarted: boolean): FlowNode[] {
    const { whole } = this;
    if (channel !== undefined)
      return control === undefined || fieldOf(control, 'send') ? whole.candidates(channel) : [];
    const topic = fieldOf(data, 'topic');
    if (typeof topic === 'string')
      return whole.ofType('mqtt in').filter((node) => topicMatches(filterOf(node), topic));
    if (fieldOf(control, 'event')) return whole.ofType('server-events');
    const entities = hasStarted ? Object.keys(objectIn(fieldOf(control, 'states'))) : [];
    return entities.flatMap((entity) => listenersTo(entity, whole.flow));
  }
}
