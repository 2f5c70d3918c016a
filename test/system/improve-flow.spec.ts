import assert from 'node:assert/strict';
import fs from 'node:fs';
import { improve, mutate, test } from '../../app';
import { folderWith, fromRoot, parseLines } from '../support/paths';

/** A counter in context, a mode set by another topic, a timer that can be extended, and thresholds in JSONata. */
const GREENHOUSE = JSON.parse(fs.readFileSync(fromRoot('test/cases/greenhouse.json'), 'utf8'));
const eventsOf = ({ text }) => parseLines(text).filter(({ data }) => data !== undefined);

describe('improve on a flow', () => {
  const given = [{ time: 0, data: { topic: 'house/north/climate', payload: { temp: 20, humidity: 50 } } }];
  let out, found;
  before(async function () {
    this.timeout(240_000);
    out = folderWith();
    found = await improve(GREENHOUSE, [given], { tries: 320, out });
  });

  it('exposes the faults at thresholds, in a counter, behind a mode and in a timer', () => {
    const survivors = found.before.results.filter(({ status }) =>
      ['Survived', 'NoCoverage'].includes(status),
    );
    for (const fault of [
      /became .*temp >= 27.5/,
      /became .*humidity > 83/,
      /`< 7` became `<= 7`/,
      /'auto'/,
      /90 s/,
      /extend/,
    ]) {
      assert.ok(
        survivors.some(({ mutant }) => fault.test(mutant.description)),
        `no survivor is like ${fault}`,
      );
      assert.deepEqual(
        found.left.map(({ description }) => description).filter((text) => fault.test(text)),
        [],
      );
    }
  });

  it('writes scenarios that pass, ask for a review, and kill what they claim', async () => {
    const suite = await test(GREENHOUSE, out);
    assert.ok(suite.passed);
    for (const { warnings } of suite.scenarios) assert.match(warnings.join(), /not reviewed yet/);
    const { results } = await mutate(GREENHOUSE, out, { fullMatrix: true });
    for (const { name, kills } of found.scenarios) {
      const killed = results.filter(({ detections }) => detections.some(({ scenario }) => scenario === name));
      assert.deepEqual(
        kills.filter(({ mutant }) => !killed.some((result) => result.mutant.id === mutant)),
        [],
      );
    }
  });

  it('keeps the types that it has seen', () => {
    const readings = found.scenarios.flatMap(eventsOf).filter(({ data }) => data.topic.endsWith('climate'));
    assert.ok(readings.length > 0);
    for (const { data } of readings)
      assert.deepEqual(
        Object.values(data.payload).map((value) => typeof value),
        ['number', 'number'],
      );
  });
});
