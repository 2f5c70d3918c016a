// A building's flow of any size, ten nodes to a room, and scenarios for it.
import { describeFlow } from '../../app/subjects';
import type { Scenario } from '../../lib/base/events/event';
import { seededRandom } from '../../lib/base/random/seeded';
import type { FlowNode } from '../../lib/subjects/flow/model/flow-node';
import type { SubjectDescription } from '../../lib/kernel/subject';

export interface Building {
  nodes: number;
  scenarios: number;
  /** In each scenario. */
  events: number;
  /** Every room reads the building's mode from global context, so that none stands alone. */
  shared?: boolean;
}

const NODES_IN_A_ROOM = 10;
const ROOMS_ON_A_TAB = 5;
/** A scenario has the readings of this share of the rooms, as far as its events go round. */
const ACTIVE_SHARE = 0.2;

function room(index: number, shared: boolean): FlowNode[] {
  const id = (name: string): string => `${name} ${index}`;
  const node = (name: string, settings: object, ...wires: string[][]): FlowNode =>
    ({
      ...{ id: id(name), name: id(name), z: `floor ${Math.floor(index / ROOMS_ON_A_TAB)}`, x: 0, y: 0 },
      ...settings,
      wires: wires.map((targets) => targets.map(id)),
    }) as unknown as FlowNode;
  const set = (to: string): object => ({
    type: 'change',
    rules: [{ t: 'set', p: 'payload', pt: 'msg', to, tot: 'str' }],
  });
  const func = [
    `const offset = ${shared ? "global.get('offset')" : 'msg.payload.offset'} ?? 0;`,
    "const mean = 0.5 * (context.get('mean') ?? 21) + 0.5 * msg.payload.celsius;",
    "context.set('mean', mean);",
    'return { payload: mean + offset };',
  ].join('\n');
  const rules = [
    { t: 'lt', v: '20', vt: 'num' },
    { t: 'gt', v: '22', vt: 'num' },
  ];
  const silence = {
    op1type: 'nul',
    op2: 'silent',
    op2type: 'str',
    duration: '5',
    units: 'min',
    extend: true,
  };
  return [
    node('sensor', { type: 'mqtt in', topic: `room/${index}`, datatype: 'auto-detect' }, [
      'smooth',
      'silence',
    ]),
    node('smooth', { type: 'function', func, outputs: 1 }, ['band']),
    node('band', { type: 'switch', property: 'payload', rules, outputs: 2 }, ['on'], ['off']),
    node('on', set('on'), ['changed']),
    node('off', set('off'), ['changed']),
    node('changed', { type: 'rbe', func: 'rbe', property: 'payload' }, ['settle']),
    node('settle', { type: 'delay', pauseType: 'delay', timeout: '2', timeoutUnits: 'seconds' }, ['valve']),
    node('valve', { type: 'mqtt out', topic: `valve/${index}` }),
    node('silence', { type: 'trigger', ...silence }, ['alert']),
    node('alert', { type: 'debug', complete: 'payload' }),
  ];
}

function scenario(index: number, rooms: number, events: number): Scenario {
  const random = seededRandom(index, 'building');
  const active = Math.ceil(rooms * ACTIVE_SHARE);
  const lines = Array.from({ length: events }, (_, at) => {
    const topic = `room/${(index * active + Math.floor(random() * active)) % rooms}`;
    return { time: at * 10_000, data: { topic, payload: { celsius: 15 + Math.floor(random() * 13) } } };
  });
  return { name: `day ${index + 1}`, text: lines.map((line) => JSON.stringify(line)).join('\n') };
}

export function building({ nodes, scenarios, events, shared = false }: Building): {
  subject: SubjectDescription;
  scenarios: Scenario[];
} {
  const rooms = nodes / NODES_IN_A_ROOM;
  const tabs = Array.from({ length: Math.ceil(rooms / ROOMS_ON_A_TAB) }, (_, at) => ({
    id: `floor ${at}`,
    type: 'tab',
    label: `Floor ${at}`,
  }));
  const flow = [...tabs, ...Array.from({ length: rooms }, (_, index) => room(index, shared)).flat()];
  return {
    subject: describeFlow({ name: 'building.json', text: JSON.stringify(flow) }),
    scenarios: Array.from({ length: scenarios }, (_, index) => scenario(index, rooms, events)),
  };
}
