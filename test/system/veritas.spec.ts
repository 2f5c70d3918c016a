import assert from 'node:assert/strict';
import fs from 'node:fs';
import { countCatches, countFalseAlarms } from '../../bench/veritas/alarms';
import { MIRRORING, VACUUM } from '../../bench/veritas/case-studies';
import { EXAMPLES, fileOf, textOf } from '../../bench/veritas/examples';
import { simulate } from '../../bench/veritas/runs';
import { testFileOf } from '../../bench/veritas/test-files';
import { setOf } from '../support/adaptive';
import { runnerFor } from '../support/flows';
import { readExample } from '../support/node-pack';

for (const [study, counts, modes] of [
  [MIRRORING, [300, 36, 7], /tree synchronous.*redundant.*asynchronous/],
  [VACUUM, [120, 72, 17], /full.*reduced/],
]) {
  describe(`the case study "${study.name}"`, () => {
    const example = EXAMPLES.find((each) => each.study === study);
    const run = runnerFor(readExample(study.name));
    let set;
    before(() => (set = setOf(testFileOf(study))));

    it("has the paper's steps and tests, repeats, and reconfigures itself", () => {
      const conditions = {
        series: 'test',
        replicate: 1,
        drift: 1,
        fault: { kind: Object.keys(study.faults)[0], step: 60 },
      };
      const readings = simulate(study, conditions);
      assert.deepEqual(
        [readings.length, set.tests.length, set.tests.filter(({ invariant }) => invariant).length],
        counts,
      );
      assert.deepEqual(simulate(study, conditions), readings);
      assert.ok(
        readings.every((reading) => set.tests.every(({ measure }) => Number.isFinite(reading[measure]))),
      );
      assert.match(readings.map(({ mode }) => mode).join(), modes);
    });

    it('has far fewer false alarms with adaptive tests, which miss no fault that fixed ones catch', () => {
      const { fixed, adaptive } = countFalseAlarms(study, set, 3, 1);
      assert.ok(fixed > 1000 && adaptive < 0.15 * fixed, `${adaptive} of ${fixed}`);
      for (const [kind, { missed, readings }] of countCatches(study, set, 2))
        assert.deepEqual([kind, missed, readings.lost, readings.fixed > 0], [kind, 0, 0, true]);
    });

    it('is an example flow, which is up to date', async () => {
      assert.ok(
        fs.readFileSync(fileOf(example), 'utf8') === (await textOf(example)),
        'run node dist/bench/veritas/examples.js',
      );
    });

    it('follows the drift in that flow, and reports its fault', async () => {
      const watched = async (channel) => {
        const { payload } = readExample(study.name).find(({ name }) => name === channel);
        const { trace, errors } = await run([
          { time: 0, channel, data: { payload: JSON.parse(payload) } },
          { time: 20_000 },
        ]);
        assert.deepEqual(errors, []);
        return trace;
      };
      const outputsOf = (trace) => new Set(trace.map((line) => line.channel));
      const isWatched = ({ data }) => data.topic === example.watch;
      const healthy = await watched('healthy run');
      assert.deepEqual([[...outputsOf(healthy)], healthy.some(isWatched)], [['adaptations'], true]);
      assert.ok(outputsOf((await watched('run with a fault')).filter(isWatched)).has('faults'));
    });
  });
}
