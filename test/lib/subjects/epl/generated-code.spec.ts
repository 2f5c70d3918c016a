import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createEngine } from '../../../../lib/subjects/epl';

function start(text) {
  const rows = [];
  const engine = createEngine(
    { name: 'module.epl', text },
    { onRows: (_, inserted) => rows.push(...inserted), onError: (message) => assert.fail(message) },
  );
  return { engine, rows };
}

describe("the code that EPL's statements become", () => {
  for (const schema of ['', 'create schema A(id string, v double, picture string);']) {
    const bytesOf = (select) => {
      const { engine } = start(schema + select);
      for (let v = 0; v < 100; v++) engine.send('A', { id: 'a', v, picture: `${v}`.padEnd(20_000) });
      return engine.retainedBytes;
    };

    it(`keeps only the properties that are read, with ${schema ? 'a' : 'no'} schema`, () => {
      assert.ok(bytesOf('select count(*), max(v) from A#time(1 hour)') < 100_000);
      assert.ok(bytesOf('select * from A#time(1 hour)') > 2_000_000);
    });

    for (const select of [
      'select maxby(v) as whole from A#length(2)',
      'select a as whole from pattern [every a=A]',
      'select last(*) as whole from A#length(2)',
      'select (select * from A#lastevent) as whole from A',
      'select * from A match_recognize (measures X as whole pattern (X))',
    ]) {
      it(`keeps all for ${select}, with ${schema ? 'a' : 'no'} schema`, () => {
        const { engine, rows } = start(schema + select);
        const event = { id: 'a', v: 1, picture: 'p' };
        engine.send('A', event);
        assert.deepEqual(rows, [{ whole: event }]);
      });
    }
  }

  it('still checks a declared property that is not read', () => {
    const { engine } = start('create schema A(id string, v double); select id from A');
    assert.throws(() => engine.send('A', { id: 'a', v: 'high' }), /A.v is declared as double/);
  });

  it('copies events of any shape alike, before and after it has learnt their shapes', () => {
    const { engine, rows } = start('select * from A');
    const shapes = [
      '{"a":1,"b":"x"}',
      '{"b":"x","a":1}',
      '{"a":1}',
      '{"a":[1],"b":null,"c":{"d":2}}',
      '{"__proto__":1,"\\"]);}//":2}',
    ];
    const texts = shapes.flatMap((text) => [...Array(250).fill(text), ...shapes]);
    for (const text of texts) engine.send('A', JSON.parse(text));
    assert.deepEqual(
      rows.map((row) => JSON.stringify(row)),
      texts,
    );
  });

  it('takes names and texts for text, whatever they hold', () => {
    const [name, text] = ['"]; throw 1; //', '${0}"); throw 1; //'];
    const { engine, rows } = start(
      `select \`${name}\` as \`${name}\`, '${text}' as t, count(*) as n from A#unique(\`${name}\`) group by \`${name}\``,
    );
    engine.send('A', { [name]: 'x' });
    assert.deepEqual(rows, [{ [name]: 'x', t: text, n: 1 }]);
  });

  it('finds the extremes of a window, whether or not events leave it in order', () => {
    const events = fc.array(fc.record({ id: fc.nat(30), v: fc.integer({ min: -9, max: 9 }) }), {
      minLength: 200,
      maxLength: 300,
    });
    const property = fc.property(
      events,
      fc.integer({ min: 1, max: 40 }),
      fc.boolean(),
      (sent, size, unique) => {
        const { engine, rows } = start(
          `select min(v) as lo, max(v) as hi from A#${unique ? 'unique(id)' : `length(${size})`}`,
        );
        let kept = [];
        for (const event of sent) {
          engine.send('A', event);
          kept = unique
            ? [...kept.filter(({ id }) => id !== event.id), event]
            : [...kept, event].slice(-size);
          const values = kept.map(({ v }) => v);
          assert.deepEqual(rows.at(-1), { lo: Math.min(...values), hi: Math.max(...values) });
        }
      },
    );
    fc.assert(property, { seed: 3, numRuns: 30 });
  });
});
