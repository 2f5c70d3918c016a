// What a run shows to the specification and to devices.
import type { Node } from 'node-red';
import type { ScenarioLine, TraceEvent } from '../../../base/events/event';
import { toTagged } from '../../../base/events/tagged';
import { isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import type { EventDetails, RunObserver } from '../../../kernel/subject';
import type { EventNames } from '../../../spec/session';
import type { Entity } from '../mocks/families/home-assistant/server/home';
import { callForms, listenersTo, stateEvent } from '../mocks/families/home-assistant/rule-events';
import type { FlowPlan } from '../plan';
import { eventNamesOf, liveNamesOf } from '../plan/event-names';
import { ProbeChoice } from '../plan/probe-choice';
import { fileId, type LiveNode } from '../runtime/internals';
import type { LineWatcher } from '../runtime/node-pack';

/** A message, and the places at which a device may be listening for it. */
export interface Heard {
  message: JsonObject;
  node?: string;
  /** Tells the instances of a node in a subflow apart. */
  instanceId?: string;
  /** Only if it went through the broker. */
  topic?: string;
  entity?: string;
  /** A device's state, as `heater.on`. */
  device?: string;
}

const SENDS_TEXT = /^(mqtt-broker|(mqtt|tcp|udp|websocket) out|http (in|response))$/;

export class Observations {
  readonly probes: ProbeChoice;
  private told?: Pick<EventNames, 'probes'>;

  private readonly watchers = new Set<LineWatcher>();

  constructor(
    private readonly plan: FlowPlan,
    readonly observer: RunObserver,
    private readonly tellDevices: (heard: Heard) => void,
  ) {
    this.probes = new ProbeChoice(plan.monitor);
  }

  input({ time, channel, data }: ScenarioLine): void {
    if (this.isHeard) {
      const [node] = channel === undefined || this.watchers.size === 0 ? [] : this.plan.candidates(channel);
      const tab = this.plan.flow.find(({ type, id }) => type === 'tab' && id === node?.z);
      this.line(toTagged({ time, channel, data }), time, {}, tab?.id);
    }
    if (channel === undefined && isJsonObject(data))
      this.tellDevices({ message: data, topic: String(data.topic) });
  }

  output(event: TraceEvent, node: Node): void {
    const message = isJsonObject(event.data) ? event.data : { payload: event.data };
    const topic = /^mqtt( out|-broker)/.test(node.type) ? String(message.topic) : undefined;
    this.tellDevices({ message, node: fileId(node), instanceId: node.id, topic });
    if (!this.isHeard) return;
    const isCall = this.plan.channels.candidates(event.channel)[0]?.type === 'api-call-service';
    const details = { also: isCall ? callForms(event) : [], isText: SENDS_TEXT.test(node.type) };
    this.line({ ...event }, event.time, details, (node as LiveNode)._path?.split('/')[0]);
  }

  /** The nodes that listen are the original's, so that no mutant can hide a state from a rule. */
  state(entity: Entity, given: unknown, time: number, isChange: boolean): void {
    const message = toTagged({ payload: entity.state, attributes: entity.attributes }) as JsonObject;
    this.tellDevices({ message, entity: entity.entity_id });
    if (!this.isHeard) return;
    this.line(stateEvent(entity, given, time), time, {
      origin: 'state',
      isStanding: !isChange,
      heardBy: listenersTo(entity.entity_id, this.plan.flow).map(({ id }) => this.plan.channels.of(id)),
    });
  }

  /** Each field is an event of its own, as `room.temperature`, which only a rule that names it sees. */
  deviceState(names: string[], state: JsonObject, changed: string[], time: number): void {
    const observer = this.listener();
    if (!observer) return;
    for (const [field, payload] of Object.entries(state)) {
      const [event = null, ...others] = names.map((name) => ({
        time,
        channel: `${name}.${field}`,
        data: { payload },
      }));
      const also = others.map((other) => ({ event: other }));
      observer.observe(event, time, {
        isOptional: true,
        isStanding: time === 0 || !changed.includes(field),
        also,
      });
    }
  }

  probe(event: Json, monitorId: string | undefined, time: number): void {
    if (this.probes.includes(monitorId)) this.listener()?.observe(event, time, { origin: 'probe' });
  }

  watch(watcher: LineWatcher): () => void {
    this.watchers.add(watcher);
    return () => void this.watchers.delete(watcher);
  }

  private get isHeard(): boolean {
    return this.observer.hasSpecification || this.watchers.size > 0;
  }

  private line(event: Json, time: number, details: EventDetails, tab?: string): void {
    this.listener()?.observe(event, time, details);
    for (const watcher of this.watchers) {
      const { aliases, names } = liveNamesOf(this.plan);
      watcher(aliases.observationOf(event, details), names, tab);
    }
  }

  /** The observer, if it has a specification, and told of the probes that have started. */
  listener(): RunObserver | undefined {
    if (!this.observer.hasSpecification) return undefined;
    const probes = this.probes.choiceHolds ? 'chosen' : this.probes.hasProbes ? 'running' : undefined;
    if (!this.told || this.told.probes !== probes)
      this.observer.know?.({ ...eventNamesOf(this.plan), probes });
    this.told = { probes };
    return this.observer;
  }
}
