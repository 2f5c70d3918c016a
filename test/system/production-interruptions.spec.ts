import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { below, pick } from '../../lib/base/random/draws';
import { seededRandom } from '../../lib/base/random/seeded';
import { onTab, startProductionRed } from '../support/production-red';

const SEEDS = Number(process.env.PROPERTY_RUNS ?? 2);
const STEPS = 200;
const DEVICES = ['a', 'b', 'c', 'd', 'e'];

const QUERY = `
  insert into Means select topic, avg(level) as mean, max(level) as top from R#time(1 min) group by topic;
  select 'mean' as kind, * from Means;
  select 'silent' as kind, a.topic from pattern [every a=R -> (timer:interval(20 sec) and not R(topic = a.topic))]`;
const DOOR = {
  initial: 'shut',
  states: {
    shut: { on: { open: 'ajar', lock: 'locked' } },
    ajar: { on: { close: 'shut' } },
    locked: { on: { unlock: 'shut' } },
  },
};
const BINS = `model M
class Bin attributes level : Integer init = 0
operations add(amount : Integer) begin self.level := self.level + amount end
constraints inv fits: self.level >= 0 and self.level <= 100 end`;
const TEST = {
  name: 'level',
  measure: 'level',
  utility: 'utility',
  context: 'topic',
  lower: 40,
  upper: 50,
  safety: [0, 100],
};

/** Each node's settings, and its message for a step. */
const NODES = {
  epl: [
    { query: QUERY, clock: 'event' },
    (random, step) => ({ payload: { time: step * 3000 + below(random, 3000), level: below(random, 100) } }),
  ],
  graph: [
    { model: JSON.stringify(DOOR), key: 'topic' },
    (random) => ({ payload: pick(random, ['open', 'close', 'lock', 'unlock']) }),
  ],
  'class-model': [
    {
      model: BINS,
      operation: 'Bin.add',
      operationType: 'str',
      object: 'topic',
      objectType: 'msg',
      createMissing: true,
    },
    (random) => ({ payload: below(random, 80) - 30 }),
  ],
  'adaptive-test': [
    { tests: JSON.stringify([TEST]) },
    (random, step) => ({
      payload: { level: 30 + below(random, 20) + step / 8, utility: random() < 0.9 ? 1 : 0 },
    }),
  ],
} as const;
const IDS = Object.keys(NODES);
const flowsWith = (keep) =>
  onTab(...IDS.map((id) => ({ id, type: `shakedown-${id}`, keep, ...NODES[id][0] })));

/** What a node sends for some messages, on each output. */
async function outputsOf(red, id, messages) {
  await red.send(id, ...messages);
  return ['out', 'second', 'errors'].map((sink) =>
    red.got[sink].splice(0).map((msg) => ({ ...msg, _msgid: '' })),
  );
}

describe('live nodes that are interrupted at random points', () => {
  let unbroken, red;
  before(async () => (unbroken = await startProductionRed(flowsWith(false))));
  after(() => unbroken.kill());
  afterEach(() => red.kill());

  for (let seed = 1; seed <= SEEDS; seed++) {
    it(`send what an unbroken run does, and lose only unsaved messages to kill -9, with seed ${seed}`, async () => {
      const random = seededRandom(seed, 'interruptions');
      const messages = Object.fromEntries(
        IDS.map((id) => [
          id,
          Array.from({ length: STEPS }, (_, step) => ({
            topic: pick(random, DEVICES),
            ...NODES[id][1](random, step),
          })),
        ]),
      );
      red = await startProductionRed(flowsWith(true));
      await unbroken.deploy();
      let sent = 0;
      const compare = async (count) => {
        for (const id of IDS) {
          const some = messages[id].slice(sent, sent + count);
          assert.deepEqual(
            await outputsOf(red, id, some),
            await outputsOf(unbroken, id, some),
            `${id} from ${sent}`,
          );
        }
        sent += count;
      };
      const saving = (count) => {
        const work = compare(count);
        return Promise.all(IDS.map((id) => red.saving(id, () => work)));
      };

      const restartAt = below(random, 8);
      for (let turn = 0; turn < 8; turn++) {
        await compare(2 + below(random, 12));
        await (turn === restartAt ? red.restart() : red.deploy());
      }
      await saving(12);
      const surelySaved = sent;
      await saving(12);
      const likelySaved = sent;
      await compare(1 + below(random, 8));
      await red.kill();
      await red.start();

      const points = [
        likelySaved,
        ...Array.from({ length: sent - surelySaved + 1 }, (_, more) => surelySaved + more),
      ];
      for (const id of IDS) {
        const rest = messages[id].slice(sent);
        const got = await outputsOf(red, id, rest);
        const isAsAfter = async (point) => {
          await unbroken.deploy();
          await outputsOf(unbroken, id, messages[id].slice(0, point));
          return isDeepStrictEqual(await outputsOf(unbroken, id, rest), got);
        };
        let isExplained = false;
        for (const point of points) isExplained ||= await isAsAfter(point);
        assert.deepEqual([id, isExplained, await isAsAfter(0), got[2]], [id, true, false, []]);
      }
    });
  }
});
