import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describeSubject } from '../../app/subjects';
import { seededRandom } from '../../lib/base/random/seeded';
import { shakedown } from '../support/cli';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';
import { folderWith } from '../support/paths';
import { incrementally } from '../support/reuse';

const SEED = Number(process.env.REUSE_SEED ?? 1);
const EDITS = Number(process.env.REUSE_EDITS ?? 12);

const BROKER = { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: '1883' };
const mqtt = (way, id, topic, ...wires) =>
  node(id, `mqtt ${way}`, { topic, broker: 'broker', datatype: 'auto-detect' }, ...wires);
const send = (channel, payload, time = 0) => ({ time, channel, data: { payload } });
const publish = (topic, payload, time) => ({ time, data: { topic, payload } });

describe('an incremental campaign', function () {
  this.timeout(600_000);

  describe('sees an edit of a node that no wire joins to the mutant, and that meets it', () => {
    const show = (code) => [fn('edited', code, ['shown']), node('shown', 'debug')];
    const [DEAF, HEARS] = ['return { payload: 0 };', 'return msg;'];
    const ONLY_MUTANT = 'if (msg.payload > 5)';
    // In each, the scenario's 5 tells `>=` from `>` only after the edit.
    const CASES = {
      'through context': (after) => [
        fn('f', `${ONLY_MUTANT} flow.set('high', 1);`),
        show(after ? "return { payload: flow.get('high') };" : DEAF),
      ],
      'through the broker': (after) => [
        BROKER,
        fn('f', "return { topic: msg.payload > 5 ? 'high' : 'low', payload: 1 };", ['out']),
        mqtt('out', 'out', ''),
        mqtt('in', 'in', 'high', ['edited']),
        show(after ? HEARS : 'return null;'),
      ],
      'through a link': (after) => [
        fn('f', `${ONLY_MUTANT} return msg;`, ['out']),
        node('out', 'link out', { links: ['in'] }),
        node('in', 'link in', { links: ['out'] }, ['edited']),
        show(after ? HEARS : 'return null;'),
      ],
      ...Object.fromEntries(
        Object.entries({ catch: "node.error('high', msg)", status: "node.status({ text: 'high' })" }).map(
          ([type, code]) => [
            `through a ${type} node`,
            (after) => [
              fn('f', `${ONLY_MUTANT} ${code};`),
              node('ear', type, {}, ['edited']),
              show(after ? HEARS : 'return null;'),
            ],
          ],
        ),
      ),
      'through a complete node': (after) => [
        fn('f', `${ONLY_MUTANT} return msg;`, ['next']),
        fn('next', 'return null;'),
        node('ear', 'complete', { scope: ['next'] }, ['edited']),
        show(after ? HEARS : 'return null;'),
      ],
      'through the counter of message ids': (after) => [
        fn('f', `${ONLY_MUTANT} return {};`, ['split']),
        fn('split', 'msg.payload = [1]; return msg;', ['parts']),
        node('parts', 'split'),
        show(after ? 'return { payload: JSON.stringify(msg) };' : DEAF),
      ],
    };
    for (const [name, nodes] of Object.entries(CASES)) {
      it(name, async () => {
        const campaign = incrementally();
        const scenarios = [scenarioOf([send('f', 5), send('edited', 1, 10)])];
        const statuses = [];
        for (const after of [false, true]) {
          const subject = subjectOf(flowOf(...nodes(after)));
          const { results } = await campaign({ subject, scenarios, settings: { ignore: ['out:*'] } });
          statuses.push(results.find(({ mutant }) => mutant.description.includes('>= 5')).status);
        }
        assert.deepEqual(statuses, ['Survived', 'Killed']);
      });
    }
  });

  it('sees an edit of a node that only the mutant wakes, or that had not started', async () => {
    const campaign = incrementally();
    const statuses = [];
    for (const settings of [{ d: true }, {}, { func: 'return null;' }]) {
      const flow = flowOf(
        fn('f', 'if (msg.payload > 5) return msg;', ['g']),
        { ...fn('g', 'return msg;', ['shown']), ...settings },
        node('shown', 'debug'),
      );
      const { results } = await campaign({
        subject: subjectOf(flow),
        scenarios: [scenarioOf([send('f', 5)])],
      });
      statuses.push(results.find(({ mutant }) => mutant.description.includes('>= 5')).status);
    }
    assert.deepEqual(statuses, ['Survived', 'Killed', 'Survived']);
  });

  it('reuses nothing under other settings, another oracle, or code from outside the flow', async () => {
    const settings = path.join(folderWith(), 'settings.js');
    const limit = (value) =>
      fs.writeFileSync(settings, `exports.functionGlobalContext = { limit: ${value} };`);
    const flow = flowOf(
      fn('f', "return global.get('limit') ? msg : null;", ['shown']),
      node('shown', 'debug'),
    );
    const usual = { subject: subjectOf(flow, { settings }), scenarios: [scenarioOf([send('f', 5)])] };
    const campaign = incrementally();
    const reused = async (options?) => (await campaign({ ...usual, ...options })).reuse.reused;
    limit(1);
    assert.deepEqual([await reused(), (await reused()) > 0], [0, true]);
    const importing = { subject: subjectOf(flow, { settings, allowModules: ['os'] }) };
    const specification = { name: 'any', text: 'Main = all;' };
    for (const options of [
      { settings: { seed: 2, timezone: 'UTC' } },
      { settings: { env: { A: 1 } } },
      { specification },
      importing,
      importing,
    ])
      assert.equal(await reused(options), 0);
    limit(0);
    assert.equal(await reused(), 0);
  });

  it('is counted in the summary, leaves the reports as they are, and stops at --no-cache', async () => {
    const folder = folderWith({
      'q.epl': 'select a from E where a > 5',
      's.jsonl': [{ time: 0, channel: 'E', data: { a: 7 } }],
    });
    const mutate = async (...flags) => {
      const { stdout } = await shakedown(
        ['mutate', 'q.epl', '--scenario', 's.jsonl', '--concurrency', '1', '--out', '.', ...flags],
        folder,
      );
      return [
        stdout,
        ...['mutation.json', 'index.html'].map((name) => fs.readFileSync(path.join(folder, name), 'utf8')),
      ];
    };
    const [first, second] = [await mutate(), await mutate()];
    assert.deepEqual(second.with(0, second[0].replace(/Reused (\d+) of \1 results.*\n\n/, '')), first);
    assert.notEqual(second[0], first[0]);
    assert.deepEqual(await mutate('--no-cache'), first);
  });

  /** Draws one choice again at a time. */
  async function afterRandomEdits(choices, optionsOf) {
    const random = seededRandom(SEED, 'edits');
    const pick = (items) => items[Math.floor(random() * items.length)];
    const state = Object.fromEntries(Object.entries(choices).map(([name, [first]]) => [name, first]));
    const campaign = incrementally();
    await campaign(optionsOf(state));
    const partly = [];
    for (let edit = 0; edit < EDITS; edit += 1) {
      const name = pick(Object.keys(choices));
      // Back to the plain choice half of the time, or soon everything would be tied to everything.
      const others = choices[name].filter((choice) => choice !== state[name]);
      state[name] = random() < 0.5 ? others[0] : pick(others);
      const { reuse } = await campaign(optionsOf(state), `after editing ${name}: ${JSON.stringify(state)}`);
      partly.push(reuse.reused > 0 && reuse.reused < reuse.total);
    }
    assert.ok(partly.filter(Boolean).length >= EDITS / 4, 'too few edits left some results and not others');
  }

  it('reports what a full one does, after random edits of a flow', () => {
    const CODE = [
      'return msg.payload > 5 ? msg : null;',
      'return msg.payload > 6 ? msg : null;',
      "if (msg.payload > 5) flow.set('n', msg.payload); else return msg;",
      "msg.payload += flow.get('n') ?? 0; return msg;",
      "if (msg.payload > 5) throw new Error('high'); return msg;",
      "if (msg.payload > 5) node.status({ text: 'high' }); return msg;",
      "msg.payload += Number(env.get('STEP')); return msg;",
      'for (let n = 5; n < msg.payload; n++) node.send({ payload: n });',
      'return { payload: JSON.stringify(msg) };',
    ];
    const NEXT = [
      { type: 'junction' },
      { type: 'switch', property: 'payload', rules: [{ t: 'lt', v: '7', vt: 'num' }] },
      { type: 'delay', pauseType: 'delay', timeout: '15', timeoutUnits: 'milliseconds' },
      { type: 'delay', pauseType: 'random', randomFirst: '1', randomLast: '9', randomUnits: 'milliseconds' },
      { type: 'rbe', func: 'rbe' },
      { type: 'subflow:sub' },
      { type: 'link out', links: ['link'] },
      { type: 'junction', d: true },
    ];
    const choices = {
      step: ['1', '2'],
      inner: CODE.slice(0, 4),
      ear: ['comment', 'comment ', 'catch', 'status', 'complete'],
      ...Object.fromEntries(
        ['a', 'b', 'c'].flatMap((id) => [
          [`code ${id}`, CODE],
          [`next ${id}`, NEXT],
          [`to ${id}`, [`out ${id}`, 'shown', 'fn d']],
        ]),
      ),
      'code d': CODE,
      'topic a': ['out/a', 'out/x', 'in/d'],
    };
    const scenarios = [
      scenarioOf(
        ['a', 'b', 'c', 'a', 'b', 'c'].map((id, at) => publish(`in/${id}`, at < 3 ? 5 : 7, 10 * at)),
        'all',
      ),
      scenarioOf([publish('in/a', 6, 0), publish('in/d', 5, 10), { time: 50 }], 'two'),
    ];
    return afterRandomEdits(choices, (state) => {
      const branches = ['a', 'b', 'c', 'd'].flatMap((id) => [
        mqtt('in', `in ${id}`, `in/${id}`, [`fn ${id}`]),
        fn(`fn ${id}`, state[`code ${id}`], [`next ${id}`]),
        node(`next ${id}`, 'junction', state[`next ${id}`], [state[`to ${id}`] ?? `out ${id}`]),
        mqtt('out', `out ${id}`, state[`topic ${id}`] ?? `out/${id}`),
      ]);
      const [tab, ...nodes] = flowOf(
        BROKER,
        branches,
        {
          id: 'sub',
          type: 'subflow',
          in: [{ wires: [{ id: 'inner' }] }],
          out: [{ wires: [{ id: 'inner', port: 0 }] }],
        },
        { ...fn('inner', state.inner, []), z: 'sub' },
        node('link', 'link in', { links: ['next a', 'next b', 'next c'] }, ['fn d']),
        node('ear', state.ear.trim(), { scope: ['fn a', 'fn b'] }, ['fn d']),
        node('shown', 'debug'),
      );
      const env = [{ name: 'STEP', type: 'str', value: state.step }];
      return { subject: subjectOf([{ ...tab, env }, ...nodes]), scenarios };
    });
  });

  it('reports what a full one does, after random edits of an EPL module', () => {
    const statements = (name) =>
      [
        'select a from E where a > 5',
        'select a\nfrom E where a > 6',
        'select sum(a) as s from E#time(2 sec)',
        'select x.a from pattern [every x=E(a > 5) -> timer:interval(1 sec)]',
        'insert into High select a from E where a > 5',
        'select count(*) as n from High',
        'on E(a > 5) set least = a',
        'select a from E where a > least',
        '@Priority(2) select a from E(a > 5)',
        '@Drop select a from E(a = 5)',
        'select 1 / (a - 5) as r from E',
      ].map((text) => `@name('${name}') ${text};`);
    const choices = {
      head: ['', '// why\n', 'select 1 as one from F;'],
      ...Object.fromEntries(['p', 'q', 'r', 's'].map((name) => [name, statements(name)])),
    };
    const events = [5, 7, 6, 5].map((a, at) => ({ time: 700 * at, channel: 'E', data: { a } }));
    const scenarios = [
      scenarioOf([...events, { time: 5000 }], 'long'),
      scenarioOf(events.slice(0, 2), 'short'),
    ];
    return afterRandomEdits(choices, (state) => {
      const declared =
        'create schema E(a int); create schema F(); create schema High(a int); create variable int least = 5;';
      return {
        subject: describeSubject({ name: 'q.epl', text: [declared, ...Object.values(state)].join('\n') }),
        scenarios,
      };
    });
  });
});
