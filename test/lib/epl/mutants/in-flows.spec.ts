import assert from 'node:assert/strict';
import { runCampaign, withPool } from '../../../../composition';
import { flowOf, node, scenarioOf, subjectOf } from '../../../support/flows';

const eplNode = (id, query) => node(id, 'shakedown-epl', { name: id, query }, ['out']);
const out = node('out', 'debug', { complete: 'payload' });

describe('EPL in the nodes of a flow', () => {
  it('is mutated along with the flow', async () => {
    const flow = flowOf(
      eplNode('hot', 'select temp from Room(temp > 30)'),
      eplNode('idle', 'select * from Door'),
      out,
    );
    const lines = [25, 31].map((temp, time) => ({ time, channel: 'hot', data: { payload: { temp } } }));
    const { results, sources } = await runCampaign({
      subject: subjectOf(flow),
      scenarios: [scenarioOf(lines)],
      concurrency: 1,
    });
    const resultOf = (element, words) =>
      results.find(
        ({ mutant }) => mutant.element === element && mutant.description.endsWith(`became \`${words}\``),
      );
    assert.deepEqual(
      [
        ['hot', 'temp >= 30'],
        ['hot', 'temp < 30'],
        ['idle', 'select rstream'],
      ].map(([element, words]) => resultOf(element, words).status),
      ['Survived', 'Killed', 'NoCoverage'],
    );
    const { mutant } = resultOf('hot', 'temp >= 30');
    assert.equal(mutant.operator, 'RRO');
    assert.equal(sources[mutant.source].text.slice(mutant.start, mutant.end), '>');
  });

  it('has no mutants where the query is broken, and the rest of the flow keeps its own', async () => {
    const subject = subjectOf(flowOf(eplNode('broken', 'select from'), out));
    const { mutants } = await withPool({ subject }, (pool) => pool.mutants());
    assert.ok(mutants.length > 0 && mutants.every(({ source }) => !source.endsWith('.epl')));
  });
});
