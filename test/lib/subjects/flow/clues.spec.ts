import assert from 'node:assert/strict';
import { DEFAULT_SETTINGS } from '../../../../lib/base/events/event';
import { seededRandom } from '../../../../lib/base/random/seeded';
import { InputKind } from '../../../../lib/search/inputs/kind';
import { solve } from '../../../../lib/search/inputs/solve';
import { linesOf } from '../../../../lib/search/inputs/text';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

const ASKED = { coverage: 'mutants', clues: true };
const guard = (test, before = '') => ({ type: 'function', func: `${before}\nif (${test}) return msg;` });
const rule = (property, settings, propertyType = 'msg') => ({
  type: 'switch',
  property,
  propertyType,
  rules: [settings],
});
const jsonata = (text) => rule(text, { t: 'true' }, 'jsonata');

/** Nodes in a row, which `{payload: 1}` does not pass. */
const GATES = {
  'a threshold on a nested member': [guard('msg.payload.air.celsius > 31.5')],
  'a mirrored comparison of a variable': [guard('-40 >= level', 'const { level } = msg.payload;')],
  'three conditions at once': [guard("p.a === 'x' && p.b && !(p.c < 700)", 'const p = msg.payload;')],
  'a case label': [
    { type: 'function', func: "switch (msg.topic) { case 'a': break; case 'door/open': return msg }" },
  ],
  'a scaled value': [guard('msg.payload * 10 === 4560')],
  'a shifted value': [guard('msg.payload - 273 === 1000')],
  'another letter case': [guard("msg.payload.toLowerCase().trim() === 'armed'")],
  'a piece of a text': [
    guard("parts[4] === 'ok' && Number(parts[1]) > 500", "const parts = msg.payload.split(';');"),
  ],
  'a count of pieces': [guard("msg.payload.split('|').length === 7")],
  'a field in JSON text': [guard('data.ENERGY.Power > 2000', 'const data = JSON.parse(msg.payload);')],
  'bytes of a buffer': [guard('msg.payload.readInt16BE(4) === -1234')],
  'a bit': [guard('msg.payload & 64')],
  'a type': [guard("typeof msg.payload.name === 'string' && Array.isArray(msg.payload.list)")],
  'a key': [guard("msg.payload.hasOwnProperty('contact') && 'battery' in msg.payload")],
  'a pattern': [guard('/^room-\\d{3}:(on|off)$/.test(msg.payload)')],
  'a pattern of signs': [guard('/[;"]/.test(msg.payload)')],
  'a date that a helper rewrites': [
    guard(
      'timeOf(msg.payload.at) > 0',
      "function timeOf(text) { return new Date(text.replace(/-/g, '/')).getTime(); }",
    ),
  ],
  'a start and an end': [guard("msg.payload.startsWith('GET ') && msg.payload.endsWith('.png')")],
  'a list of choices': [guard("['eco', 'away'].indexOf(msg.payload) !== -1")],
  'a table': [guard('codes[msg.payload] === 7', 'const codes = { stop: 3, go: 7 };')],
  'an item of a list': [guard('msg.payload[11].value.value === 0')],
  'a loop': [
    { type: 'function', func: 'for (const row of msg.payload.rows) if (row.total > 900) return msg;' },
  ],
  'a length': [guard('msg.payload.history.length === 5')],
  'an absence': [guard('msg.payload === undefined')],
  'the hour and the weekday': [
    guard('now.getHours() >= 22 && now.getDay() === 6', 'const now = new Date();'),
  ],
  'a time of day as text': [guard("new Date().toTimeString().slice(0, 5) === '06:45'")],
  'the weekday of a date in the message': [
    guard('new Date(msg.payload.at).getDay() === 3 && msg.payload.at > "2024"'),
  ],
  'two kinds of row': [
    guard(
      "rows.some((row) => row.kind === 'in') && rows.some((row) => row.kind === 'out')",
      'const rows = msg.payload;',
    ),
  ],
  'a counter': [guard('count >= 9', "const count = (context.get('n') || 0) + 1; context.set('n', count);")],
  'time gone by': [
    guard(
      'last && Date.now() - last > 600000',
      "const last = context.get('at'); context.set('at', Date.now());",
    ),
  ],
  'a rise since the last message': [
    guard('msg.payload - last > 300', "const last = context.get('v'); context.set('v', msg.payload);"),
  ],
  'a switch on text': [rule('payload.action', { t: 'eq', v: 'double', vt: 'str' })],
  'a switch on a range': [rule('payload', { t: 'btwn', v: '410', vt: 'num', v2: '420', v2t: 'num' })],
  'a switch on a pattern': [rule('topic', { t: 'regex', v: '^a/[0-9]+/b$', vt: 'str' })],
  'a switch on a key': [rule('payload', { t: 'hask', v: 'lux', vt: 'str' })],
  'a switch on a type': [rule('payload', { t: 'istype', v: 'buffer', vt: 'buffer' })],
  'a switch after a copy': [
    { type: 'change', rules: [{ t: 'set', p: 'payload', pt: 'msg', to: 'payload.state.bri', tot: 'msg' }] },
    rule('payload', { t: 'gt', v: '250', vt: 'num' }),
  ],
  'a json node': [{ type: 'json', action: 'obj' }, guard('msg.payload.tele.rssi < -90')],
  'a split node': [{ type: 'split' }, guard('msg.payload.id === 77')],
  'a template': [
    { type: 'template', field: 'payload', template: 'door {{payload.door}}' },
    rule('payload', { t: 'regex', v: '^door \\d', vt: 'str' }),
  ],
  JSONata: [jsonata('payload.soil.wet < -3 and $lowercase(payload.mode) = "auto"')],
  'a call at the end of a JSONata path': [jsonata('payload.gatt.level.$string() = "9"')],
  'a filter in JSONata': [jsonata('$count(payload[kind = "leak"]) > 0')],
};

const context = () => ({
  random: seededRandom(1),
  settings: DEFAULT_SETTINGS,
  allows: () => true,
  mayReach: () => true,
});

const idOf = (gate, index) => `g${gate}-${index}`;
const FLOW = flowOf(
  Object.values(GATES).flatMap((nodes, gate) => [
    node(`in${gate}`, 'link in', {}, [idOf(gate, 0)]),
    ...nodes.map(({ type, ...settings }, index) =>
      node(idOf(gate, index), type, { outputs: 1, ...settings }, [idOf(gate, index + 1)]),
    ),
    node(idOf(gate, nodes.length), 'debug', { active: true }),
  ]),
  node(
    'ask',
    'api-current-state',
    {
      version: 3,
      entity_id: 'sensor.lux',
      state_type: 'num',
      halt_if: '40',
      halt_if_type: 'num',
      halt_if_compare: 'lt',
      outputs: 2,
      outputProperties: [],
      for: '0',
      forType: 'num',
      forUnits: 'minutes',
    },
    [],
    [],
  ),
  fn(
    'names',
    "msg.filename = `/data/${msg.topic}.txt`; env.get('MAX_' + msg.topic); flow.get('limit_' + msg.topic); flow.get('last_' + msg.topic); flow.set('last_' + msg.topic, 1); msg.payload = { entity_id: `cover.${msg.topic}` }; return msg;",
    ['file', 'state'],
  ),
  node('file', 'file in', { filename: 'filename', filenameType: 'msg', format: 'utf8' }, []),
  node(
    'state',
    'api-current-state',
    { version: 3, entity_id: '', outputs: 1, outputProperties: [], blockInputOverrides: false },
    [],
  ),
  fn('words', 'if (msg.payload.level > 30) return msg;'),
  fn('secret', "if (msg.payload === env.get('API_TOKEN')) return msg;"),
);

describe('the clues of a run', () => {
  const run = runnerFor(FLOW);

  it('give the nearest miss of an outcome, whose goal a run reaches once it has that outcome', async () => {
    const lines = (...levels) =>
      levels.map((level, at) => ({ time: at * 10, channel: 'words', data: { payload: { level } } }));
    const { clues, reached } = await run(lines(3, 28, 12), {}, ASKED);
    const [{ goal, ...clue }] = clues;
    assert.equal(clues.length, 1);
    assert.deepEqual(clue, {
      element: 'words',
      text: '`msg.payload.level > 30` was never true',
      distance: 3,
      time: 10,
      need: { kind: 'comparison', operator: '>', actual: 28, wanted: 30, path: ['payload', 'level'] },
    });
    assert.ok(!reached.includes(goal));
    const both = await run(lines(3, 31), {}, ASKED);
    assert.deepEqual([both.clues, both.reached.includes(goal)], [[], true]);
  });

  it("come from Home Assistant's nodes too, and name the entity", async () => {
    const kind = new InputKind({ kind: 'state', example: {} });
    const scene = { gap: 0, kind, data: { states: { 'sensor.other': 55, 'sensor.lux': 55 } } };
    const script = { steps: [scene, { gap: 0, channel: 'ask', data: {} }], tail: 0 };
    const { clues } = await run(linesOf(script), {}, ASKED);
    assert.deepEqual(
      clues.map(({ text, distance }) => [text, distance]),
      [['`sensor.lux < 40` was never true', 16]],
    );
    const [solved] = solve(script, clues[0], context());
    assert.deepEqual(solved.steps[0].data.states, { 'sensor.other': 55, 'sensor.lux': 39 });
  });

  it('ask for what the flow names only as it runs, but not for a key that it writes', async () => {
    const event = { time: 1, channel: 'names', data: { topic: 'shed' } };
    const all = await run([event], {}, ASKED);
    const clues = all.clues.filter(({ need }) => need.kind === 'input');
    const lines = clues.map(({ need: { input } }) => ({
      time: 0,
      channel: input.channel,
      control: input.example,
    }));
    assert.deepEqual(
      lines.map(({ control }) => control),
      [
        { settings: { env: { MAX_shed: '21' } } },
        { states: { 'cover.shed': 'open' } },
        { files: { '/data/shed.txt': '21' } },
        { context: { flow: { limit_shed: 21 } } },
      ],
    );
    const given = await run([...lines, event], {}, ASKED);
    assert.deepEqual(
      [given.clues.map(({ text }) => text), clues.filter(({ goal }) => !given.reached.includes(goal))],
      [['`flow.last_shed` was never set'], []],
    );
    assert.deepEqual(given.stored, [{ key: 'tab last_shed', element: 'names', value: 1 }]);
    assert.deepEqual(given.clues[0].keys, ['tab last_shed']);
  });

  it('hold no secret', async () => {
    const env = { API_TOKEN: 'q8Zr41xLmP0a77Kd' };
    const { clues } = await run([{ time: 0, channel: 'secret', data: { payload: 'x' } }], { env }, ASKED);
    assert.match(JSON.stringify(clues), /API_TOKEN/);
    assert.doesNotMatch(JSON.stringify(clues), new RegExp(env.API_TOKEN));
  });

  /** Keeps each script that meets a new goal or comes nearer to one, and solves its clues. */
  async function passes(gate, most) {
    const given = context();
    const waiting = [{ steps: [{ gap: 0, channel: idOf(gate, 0), data: { payload: 1 } }], tail: 0 }];
    const nearest = new Map();
    for (let tries = 0; tries < most && waiting.length > 0; tries += 1) {
      const script = waiting.shift();
      const { trace, clues, reached } = await run(linesOf(script), { focus: [`in${gate}`] }, ASKED);
      if (trace.length > 0) return tries > 0;
      const isNew = reached.some((point) => !nearest.has(point) || nearest.get(point) > 0);
      for (const point of reached) nearest.set(point, 0);
      const worthy = clues.filter(({ goal, distance }) => {
        const known = nearest.get(goal) ?? Infinity;
        nearest.set(goal, Math.min(known, distance));
        return distance < known || (isNew && known > 0);
      });
      waiting.unshift(...worthy.flatMap((clue) => solve(script, clue, given)));
    }
    return false;
  }

  Object.keys(GATES).forEach((name, gate) => {
    it(`lead the solver past ${name}`, async () => assert.ok(await passes(gate, 30)));
  });
});
