// The inputs and outputs of live tabs, as the lines that a test of each tab would show to a specification.
import { randomUUID } from 'node:crypto';
import type { NodeAPI } from 'node-red';
import { isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import type { Aliases } from '../../../kernel/judge/aliases';
import type { EventDetails } from '../../../kernel/subject';
import type { EventNames, Observation } from '../../../spec/session';
import { CORE_SOURCES, scenarioData, TRACED_WHEN_COMPLETE, traceData } from '../mocks/core/shapes';
import { callForms, listenersTo, stateEvent, stateIn } from '../mocks/families/home-assistant/rule-events';
import { kindOf } from '../mocks/families/table';
import { visibleMessage } from '../mocks/mock';
import type { FlowNode } from '../model/flow-node';
import { liveNamesOf } from '../plan/event-names';
import type { LiveNode, Message, ReceiveEvent, SendEvent } from '../runtime/internals';
import type { NodePack } from '../runtime/node-pack';
import { MqttArrivals, otherReadings, type Arrival } from './capture/mqtt-arrivals';
import { tracerFor, type Tracer } from './capture/outputs';
import { tracedSnapshot } from './capture/snapshot';
import { isContributed, roleOf } from './roles';
import { LiveTab, type Watched } from './tab';

const REMEMBERED_IDS = 10_000;

export interface LineListener {
  line(tab: string, observation: Observation, names: EventNames, isRetained: boolean): void;
  failed(tab: string, error: unknown): void;
}

interface Tab {
  live: LiveTab;
  aliases: Aliases;
  names: EventNames;
}

interface Edge extends Watched {
  tab: Tab;
  tracer?: Tracer;
  isInput: boolean;
  /** A widget also passes on what it gets. */
  received?: RecentIds;
}

/** The latest ids, and perhaps as many older ones. */
class RecentIds {
  private newer = new Set<unknown>();
  private older = new Set<unknown>();

  add(id: unknown): void {
    if (this.newer.size >= REMEMBERED_IDS) [this.older, this.newer] = [this.newer, new Set()];
    this.newer.add(id);
  }

  has(id: unknown): boolean {
    return this.newer.has(id) || this.older.has(id);
  }
}

/** Holds Node-RED's hooks from its creation until `close`. It never changes or delays a message. */
export class TabLines {
  private readonly label = `shakedown-${randomUUID()}`;
  private readonly tabs = new Map<string, Tab>();
  private readonly nodes = new Map<string, Edge>();
  /** What the flow does with a violation is no line to judge. */
  private readonly alerts = new RecentIds();
  private readonly mqtt = new MqttArrivals((arrival) =>
    this.guarded(arrival.tab, () => this.arrived(arrival)),
  );
  /** When each entity's state last came, as several nodes may tell of it. */
  private readonly updates = new Map<string, string>();
  private afterReceive?: () => void;

  constructor(
    private readonly RED: NodeAPI,
    private readonly pack: NodePack,
    private readonly listener: LineListener,
  ) {
    const hooks = RED.hooks as unknown as { add(name: string, hook: (event: never) => void): void };
    hooks.add(`onSend.${this.label}`, (events: SendEvent[]) => this.sending(events));
    hooks.add(`onReceive.${this.label}`, (event: ReceiveEvent) => this.receiving(event));
    hooks.add(`postReceive.${this.label}`, ({ destination }: ReceiveEvent) => {
      if (this.nodes.has(destination.node.id)) this.afterReceive?.();
      this.afterReceive = undefined;
    });
    hooks.add(`onComplete.${this.label}`, ({ msg, node }: { msg: Message; node: { id: string } }) => {
      const edge = this.nodes.get(node.id);
      if (edge && TRACED_WHEN_COMPLETE.includes(edge.config.type) && !this.alerts.has(msg._msgid))
        this.guarded(edge.tab.live.id, () => this.output(edge, traceData(edge.config, msg)));
    });
  }

  /** Call it after each deploy. */
  watch(ids: Iterable<string>): void {
    this.mqtt.flush();
    this.tabs.clear();
    this.nodes.clear();
    for (const id of ids) this.guarded(id, () => this.add(new LiveTab(this.RED, id, this.pack)));
  }

  close(): void {
    this.mqtt.flush();
    this.RED.hooks.remove(`*.${this.label}`);
  }

  private add(live: LiveTab): void {
    const tab = { live, ...liveNamesOf(live.plan) };
    this.tabs.set(live.id, tab);
    for (const [id, node] of live.nodes) {
      const { type, repeat, crontab, once } = node.config;
      const isWidget = roleOf(node.config) === 'widget';
      // An inject node's timer needs no line in a scenario, and a link's message has had its line on arrival.
      const isOwn =
        type === 'link in' || type === 'status' || (type === 'inject' && (repeat || crontab || once));
      const isInput = isWidget || (live.plan.isSource(node.config) && !isOwn) || type === 'mqtt in';
      const received = isWidget ? new RecentIds() : undefined;
      const tracer = onlyComputes(node.config, this.pack) ? undefined : tracerFor(live, node);
      this.nodes.set(id, { ...node, tab, isInput, received, tracer });
    }
  }

  /** There is one event for each wire and message. */
  private sending(events: SendEvent[]): void {
    const [first] = events;
    if (!first) return;
    const { node } = first.source;
    if (node.type === 'shakedown-probe')
      for (const { source, msg } of events) if (source.port === 1) this.alerts.add(msg._msgid);
    const sender = this.nodes.get(node.id);
    if (sender && !sender.isInput) return;
    const firstWires = new Map<number, string>();
    for (const { msg, source, destination } of events) {
      if (!firstWires.has(source.port)) firstWires.set(source.port, destination.id);
      if (sender && firstWires.get(source.port) !== destination.id) continue;
      // A message from a tab that is not watched is an input of the node that it reaches.
      const edge = sender ?? this.nodes.get(destination.id);
      if (edge && !edge.received?.has(msg._msgid) && !this.alerts.has(msg._msgid))
        this.guarded(edge.tab.live.id, () => this.input(edge, msg));
    }
  }

  private receiving({ msg, destination }: ReceiveEvent): void {
    const edge = this.nodes.get(destination.node.id);
    edge?.received?.add(msg._msgid);
    if (!edge?.tracer) return;
    const [tab, isAlert] = [edge.tab.live.id, this.alerts.has(msg._msgid)];
    this.guarded(tab, () => {
      this.afterReceive = edge.tracer?.(msg, (data) =>
        this.guarded(tab, () => this.output(edge, data, isAlert)),
      );
    });
  }

  private input({ tab, config, channel, live }: Edge, msg: Message): void {
    const entity = stateIn(config, msg);
    if (entity) {
      const { entity_id: id, state, last_changed, last_updated = last_changed } = entity.now;
      const updated = `${state} ${last_updated}`;
      if (this.updates.get(id) === updated) return;
      this.updates.set(id, updated);
      const heardBy = listenersTo(id, tab.live.plan.flow).map((node) => tab.live.plan.channels.of(node.id));
      const event = stateEvent(entity.now, entity.now.state, Date.now());
      return this.tell(tab, event, { origin: 'state', isStanding: !entity.isChange, heardBy });
    }
    const shown = CORE_SOURCES.includes(config.type) ? scenarioData(config, msg) : visibleMessage(msg);
    const data = tracedSnapshot(shown) as JsonObject;
    if (config.type === 'mqtt in') this.mqtt.arrived(brokerOf(live), data, channel, tab.live.id);
    else this.tell(tab, { time: Date.now(), channel, data });
  }

  private arrived({ data, channels: [channel = '', ...heardBy], tab: id }: Arrival): void {
    const time = Date.now();
    const lineWith = (payload: Json | undefined): Json => ({
      time,
      channel,
      data: { ...data, payload } as JsonObject,
    });
    const [other] = otherReadings(data.payload);
    // Only an object has fields for a rule to look at.
    const [first, ...rest] = typeof other === 'object' ? [other, data.payload] : [data.payload, other];
    const also = rest.flatMap((payload) => (payload === undefined ? [] : { event: lineWith(payload) }));
    this.tell(this.tabs.get(id) as Tab, lineWith(first), { heardBy, also }, data.retain === true);
  }

  private output({ tab, config, channel, live }: Edge, shown: unknown, isAlert = false): void {
    if (shown === undefined) return;
    const line = { time: Date.now(), channel, data: tracedSnapshot(shown) };
    if (config.type === 'mqtt out' && isJsonObject(line.data)) this.mqtt.published(brokerOf(live), line.data);
    if (!isAlert) this.tell(tab, line, { also: config.type === 'api-call-service' ? callForms(line) : [] });
  }

  private tell(
    { live, aliases, names }: Tab,
    event: Json,
    details: EventDetails = {},
    isRetained = false,
  ): void {
    this.mqtt.flush();
    this.listener.line(live.id, aliases.observationOf(event, details), names, isRetained);
  }

  /** Node-RED drops a message whose hook throws. */
  private guarded(tab: string, task: () => void): void {
    try {
      task();
    } catch (error) {
      this.listener.failed(tab, error);
    }
  }
}

/** An installed node that has no mock, and passes messages on, most likely runs for real in a test. */
function onlyComputes(config: FlowNode, pack: NodePack): boolean {
  if (!isContributed(config, pack)) return false;
  const kind = kindOf(config.type);
  return kind ? kind.direction === 'logic' : (config.wires ?? []).flat().length > 0;
}

const brokerOf = (node: LiveNode): string =>
  String((node as { brokerConn?: { brokerurl?: string } }).brokerConn?.brokerurl);
