// How nodes meet with no wire between them: on the broker, in Home Assistant, in files, at their own servers.
import { isOwnHost } from '../../mocks/core/links';
import { homeAssistant } from '../../mocks/families/home-assistant/kinds';
import { selects } from '../../mocks/families/home-assistant/settings';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { selectorsOf } from '../../node-types/home-assistant/entities';
import { filterOf, overlap } from '../subscribers';

export interface Signal {
  medium: string;
  /** Two meet if one key starts with the other, so a whole name ends in a dot. */
  key: string;
  /** For a listener that goes by another rule: whether it takes a sender's key. */
  takes?(key: string): boolean;
}

export interface Signals {
  /** What makes those that hear it send a message. */
  says: Signal[];
  hears: Signal[];
  /** What stays, for those that read it later. */
  writes: Signal[];
  reads: Signal[];
}

export const meets = (given: Signal, taken: Signal): boolean =>
  taken.takes?.(given.key) ?? (given.key.startsWith(taken.key) || taken.key.startsWith(given.key));

const ENTITY = /\b[a-z_]+\.[a-z\d_]+\b/g;
const TOPIC_IN_CODE = /\btopic["']?\s*[:=]\s*(["'`])([^"'`$\n]+)\1\s*[,;})\n]/g;
const HOME_LISTENERS = /^(server-state-changed|trigger-state|poll-state|ha-wait-until|ha-time|ha-zone)$/;

const whole = (medium: string, name: unknown): Signal => ({ medium, key: `${String(name)}.` });
/** A name that comes in a message may be any. */
const named = (medium: string, name: string): Signal =>
  name === '' || /\$[{(]|\{\{/.test(name) ? { medium, key: '' } : whole(medium, name);

export const isHomeNode = ({ type }: FlowNode): boolean => Object.hasOwn(homeAssistant.kinds, type);

export const entitiesIn = (text: string): Signal[] =>
  [...new Set(text.match(ENTITY))].map((id) => whole('entity', id));

/** The topics that a node gives its messages, for an `mqtt out` node that has none of its own. */
export function topicsSetBy(node: FlowNode): Signal[] {
  const topics = [
    ...(/^mqtt|^switch$|^trigger$/.test(node.type) ? [] : [textIn(node.topic)]),
    ...objectsIn(node.rules).map(({ p, to, tot }) => (p === 'topic' && tot === 'str' ? textIn(to) : '')),
    ...[...textIn(node.func).matchAll(TOPIC_IN_CODE)].map((match) => match[2] ?? ''),
  ];
  return topics.filter(Boolean).map((key) => ({ medium: 'mqtt', key }));
}

export function signalsOf(node: FlowNode): Partial<Signals> {
  if (isHomeNode(node)) return homeSignals(node);
  const { type } = node;
  const filter = filterOf(node);
  const port = [whole(type.slice(0, 3), node.port)];
  const file = [named('file', (node.filenameType ?? 'str') === 'str' ? textIn(node.filename) : '')];
  const variable = [named('s7', type === 's7 in' && node.mode !== 'single' ? '' : textIn(node.variable))];
  switch (type) {
    case 'mqtt in':
      return filter === '#' && node.topic !== '#'
        ? {}
        : { hears: [{ medium: 'mqtt', key: filter, takes: (topic) => overlap(filter, topic) }] };
    case 'mqtt out':
      return filter === '#' ? {} : { says: [{ medium: 'mqtt', key: filter }] };
    case 'file':
      return { writes: file };
    case 'file in':
      return { reads: file };
    case 'http in':
      return { hears: [{ medium: 'http', key: textIn(node.url).replace(/^\/|[:*].*/g, '') }] };
    case 'http request': {
      const [, host, path = ''] = /^(?:\w+:\/\/)?([^/:]+)[^/]*\/?([^?{]*)/.exec(textIn(node.url)) ?? [];
      return host && isOwnHost(host) ? { says: [{ medium: 'http', key: path }] } : {};
    }
    case 'tcp in':
    case 'udp in':
      return { hears: port };
    case 'tcp out':
    case 'tcp request':
    case 'udp out':
      return isOwnHost(type === 'tcp request' ? node.server : (node.host ?? node.addr)) ? { says: port } : {};
    case 's7 out':
      return { says: variable };
    case 's7 in':
      return { hears: variable };
  }
  const family = /^(modbus|zigbee2mqtt)-(?:(.*write|out)|.*get(ter)?|read|in)$/.exec(type);
  return family ? { [family[2] ? 'writes' : 'reads']: [{ medium: family[1], key: '' }] } : {};
}

function homeSignals(node: FlowNode): Partial<Signals> {
  const entities = entitiesIn(JSON.stringify({ ...node, name: undefined, action: undefined }));
  if (node.type === 'api-call-service') return { says: entities, writes: entities };
  if (node.type === 'ha-fire-event') return { says: [whole('event', node.event)] };
  if (node.type === 'server-events')
    return { hears: [whole('event', node.eventType ?? node.event_type)], reads: entities };
  if (!HOME_LISTENERS.test(node.type)) return { reads: entities };
  const listener: Signal = {
    medium: 'entity',
    key: JSON.stringify(selectorsOf(node)),
    takes(key) {
      try {
        return selects(node, key.slice(0, -1));
      } catch {
        // The run reports a faulty pattern.
        return false;
      }
    },
  };
  // It waits only for a message that it got.
  if (node.type === 'ha-wait-until') return { reads: [listener, ...entities] };
  return { hears: [listener], reads: entities };
}
