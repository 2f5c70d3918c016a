// The nodes that start messages from Home Assistant's events, and those for the flow's own entities.
import { isJsonObject, listIn, objectIn, type Json, type JsonObject } from '../../../../base/input/json';
import type { HintContext, WayIn } from '../../analysis/inputs/context';
import { readEntity } from '../../analysis/inputs/entity';
import { sampleDate } from '../../analysis/inputs/samples';
import { CERTAINTY } from '../../analysis/inputs/shape';
import { constant, memberOf, object, type Value } from '../../analysis/inputs/values';
import { attempt } from '../../analysis/terms/term';
import { entityIdOf } from '../../model/entity-ids';
import { numberIn, objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { mayFail } from '../../settings/inputs';
import { millisecondsIn, readValue } from '../../settings/typed-values';
import type { NodeType } from '../node-type';
import { changesOf, dataOf, entitiesOf, matching, withOutputs, type OutputData } from './reading';

const TIME_OF_DAY = { text: '07:30:00', minutes: 450 };
const CALENDAR_SECONDS = { start_time: 1200, end_time: 2400 };
const ZONE = { latitude: 48.2, longitude: 16.4, radius: 100 };

/** `fixed` is what the event must hold for the node to take it. */
function signal(
  node: FlowNode,
  event: string,
  fixed: JsonObject,
  outputs: (data: Value) => OutputData,
): WayIn {
  return {
    form: {
      id: `signal ${event} ${JSON.stringify(fixed)}`,
      kind: 'signal',
      label: event,
      at: ['data'],
      usual: {},
      line: (data) => ({ event, data: { ...objectIn(data), ...fixed } }),
      slots: [{ path: ['data'] }],
    },
    send: (data, context) => context.send(0, withOutputs(node, outputs(data), object([]), context)),
  };
}

export function eventWays(node: FlowNode, context: HintContext): WayIn[] {
  const type = textIn(node.eventType).trim();
  const outputs = (name: string, event: Value): OutputData => ({
    eventData: object(
      Object.entries({ event_type: constant(name), entity_id: memberOf(event, 'entity_id'), event }),
    ),
  });
  const filter = objectIn(attempt(() => JSON.parse(textIn(node.eventData)) as Json, {}));
  const anyEntity = { text: textIn(filter.entity_id), kind: 'substring' };
  const hearsStates = type === '' || type === 'state_changed';
  const ids = hearsStates ? matching(anyEntity, context) : [];
  const changes = changesOf(hearsStates && ids.length === 0 ? ['sensor.example'] : ids, (entity, inner) =>
    inner.send(
      0,
      withOutputs(node, outputs('state_changed', dataOf(entity).eventData ?? []), object([]), inner),
    ),
  );
  // The package itself tells of its connection.
  if (type === 'state_changed' || type === 'home_assistant_client') return changes;
  const name = type || 'example_event';
  return [...changes, signal(node, name, filter, (data) => outputs(name, data))];
}

/** A place is told by its coordinates, so a line gives the zone and the person together. */
export function zoneWays(node: FlowNode, context: HintContext): WayIn[] {
  const zone = textIn(listIn(node.zones)[0]);
  return entitiesOf(node, [], context).map((id): WayIn => {
    const at = (offset: number): JsonObject => ({
      ...ZONE,
      radius: 0,
      latitude: ZONE.latitude + offset,
      gps_accuracy: 0,
    });
    const line = (offset: number): Json => ({
      states: {
        [zone]: { state: 0, attributes: ZONE },
        [id]: { state: offset ? 'not_home' : zone.replace('zone.', ''), attributes: at(offset) },
      },
    });
    const [before, after] = node.event === 'leave' ? [0, 1] : [1, 0];
    const attributes = memberOf(readEntity(id, context), 'attributes');
    for (const [name, value] of Object.entries(at(before)))
      context.findings.expect(context.findings.member(attributes, name), value, CERTAINTY.compared);
    return {
      form: {
        id: `zone ${id} ${zone} ${after}`,
        kind: 'signal',
        label: `${id} and ${zone}`,
        line: () => line(after),
        others: [line(before)],
        slots: [],
      },
      send: (_, inner) => inner.send(0, object([['topic', constant(id)]])),
    };
  });
}

export function readTime(node: FlowNode, context: HintContext): void {
  const { findings } = context;
  for (const id of entitiesOf(node, [], context)) {
    const entity = readEntity(id, context);
    const time = findings.member(entity, ...(textIn(node.property) || 'state').split('.'));
    findings.expect(time, TIME_OF_DAY.text, CERTAINTY.compared);
    const offset = (numberIn(node.offset) ?? 0) * millisecondsIn(1, node.offsetUnits);
    findings.moment({
      minuteOfDay: (((TIME_OF_DAY.minutes + Math.floor(offset / 60_000)) % 1440) + 1440) % 1440,
    });
    context.send(0, withOutputs(node, dataOf(entity), object([]), context));
  }
}

function readCalendar(node: FlowNode, context: HintContext): void {
  const { findings } = context;
  const attributes = memberOf(readEntity(textIn(node.entityId), context), 'attributes');
  const summary = findings.member(attributes, 'message');
  findings.expect(
    summary,
    textIn(node.filter) || 'example',
    node.filter ? CERTAINTY.compared : CERTAINTY.typed,
  );
  for (const [name, seconds] of Object.entries(CALENDAR_SECONDS)) {
    findings.expect(findings.member(attributes, name), sampleDate(seconds), CERTAINTY.compared);
    findings.duration(seconds * 1000);
  }
  const calendarItem = object(Object.entries({ summary, description: memberOf(attributes, 'description') }));
  context.send(0, withOutputs(node, { calendarItem }, object([]), context));
}

function ownEntity(context: HintContext): string {
  const { id, entityType, haConfig } = context.linked('entityConfig');
  return entityIdOf(entityType, objectsIn(haConfig).find(({ property }) => property === 'name')?.value, id);
}

function sendOwn(node: FlowNode, entity: Value, msg: Value, context: HintContext): void {
  const data = dataOf(entity);
  const sent = withOutputs(node, { ...data, value: data.entityState ?? [] }, msg, context);
  node.wires?.forEach((_, port) => context.send(port, sent));
}

/** These hear of a change that a person makes in Home Assistant. */
const OWN_ENTITIES: NodeType = {
  names: ['ha-button', 'ha-switch', 'ha-number', 'ha-select', 'ha-text', 'ha-time-entity'],
  source: {
    ways(node, context) {
      const { id, haConfig } = context.linked('entityConfig');
      const listens =
        node.type === 'ha-switch' ? node.outputOnStateChange : (node.mode ?? 'listen') === 'listen';
      const options = objectsIn(haConfig).find(({ property }) => property === 'options')?.value;
      return changesOf(id && listens ? [ownEntity(context)] : [], (entity, inner) => {
        inner.findings.compare('=', memberOf(entity, 'state'), listIn(options).flatMap(constant));
        sendOwn(node, entity, object([]), inner);
      });
    },
  },
  read(node, msg, context) {
    if (node.mode === 'set') readValue(node.value, node.valueType, msg, context);
    const reads = context.linked('entityConfig').id && (node.type === 'ha-switch' || node.mode === 'get');
    const entity = reads ? readEntity(ownEntity(context), context) : [];
    if (node.type === 'ha-switch') context.findings.compare('=', memberOf(entity, 'state'), constant('on'));
    sendOwn(node, entity, msg, context);
  },
};

export const SIGNALS: NodeType[] = [
  OWN_ENTITIES,
  { names: ['ha-events-calendar'], source: { ways: () => [] }, readAtStart: readCalendar },
  {
    names: ['ha-tag'],
    source: {
      ways: (node) =>
        listIn(node.tags).map((tag) => {
          const fixed = {
            tag_id: tag === '__ALL_TAGS__' ? 'example' : tag,
            device_id: listIn(node.devices)[0] ?? 'phone',
          };
          return signal(node, 'tag_scanned', fixed, (eventData) => ({ eventData }));
        }),
    },
  },
  {
    names: ['ha-webhook'],
    source: {
      ways: (node) => [
        signal(node, 'webhook', { webhook_id: textIn(node.webhookId) }, (data) => ({
          data: memberOf(data, 'payload'),
          headers: memberOf(data, 'headers'),
          params: memberOf(data, 'params'),
        })),
      ],
    },
  },
  {
    names: ['ha-sentence'],
    source: {
      ways: (node) =>
        listIn(node.mode === 'response' ? [] : node.sentences).map((sentence) =>
          signal(node, 'sentence', { sentence }, (data) => ({
            triggerId: constant(sentence),
            results: memberOf(data, 'result'),
          })),
        ),
    },
  },
  {
    names: ['ha-device'],
    source: {
      ways(node) {
        if (node.deviceType !== 'trigger' || !isJsonObject(node.event)) return [];
        const fixed = Object.entries(node.event).filter(([key]) => /^(device_id|type|subtype)$/.test(key));
        return [signal(node, 'device_trigger', Object.fromEntries(fixed), (eventData) => ({ eventData }))];
      },
    },
    read(node, msg, context) {
      if (node.deviceType !== 'trigger') mayFail(node, context);
      context.send(0, withOutputs(node, {}, msg, context));
    },
  },
];
