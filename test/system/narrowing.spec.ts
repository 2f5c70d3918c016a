import assert from 'node:assert/strict';
import { building } from '../../bench/campaign/building';
import { withPool } from '../../app/subjects';
import { seededRandom } from '../../lib/base/random/seeded';
import { conductCampaign } from '../../lib/mutation/campaign';
import { toMutationReport } from '../../lib/report';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';

const SEED = Number(process.env.NARROW_SEED ?? 1);
const FLOWS = Number(process.env.NARROW_FLOWS ?? 4);

const broker = (settings = {}) => ({
  id: 'broker',
  type: 'mqtt-broker',
  broker: 'localhost',
  port: '1883',
  ...settings,
});
const mqtt = (way, id, topic, settings, ...wires) =>
  node(id, `mqtt ${way}`, { topic, broker: 'broker', datatype: 'auto-detect', ...settings }, ...wires);
const send = (channel, payload, time = 0) => ({ time, channel, data: { payload } });
const publish = (topic, payload, time, more = {}) => ({ time, data: { topic, payload, ...more } });
/** Nodes that nothing wakes, and that have no mutants, so that narrowing is worth its while. */
const ballast = Array.from({ length: 15 }, (_, index) => node(`idle ${index}`, 'debug'));

/** Checks a campaign's report against one that runs the whole flow each time. Also gives the share of the work that it did. */
function compare(options, what = 'the reports differ') {
  return withPool({ ...options, concurrency: 1 }, async (pool) => {
    const run = pool.run.bind(pool);
    let work = 0;
    pool.run = (request, limit) =>
      run(request, limit).then((result) => ((work += request.variant ? result.work : 0), result));
    const narrow = await conductCampaign(pool, options);
    const narrowWork = work;
    const whole = await conductCampaign(pool, { ...options, narrow: false });
    assert.deepEqual(toMutationReport(narrow), toMutationReport(whole), what);
    return { ...narrow, share: narrowWork / (work - narrowWork) };
  });
}

describe('a narrowed campaign', function () {
  this.timeout(1_800_000);

  describe('kills a mutant that shows only in a node which the original leaves alone, or which no wire leads to', () => {
    const HIGH = 'if (msg.payload > 5)';
    const show = [fn('far', 'return msg;', ['shown']), node('shown', 'debug')];
    const CASES = {
      'through context': [
        fn('f', `${HIGH} flow.set('high', 1);`),
        fn('other', "return { payload: flow.get('high') };", ['far']),
      ],
      'through the broker': [
        broker(),
        fn('f', "return { topic: msg.payload > 5 ? 'high' : 'low', payload: 1 };", ['out']),
        mqtt('out', 'out', '', {}),
        mqtt('in', 'in', 'high', {}, ['far']),
      ],
      'through a link': [
        fn('f', `${HIGH} return msg;`, ['out']),
        node('out', 'link out', { links: ['in'] }),
        node('in', 'link in', { links: ['out'] }, ['far']),
      ],
      'through a catch node': [
        fn('f', `${HIGH} node.error('high', msg);`),
        node('ear', 'catch', {}, ['far']),
      ],
      'through a status node': [
        fn('f', `${HIGH} node.status({ text: 'high' });`),
        node('ear', 'status', {}, ['far']),
      ],
      'out of a subflow': [
        {
          id: 'sub',
          type: 'subflow',
          in: [{ wires: [{ id: 'inner' }] }],
          out: [{ wires: [{ id: 'inner', port: 0 }] }],
        },
        { ...fn('inner', `${HIGH} return msg;`, []), z: 'sub' },
        node('f', 'subflow:sub', {}, ['far']),
      ],
    };
    for (const [name, nodes] of Object.entries(CASES)) {
      it(name, async () => {
        const other = nodes.some(({ id }) => id === 'other') ? [] : [fn('other', 'return null;')];
        const { results } = await compare({
          subject: subjectOf(flowOf(nodes, other, show, ballast)),
          scenarios: [scenarioOf([send('f', 5), send('other', 1, 10)])],
          settings: { ignore: ['out:*'] },
        });
        assert.equal(results.find(({ mutant }) => mutant.description.includes('>= 5')).status, 'Killed');
      });
    }
  });

  it('does a fraction of the work on rooms that stand apart', async () => {
    const rooms = building({ nodes: 250, scenarios: 1, events: 30 });
    const { share } = await compare({ ...rooms, strategy: 'random', budget: 5 });
    // A scenario visits five rooms, of which a mutant needs one.
    assert.ok(share < 0.4, `${share}`);
  });

  it('reports what a whole one does, on random flows', async () => {
    const random = seededRandom(SEED, 'flows');
    // The first choice half of the time, or everything would be tied to everything.
    const pick = (items) => (random() < 0.5 ? items[0] : items[Math.floor(random() * items.length)]);
    const CODE = [
      'return msg.payload > 5 ? msg : null;',
      "if (msg.payload > 5) flow.set('n', msg.payload); else return msg;",
      "msg.payload += flow.get('n') ?? 0; return msg;",
      "if (msg.payload > 7) throw new Error('high'); return msg;",
      'for (let n = 5; n < msg.payload; n++) node.send({ payload: n });',
      "return { topic: msg.payload > 7 ? 'in/d' : 'out/x', payload: [msg.qos, msg.retain] };",
      'return { payload: msg.payload > 7 ? JSON.stringify(msg) : Math.random() };',
    ];
    const NEXT = [
      { type: 'switch', property: 'payload', rules: [{ t: 'lt', v: '7', vt: 'num' }] },
      { type: 'delay', pauseType: 'delay', timeout: '15', timeoutUnits: 'milliseconds' },
      { type: 'trigger', op1type: 'nul', op2: 'late', op2type: 'str', duration: '25', units: 'ms' },
      { type: 'delay', pauseType: 'random', randomFirst: '1', randomLast: '9', randomUnits: 'milliseconds' },
      { type: 'rbe', func: 'rbe' },
      { type: 'subflow:sub' },
      { type: 'link out', links: ['link'] },
      { type: 'junction', d: true },
    ];
    const shares = [];
    for (let round = 0; round < FLOWS; round += 1) {
      const branches = ['a', 'b', 'c', 'd'].flatMap((id) => [
        mqtt(
          'in',
          `in ${id}`,
          pick([`in/${id}`, `in/${id}`, 'in/+', 'in/a']),
          { qos: pick(['0', '2']) },
          pick([[`fn ${id}`], [`fn ${id}`, 'fn d']]),
        ),
        fn(`fn ${id}`, pick(CODE), [`next ${id}`]),
        node(`next ${id}`, 'junction', pick(NEXT), [pick([`out ${id}`, 'shown'])]),
        mqtt('out', `out ${id}`, pick([`out/${id}`, '', 'in/d']), { retain: pick(['', 'true']) }),
      ]);
      // The last branch must not feed itself.
      branches.at(-1).topic = 'out/d';
      const flow = flowOf(
        broker(pick([{}, { birthTopic: 'born', birthPayload: 'now' }])),
        branches.map((each) =>
          each.id === 'in d' ? each : { ...each, ...(each.topic === 'in/+' && { topic: '+/a' }) },
        ),
        {
          id: 'sub',
          type: 'subflow',
          in: [{ wires: [{ id: 'inner' }] }],
          out: [{ wires: [{ id: 'inner', port: 0 }] }],
        },
        { ...fn('inner', pick(CODE.slice(0, 3)), []), z: 'sub' },
        node('link', 'link in', { links: ['next a', 'next b', 'next c'] }, ['linked']),
        node('ear', pick(['comment', 'catch', 'status', 'complete']), { scope: ['fn a', 'fn b'] }, [
          'linked',
        ]),
        node('tick', 'inject', { repeat: '0.02', payload: '1', payloadType: 'num' }, ['ticked']),
        ['shown', 'linked', 'ticked'].map((id) => node(id, 'debug')),
        ballast,
      );
      const scenarios = [
        scenarioOf(
          ['a', 'b', 'c', 'a', 'c', 'b'].map((id, at) =>
            publish(`in/${id}`, at < 3 ? 5 : 7, 10 * at, { qos: 1, retain: at === 0 }),
          ),
          'all',
        ),
        scenarioOf(
          [
            send('fn b', 6),
            { time: 5, control: { fault: { duplicate: 0.5 } } },
            publish('in/a', 7, 10),
            publish('in/d', 5, 60),
          ],
          'mixed',
        ),
      ];
      const specification =
        round % 4 === 3
          ? {
              name: 'quiet',
              text: "x matches {channel: 'linked', data: {payload: 8}}; o not matches x; Main = o*;",
            }
          : undefined;
      const outcome = await compare(
        {
          subject: subjectOf(flow),
          scenarios,
          specification,
          fullMatrix: true,
          strategy: 'random',
          budget: 40,
        },
        JSON.stringify(flow),
      ).catch((error) => {
        // Some flows feed themselves for ever.
        if (error.name !== 'UnsoundOriginal') throw error;
      });
      if (outcome) shares.push(outcome.share);
    }
    assert.ok(
      shares.some((share) => share < 0.8),
      `nothing was narrowed: ${shares}`,
    );
  });
});
