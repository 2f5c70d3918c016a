import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cases, SCHEMAS, subjectOf } from './support';

const a = (time, n, id = 'x') => ({ time, channel: 'A', data: { id, n, t: 0 } });

/** The watch result of each mutant whose description holds `words`, or undefined if it is not watched. */
async function watch(query, lines) {
  const { subject, run } = subjectOf(SCHEMAS + query, lines);
  const { mutants } = subject.mutants();
  const { watchResults, compared } = await run({ watch: mutants.map(({ id }) => id) });
  const of = (words) =>
    watchResults[mutants.find(({ description }) => description.split('became')[1].includes(words)).id];
  return { of, compared };
}

describe('watching EPL mutants', () => {
  it('counts where a condition comes out otherwise, and how near it came', async () => {
    const { of, compared } = await watch('select id from A(n > 10)', [a(1, 4), a(2, 13), a(3, 20)]);
    assert.deepEqual(of('n >= 10'), { reached: 3, changed: 0, distance: 4 });
    assert.deepEqual(of('n != 10'), { reached: 3, changed: 1 });
    assert.deepEqual(compared.toSorted(), [10, 13, 20, 4]);
  });

  it('sees no change where another condition decides, or a null meets a false', async () => {
    const { of } = await watch("select id from A(n > 10 and id = 'y')", [a(1, 10), a(2, null, 'y')]);
    assert.equal(of('n >= 10').changed, 0);
  });

  it('sees a column that is renamed, and an error that is new', async () => {
    assert.equal((await watch('select n * 1 from A', [a(1, 0)])).of('n * 2').changed, 1);
    assert.equal((await watch('select n * 1 as m from A', [a(1, 0)])).of('n * 2').changed, 0);
    assert.equal((await watch('select id from A(5 * n > 9)', [a(1, 0)])).of('5 % n').changed, 1);
  });

  it('covers windows, guards, aggregates and distinct', async () => {
    const lines = [a(0, 2), a(1500, 3), { time: 2500 }];
    const window = await watch('select sum(n) as s from A#time(3 sec)', lines);
    const changes = ['time(4', '3 hours', 'sum(distinct', 'select distinct', 'time(2', 'max(n)'];
    assert.deepEqual(
      changes.map((words) => window.of(words).changed),
      [0, 0, 0, 0, 1, 1],
    );
    const guard = await watch('select b.n from pattern [A -> b=A where timer:within(2 sec)]', lines);
    assert.deepEqual(
      ['b=A`', '2 milliseconds'].map((words) => guard.of(words).changed),
      [0, 1],
    );
  });

  it('leaves out a mutant that gives its stream another type', async () => {
    const { of } = await watch('insert into C select n * 1 as m from A; select m + 1 as k from C', [a(1, 2)]);
    assert.equal(of('n / 1'), undefined);
    assert.equal(of('n + 1').changed, 1);
  });

  it('gives up on a mutant that might run away in silence', async () => {
    const query = 'select * from pattern [every timer:interval(1 min) -> B]';
    const { of } = await watch(query, [{ time: 3_600_000 }]);
    assert.deepEqual([of('1 hours').changed, of('1 milliseconds').changed], [0, 1]);
  });

  it('never calls a mutant unchanged, unreached or equivalent if its own run differs', async () => {
    const proofs = { unchanged: 0, unreached: 0 };
    const sample = fc.record({ chosen: fc.constantFrom(...cases()), seed: fc.nat() });
    const property = fc.asyncProperty(sample, async ({ chosen, seed }) => {
      const [part] = fc.sample(fc.subarray(chosen.scenario), { seed, numRuns: 1 });
      const { subject, run } = subjectOf(chosen.epl, seed % 2 ? chosen.scenario : part);
      const mutants = subject.mutants().mutants.filter(({ invalid }) => !invalid);
      const original = await run({ coverage: 'mutants' });
      const { heard, watchResults } = await run({ watch: mutants.map(({ id }) => id) });
      assert.deepEqual(heard, original.heard);
      for (const mutant of mutants) {
        const unchanged = watchResults[mutant.id]?.changed === 0;
        const unreached = mutant.reachedBy?.every((point) => !original.reached.includes(point));
        if (!unchanged && !unreached && !mutant.equivalent) continue;
        proofs.unchanged += Number(unchanged);
        proofs.unreached += Number(unreached === true);
        const own = await run({ mutant, workLimit: 20 * original.work + 5000 });
        assert.deepEqual(
          [own.heard, own.runaway],
          [heard, undefined],
          `${chosen.name}: ${mutant.description}`,
        );
      }
    });
    await fc.assert(property, {
      seed: 6,
      numRuns: Number(process.env.PROPERTY_RUNS ?? 50),
      endOnFailure: true,
    });
    assert.ok(proofs.unchanged > 100 && proofs.unreached > 10, JSON.stringify(proofs));
  });
});

describe('what reaches an EPL mutant', () => {
  const pointsOf = (query) =>
    subjectOf(SCHEMAS + query, [])
      .subject.mutants()
      .mutants.at(-1).reachedBy;

  it('is an event of a type that it reads, of a subtype, or a row that is inserted there', () => {
    const query =
      "create schema C() inherits A; @name('feed') insert into A select id from B; select id from A";
    assert.deepEqual(pointsOf(query), ['type:A', 'feed', 'type:C']);
  });

  it('is any run, if a timer can wake it or it is fed unseen', () => {
    assert.equal(pointsOf('select count(*) from A output every 1 sec'), undefined);
    assert.equal(pointsOf('insert rstream into C select id from A#length(1); select id from C'), undefined);
  });
});

describe('a run of an EPL mutant', () => {
  it('takes events of a type that only the original reads', async () => {
    const lines = [a(1, 1), { time: 2, channel: 'B', data: {} }];
    const { subject, run } = subjectOf('select x.n as n from pattern [x=A -> B]', lines);
    const mutant = subject.mutants().mutants.find(({ operator }) => operator === 'PRE');
    assert.deepEqual((await run({ mutant })).heard, [{ time: 1, channel: 'statement-1', data: { n: 1 } }]);
  });

  it('gets past a timer that is set for the present', async () => {
    const query =
      'select x.n as n from pattern [every x=A -> (B where timer:within(0) or timer:interval(1))]';
    const { heard } = await subjectOf(query, [a(5, 1), a(5, 2), { time: 2000 }]).run();
    assert.deepEqual(
      heard.map(({ time, data }) => [time, data.n]),
      [
        [1005, 1],
        [1005, 2],
      ],
    );
  });
});
