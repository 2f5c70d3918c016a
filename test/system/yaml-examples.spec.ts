import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as shakedown from '../../app';
import { readScenario } from '../../lib/base/events/scenario';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { fromRoot } from '../support/paths';

const inputsAt = (folder) =>
  findScenarios([fromRoot('examples', folder)]).map((scenario) =>
    [...readScenario(scenario, 'UTC')].flatMap(({ time, channel, data }) =>
      data ? { time, channel, data } : [],
    ),
  );

describe("the examples' tests in YAML", () => {
  it("see a probe's event by its name", async () => {
    const readings = (count) => ({
      send: { node: 'glucose sensor', each: Array(count).fill(200), every: '1s' },
    });
    const steps = [
      readings(3),
      { never: 'alarm' },
      { never: 'inject' },
      readings(1),
      { expect: { name: 'inject', count: 1 } },
    ];
    const { scenarios } = await shakedown.test(fromRoot('examples/DiaMH.json'), [{ name: 'a dose', steps }], {
      concurrency: 1,
    });
    assert.deepEqual(scenarios[0].failures, []);
  });

  for (const [flow, folder, count] of [
    ['DiaMH.json', 'diamh', 10],
    ['Smart bin.json', 'smart-bin', 5],
  ]) {
    it(`have the inputs of the ${count} scenarios of ${folder}, and pass`, async () => {
      assert.deepEqual(inputsAt(`${folder}/tests`), inputsAt(`${folder}/scenarios`));
      const subject = JSON.parse(fs.readFileSync(fromRoot('examples', flow), 'utf8'));
      const { scenarios } = await shakedown.test(subject, fromRoot('examples', folder, 'tests'), {
        concurrency: 1,
      });
      assert.deepEqual(
        scenarios.map(({ failures }) => failures),
        Array(count).fill([]),
      );
    });
  }
});
