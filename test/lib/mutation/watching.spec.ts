import assert from 'node:assert/strict';
import { describeSubject, withPool } from '../../../app/subjects';
import { withCampaign } from '../../../lib/mutation/campaign';
import { jsonLines } from '../../support/paths';

describe('watching for an informed campaign', () => {
  const subject = describeSubject({
    name: 'hot.epl',
    text: 'create schema T(c int); select c from T where c > 50',
  });
  const scenarioOf = (name, values) => ({
    name,
    text: jsonLines(values.map((c, time) => ({ time, channel: 'T', data: { c } }))),
  });
  const scenarios = [scenarioOf('far', [10, 20, 80, 90]), scenarioOf('boundary', [50])];

  it('leaves a mutant that kept differing out of later scenarios, unless the matrix is to be full', async () => {
    await withPool({ subject, concurrency: 1 }, async (pool) => {
      const changes = (fullMatrix) =>
        withCampaign(pool, { subject, scenarios, strategy: 'informed', fullMatrix }, async ({ space }) =>
          ['>=', '<='].map((operator) => {
            const { watchResults } = space.candidates.find(
              ({ replacement }) => replacement.trim() === operator,
            );
            return [0, 1].map((at) => (watchResults[at] ? watchResults[at].changed > 0 : null));
          }),
        );
      assert.deepEqual(await changes(false), [
        [false, true],
        [true, null],
      ]);
      assert.deepEqual(await changes(true), [
        [false, true],
        [true, true],
      ]);
    });
  });
});
