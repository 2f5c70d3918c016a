import assert from 'node:assert/strict';
import fs from 'node:fs';
import { openPool } from '../../app/subjects';
import { createMonitor, parseSpecification } from '../../lib/spec';
import { runnerFor, subjectOf } from '../support/flows';
import { fromRoot, parseLines } from '../support/paths';

const read = (name) => fs.readFileSync(fromRoot('examples', name), 'utf8');
const flow = JSON.parse(read('Smart bin.json'));
const ofType = (name) => flow.find(({ type }) => type === `shakedown-${name}`);
const { scenarios } = ofType('mutate');

/** The alerts that a reading calls for, by the paper's description. */
function levelsOf({ low1, low2, low3, high1, high2, high3, blocked, temperature }) {
  const due = [low1 + low2 + low3 >= 2 || high2, high1 + high2 + high3 >= 2, blocked, temperature >= 60];
  return [1, 2, 3, 4].filter((level) => due[level - 1]);
}
const SERVICES = ['route planner', 'refuse truck', 'repair crew', 'fire brigade'];
const callsFor = (lines) =>
  lines
    .flatMap(({ time, data }) => levelsOf(data.payload).map((level) => `${time} ${SERVICES[level - 1]}`))
    .sort();
const callsIn = (trace) => trace.map(({ time, channel }) => `${time} ${channel}`).sort();

/** A reading for each state of the seven flags, on each side of the fire's limit. */
const everyReading = Array.from({ length: 256 }, (_, bits) => {
  const [low1, low2, low3, high1, high2, high3, blocked, hot] = [...bits.toString(2).padStart(8, '0')].map(
    Number,
  );
  const bin = { islandId: 7, islandName: 'Park', timestamp: `reading ${bits}`, temperature: 59 + hot };
  return { ...bin, blocked, low1, low2, low3, high1, high2, high3 };
});

describe('the smart-bin example', () => {
  const run = runnerFor(flow);

  it('embeds exactly the files that the command line uses', () => {
    assert.equal(ofType('epl').query, read('smart-bin/alerts.epl'));
    assert.equal(ofType('monitor').specification, read('smart-bin/smart-bin.rml'));
    assert.equal(ofType('generator').definition, read('smart-bin/bin.xml'));
    assert.equal(ofType('replay').scenario, read('smart-bin/scenarios/05-fire.jsonl'));
    const files = fs.readdirSync(fromRoot('examples/smart-bin/scenarios')).sort();
    assert.deepEqual(
      scenarios.map(({ name, text }) => [`${name}.jsonl`, text]),
      files
        .filter((file) => !file.includes('.expected.'))
        .map((file) => [file, read(`smart-bin/scenarios/${file}`)]),
    );
  });

  it('gives its approved traces', async () => {
    for (const { name, text } of scenarios) {
      const approved = parseLines(read(`smart-bin/scenarios/${name}.expected.jsonl`));
      assert.deepEqual(callsIn(approved), callsFor(parseLines(text)));
      const { trace, errors, constraints } = await run(parseLines(text));
      assert.deepEqual([trace, errors, constraints], [approved, [], [null]]);
    }
  });

  it('runs by itself: the generated bin is soon half full, then almost full, and is emptied', async () => {
    const { trace, errors, constraints } = await run(undefined, { until: 22_000 });
    assert.deepEqual([errors, constraints], [[], [null]]);
    const timesOf = (service) => trace.filter(({ channel }) => channel === service).map(({ time }) => time);
    const [half, full] = [timesOf('route planner'), timesOf('refuse truck')];
    assert.ok(half[0] < 6000 && full[0] > 8000 && full[0] < 15_000, `${half} and ${full}`);
    assert.deepEqual([Math.floor(half.at(-1) / 1000), timesOf('fire brigade')], [19, []]);
  });

  it('calls the right services for every state of a bin', async () => {
    const lines = everyReading.map((payload, time) => ({ time, channel: 'Harbour bin', data: { payload } }));
    assert.deepEqual(callsIn((await run(lines)).trace), callsFor(lines));
  });

  it('has mutants of the alerts, and none of the nodes that test them', async () => {
    const pool = openPool({ subject: subjectOf(flow), concurrency: 1 });
    const { mutants } = await pool.mutants().finally(() => pool.close());
    assert.deepEqual([...new Set(mutants.map(({ element }) => element))], [ofType('epl').id]);
  });

  it('has a specification that awaits each alert that is due, and refuses any other', () => {
    const specification = parseSpecification({
      name: 'smart-bin.rml',
      text: ofType('monitor').specification,
    });
    assert.deepEqual(specification.warnings, []);
    const monitor = createMonitor(specification);
    for (const reading of everyReading) {
      assert.equal(monitor.check({ event: 'reading', value: reading }), undefined);
      const due = levelsOf(reading);
      assert.equal(monitor.verdict(), due.length > 0 ? 'pending' : 'accepted');
      const isTaken = (alertLevel) => !monitor.check({ event: 'alert', value: { ...reading, alertLevel } });
      assert.deepEqual([4, 3, 2, 1].filter(isTaken).reverse(), due);
      assert.equal(monitor.verdict(), 'accepted');
    }
  });
});
