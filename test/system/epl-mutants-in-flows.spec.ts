import assert from 'node:assert/strict';
import { runCampaign, withPool } from '../../app/subjects';
import { flowOf, node, scenarioOf, subjectOf } from '../support/flows';
import { checkWatchResults } from '../support/watching';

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

  describe('when watched', () => {
    const watched = async (query, temperatures) => {
      const lines = temperatures.map((temp, at) => ({
        time: 1000 * at,
        channel: 'hot',
        data: { payload: { temp } },
      }));
      const subject = subjectOf(flowOf(eplNode('hot', query), out));
      const { wrong, rows } = await checkWatchResults(subject, [scenarioOf([...lines, { time: 9000 }])]);
      assert.deepEqual(wrong, []);
      return (words) => rows.find(({ label }) => label.endsWith(`became \`${words}\``));
    };

    it('shows which mutants give the same rows, and how near they came', async () => {
      const of = await watched('select temp from Room(temp > 30)#time(2 sec)', [25, 33]);
      assert.equal(of('temp >= 30').changed, 0);
      assert.ok(of('temp >= 30').distance > 0);
      assert.equal(of('#time(3 sec)').changed, 0);
      assert.ok(of('temp < 30').changed > 0);
    });

    it('proves nothing once a timer has given rows', async () => {
      const of = await watched('select temp from Room(temp > 30)#time_batch(2 sec)', [25, 33]);
      assert.ok(of('temp >= 30').changed > 0);
    });
  });

  it('gives the flow hints, for the topic of each event type', async () => {
    const query = 'select * from pattern [Room(temp > 30, wet = 1) -> Door(open) where timer:within(5 sec)]';
    const flow = flowOf(
      node('in', 'mqtt in', { topic: '#', datatype: 'json' }, ['query']),
      eplNode('query', query),
      out,
    );
    const { inputs, conditions, durations } = await withPool({ subject: subjectOf(flow) }, (pool) =>
      pool.ask('hints'),
    );
    const show = ({ path, operator, value }) => `${path.join('.')} ${operator} ${value}`;
    const shown = conditions.map(
      ({ input, terms }) => `${inputs[input].example['topic']}: ${terms.map(show).join(', ')}`,
    );
    for (const wanted of ['Room: payload.temp > 30, payload.wet = 1', 'Door: payload.open = true'])
      assert.ok(shown.includes(wanted), shown.join('\n'));
    assert.ok(!shown.some((condition) => /^Door.*temp/.test(condition)));
    assert.deepEqual(durations, [5000]);
  });

  it('has no mutants where the query is broken, and the rest of the flow keeps its own', async () => {
    const subject = subjectOf(flowOf(eplNode('broken', 'select from'), out));
    const { mutants } = await withPool({ subject }, (pool) => pool.mutants());
    assert.ok(mutants.length > 0 && mutants.every(({ source }) => !source.endsWith('.epl')));
  });
});
