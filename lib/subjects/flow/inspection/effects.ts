// What an event of the trace does to the world: how much it matters, what it acts on, and what it says.
import { objectIn, type Json } from '../../../base/input/json';
import type { Effect } from '../../../kernel/subject/evidence';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { FlowPlan } from '../plan';

/** By type. The first that fits counts, and any other node commands. */
const ROLES: [RegExp, Effect['role']][] = [
  [/^debug$/, 'debug'],
  [/^http (in|response)$/, 'reply'],
  [/toast|notif|audio|telegram|mail|push(over|bullet)|slack|twilio|discord|whatsapp|ntfy|tts/i, 'message'],
  [/^ui[_-]|^ha-(sensor|binary-sensor|entity|update-config)$|worldmap/, 'display'],
  [
    /^file in$|^modbus-.*(read|getter)|^api-(get|render|current)|^ha-get|^(influxdb|mongodb) in$|-get$/,
    'query',
  ],
  [/^file$|influx|sql|postgres|mongo|redis|sheet|log/i, 'record'],
];
const TELLING_DOMAIN = /^(notify|tts|persistent_notification|telegram_bot|logbook|system_log)$/;
/** These ask as often as they command. One whose answer the flow goes on with is taken to ask. */
const TWO_WAY = /^(http request|exec|tcp request|serial request|ha-api|OpcUa-Client)$/;

function roleOf(node: FlowNode, data: Json, plan: FlowPlan): Effect['role'] {
  const { domain, method } = objectIn(data);
  if (TELLING_DOMAIN.test(textIn(domain))) return 'message';
  const listed = ROLES.find(([types]) => types.test(node.type))?.[1];
  if (listed) return listed;
  if (/^(POST|PUT|PATCH|DELETE)$/i.test(textIn(method))) return 'command';
  const mayAsk = TWO_WAY.test(node.type) || plan.undecidedTypes.includes(node.type);
  const feeds = plan.inOrder(node.wires?.flat() ?? []).some(({ type }) => type !== 'debug');
  return mayAsk && feeds ? 'query' : 'command';
}

export function describeEffect(
  node: FlowNode,
  data: Json,
  plan: FlowPlan,
): Pick<Effect, 'role' | 'target' | 'value'> {
  const role = roleOf(node, data, plan);
  const fields = objectIn(data);
  const { topic, payload = null, service, pin, url } = fields;
  if (node.type.startsWith('mqtt')) return { role, target: textIn(topic), value: payload };
  if (typeof service === 'string') {
    const { entity_id, ...settings } = objectIn(fields.data);
    const targets = [entity_id ?? [], ...Object.values(objectIn(fields.target))].flat().map(textIn);
    const value = Object.keys(settings).length > 0 ? { service, ...settings } : service;
    return { role, target: targets.join(', ') || `${textIn(fields.domain)}.${service}`, value };
  }
  if (pin !== undefined) return { role, target: `pin ${textIn(pin)}`, value: fields.refused ?? payload };
  if (typeof url === 'string' && role !== 'reply') {
    const [, host = '', rest = ''] = /^(?:\w+:\/\/)?(?:[^/@]*@)?([^/]*)(.*)$/s.exec(url) ?? [];
    return { role, target: host, value: payload === null ? rest : { url: rest, payload } };
  }
  const isPlain = 'payload' in fields && /^(display|debug|message)$/.test(role);
  const value = isPlain || Object.keys(fields).join() === 'payload' ? payload : data;
  return { role, target: plan.placeOf(node.id), value };
}
