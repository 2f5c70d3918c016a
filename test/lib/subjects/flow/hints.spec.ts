import assert from 'node:assert/strict';
import { openPool } from '../../../../app/subjects';
import { flowOf, fn, node, subjectOf } from '../../../support/flows';
import { greenhouse } from '../../../support/greenhouse';

const source = (id, ...targets) => node(id, 'some device', {}, targets);
const grouped = (member) => ({ ...member, g: 'limits' });
const others = [
  source('window', 'average'),
  grouped(
    fn(
      'average',
      `const LIMIT = env.get('LIMIT');
const recent = context.get('recent') ?? [];
recent.push(Number(msg.payload.watts));
context.set('recent', recent.slice(-7));
const isHigh = (value) => value > LIMIT + 50;
if (recent.some(isHigh) && msg.payload.phase.startsWith('L')) setTimeout(() => node.send(msg), 2 * 750);`,
    ),
  ),
  {
    id: 'limits',
    type: 'group',
    z: 'tab',
    nodes: ['average'],
    env: [{ name: 'LIMIT', type: 'num', value: '3000' }],
  },
  node('line', 'tcp in', { server: 'server', datatype: 'utf8' }, ['parse']),
  node('parse', 'json', {}, ['lift']),
  node('lift', 'change', { rules: [{ t: 'move', p: 'payload.tank', pt: 'msg', to: 'tank', tot: 'msg' }] }, [
    'to',
  ]),
  node('to', 'link out', { links: ['from'] }),
  node('from', 'link in', { links: ['to'] }, ['level']),
  node('level', 'switch', {
    property: 'tank.level',
    rules: [{ t: 'btwn', v: '11', vt: 'num', v2: '89', v2t: 'num' }],
  }),
  node('plugs', 'mqtt in', { topic: 'plug/#', broker: 'broker' }, ['by name']),
  fn(
    'by name',
    `const [, name] = msg.topic.split('/');
switch (name) {
  case 'kettle': return { payload: msg.payload.amps > 13 };
  case 'lamp': return msg.payload === 'dim' ? msg : null;
}`,
  ),
  node('button', 'inject', { payload: '5', payloadType: 'num', repeat: '45' }, ['slow']),
  node('slow', 'delay', { pauseType: 'rate', rate: '4', nbRateUnits: '1', rateUnits: 'minute' }, ['gather']),
  node('gather', 'join', { mode: 'custom', build: 'array', count: '12', timeout: '8' }, ['loop']),
  fn('loop', 'const again = (n) => again(n + 1); again(0); return msg;', ['loop']),
];

describe("a flow's hints", () => {
  let hints;
  before(async () => {
    const pool = openPool({ subject: subjectOf(flowOf(greenhouse.slice(1), others)), concurrency: 1 });
    hints = await pool.ask('hints').finally(() => pool.close());
  });
  const inputOf = (name) =>
    hints.inputs.findIndex(({ channel, example }) => (channel ?? example.topic) === name);
  const payloadOf = (name) => hints.inputs[inputOf(name)].example.payload;
  const assertCondition = (name, text) => {
    const texts = hints.conditions
      .filter(({ input }) => input === inputOf(name))
      .map(({ terms }) =>
        terms.map(({ path, operator, value }) => `${path.join('.')} ${operator} ${value}`).join(', '),
      );
    assert.ok(texts.includes(text), `${text} is not among: ${texts.join('; ')}`);
  };

  it('gives each topic that the flow tells apart a payload of its own', () => {
    assert.deepEqual(payloadOf('house/climate/state'), { air: { celsius: 27.6 }, soil: [29] });
    assert.deepEqual(payloadOf('house/door/state'), { open: true, battery: 2.3 });
    assert.deepEqual(payloadOf('plug/kettle'), { amps: 14 });
    assert.equal(payloadOf('plug/lamp'), 'dim');
  });

  it('traces a mode in context back to the topic that sets it', () => {
    for (const mode of ['summer', 'away', 'night']) assertCondition('house/mode', `payload = ${mode}`);
  });

  it('solves thresholds for the field, through JSONata, arithmetic, lists and helper functions', () => {
    assertCondition('house/climate/state', 'payload.air.celsius > 27.5');
    assertCondition('house/door/state', 'payload.battery < 2.4');
    assertCondition('window', 'payload.watts > 3050, payload.phase starts L');
  });

  it('follows json nodes, moves and links', () => {
    assert.deepEqual(payloadOf('line'), { tank: { level: 11 } });
    assertCondition('line', 'payload.tank.level >= 11, payload.tank.level <= 89');
  });

  it("offers an inject node's button", () => {
    assert.deepEqual(hints.inputs[inputOf('button')], { channel: 'button', example: {} });
  });

  it('lists timers, counts and constants', () => {
    assert.deepEqual(hints.durations, [1500, 8000, 15_000, 45_000, 90_000, 600_000]);
    assert.deepEqual(hints.counts, [3, 7, 12]);
    for (const constant of ['summer', 'house/door/state', 2400, 89])
      assert.ok(hints.constants.includes(constant));
  });
});
