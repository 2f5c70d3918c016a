import assert from 'node:assert/strict';
import path from 'node:path';
import { openPool } from '../../../app/subjects';
import { DEFAULT_SETTINGS as settings } from '../../../lib/base/events/event';
import { DifferenceGoal } from '../../../lib/search/engine/difference-goal';
import { openSearch } from '../../../lib/search/engine/open';
import { surveyOf } from '../../../lib/search/engine/survey';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../../support/flows';
import { folderWith } from '../../support/paths';

const sensor = node('sensor', 'mqtt in', { topic: 'room', broker: 'broker', datatype: 'json' }, ['decide']);
const rest = [node('fan', 'debug'), { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: 1883 }];
const before30 = flowOf(sensor, fn('decide', 'if (msg.payload > 30) return msg;', ['fan']), ...rest);
// The edit brings a node type that the original's workers never loaded.
const rules = [{ t: 'gte', v: '30', vt: 'num' }];
const from30 = flowOf(sensor, node('decide', 'switch', { property: 'payload', rules }, ['fan']), ...rest);
const variant = {
  id: 'edit',
  place: 'Tab',
  element: 'decide',
  description: '30',
  subject: subjectOf(from30),
};
const reading = (payload) => scenarioOf([{ time: 0, data: { topic: 'room', payload } }]);

describe("a user's edit, as a variant", () => {
  let pool;
  before(() => (pool = openPool({ subject: subjectOf(before30), concurrency: 1 })));
  after(() => pool.close());
  const scratch = () => path.join(folderWith(), 'trace');

  it('is compared with the original', async () => {
    const failuresAt = async (payload) => {
      const [scenario, trace] = [reading(payload), scratch()];
      await pool.run({ scenario, settings, saveTrace: trace });
      return (await pool.run({ scenario, settings, variant, expectedTrace: trace })).failures.map(
        ({ by }) => by,
      );
    };
    assert.deepEqual([await failuresAt(29), await failuresAt(30), await failuresAt(31)], [[], ['trace'], []]);
  });

  it('is replayed beside the original', async () => {
    const { marks, ticks } = await pool.replay({
      scenario: reading(30),
      settings,
      variant,
      scratchFile: scratch(),
    });
    assert.deepEqual([ticks.original, ticks.mutant], [[], [0]]);
    assert.deepEqual(
      marks.map(({ kind }) => kind),
      ['inside', 'output'],
    );
  });

  it('is told from the original by a search', async () => {
    const search = openSearch(pool, folderWith(), await surveyOf(pool, [], settings), {
      variants: [variant],
    });
    const goal = new DifferenceGoal(search, [variant], 'trace');
    await search.run(() => goal.live.size > 0 && search.tries < 200, goal);
    assert.ok(goal.catches.get(variant).trial.script.steps.some(({ data }) => data?.payload === 30));
  });
});
