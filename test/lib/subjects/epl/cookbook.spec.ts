import assert from 'node:assert/strict';
import fs from 'node:fs';
import { DEFAULT_SETTINGS } from '../../../../lib/base/events/event';
import { EplRun } from '../../../../lib/subjects/epl/run';
import { fromRoot, parseLines } from '../../../support/paths';

const recipes = fs.readFileSync(fromRoot('docs/guide/epl-cookbook.md'), 'utf8').split(/^## /m).slice(1);
const ignore = () => undefined;

describe('the EPL cookbook', () => {
  it('has ten recipes', () => assert.equal(recipes.length, 10));

  for (const recipe of recipes) {
    const [name] = recipe.split('\n');
    const [text, scenario, rows] = [...recipe.matchAll(/```\w+\n([^]*?)```/g)].map(([, block]) => block);
    it(name, () => {
      const trace = [];
      const { warnings } = new EplRun(
        { name, text },
        { scenario: { name, text: scenario }, settings: DEFAULT_SETTINGS },
        {
          output: (event) => trace.push(event),
          error: assert.ifError,
          observe: ignore,
          advance: ignore,
          progress: ignore,
        },
      ).play();
      const named = trace.filter(({ channel }) => !channel.startsWith('statement-'));
      assert.deepEqual(named, parseLines(rows));
      assert.deepEqual(warnings, []);
    });
  }
});
