import assert from 'node:assert/strict';
import fs from 'node:fs';
import { runnerFor } from '../../../support/flows';
import { fromRoot, parseLines } from '../../../support/paths';

// The expected values are what a real broker saw of Node-RED running in real time.
const cases = parseLines(fs.readFileSync(fromRoot('test/cases/flows.jsonl'), 'utf8'));
const inOrder = (events) => events.map((event) => JSON.stringify(event)).sort();

describe('headless flows against Node-RED in real time', () => {
  // The cases keep to their own ids and topics, so one worker can hold them all.
  const nodes = new Map(cases.flatMap(({ flow }) => flow).map((node) => [node.id, node]));
  const run = runnerFor([...nodes.values()]);

  for (const { name, scenario, until, expected } of cases) {
    it(name, async () => {
      const { trace } = await run(scenario, { until });
      const seen = trace.map(({ time, data: { topic, payload } }) => ({
        time: Math.round(time / 250) * 250,
        topic,
        payload: typeof payload === 'object' ? JSON.stringify(payload) : String(payload),
      }));
      assert.deepEqual(inOrder(seen), inOrder(expected));
    });
  }
});
