import assert from 'node:assert/strict';
import fc from 'fast-check';
import { applyMutant, instrumentFlow } from '../../../../../lib/subjects/flow/mutants';
import { mutantsOf, node } from './helpers';

const flowOf = (func) => [node('f', 'function', { func })];

/** What the code tells `out`, returns or throws, and which points it reaches. */
function run(flow, a, b) {
  const seen = [];
  const reached = new Set(['node:f']);
  let turns = 0;
  const probe = {
    reach: (point) => void reached.add(point),
    loop() {
      if (++turns > 200) throw new RangeError('runaway');
    },
  };
  const body = new Function('__shakedown', 'out', 'a', 'b', flow[0].func);
  try {
    seen.push(['returned', body(probe, (value) => seen.push(value), a, b)]);
  } catch (error) {
    seen.push(['threw', error.name]);
  }
  return { seen, reached };
}

const fill = (parts, ...holes) =>
  fc.tuple(...holes).map((values) => parts.map((part, index) => part + (values[index] ?? '')).join(''));

const { statements: programs } = fc.letrec((tie) => {
  const [e, s, list] = [tie('expression'), tie('statement'), tie('statements')];
  // Endless recursion would end at another depth once instrumented.
  const inG = e.map((code) => code.replaceAll('g()', 'a'));
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b', '0', '2', 'true', '"s"', 'null', 'b++', 'typeof g', 'a?.x', '[a]'),
      fc.constantFrom('v', 'g()'),
      fill`(${e}${fc.constantFrom('&&', '||', '??', '<', '===', '+ ', '- ', '*')}${e})`,
      fill`(${e}?${e}:${e})`,
      fill`!${e}`,
      fill`out(${e})`,
      fill`(()=>${e})()`,
    ),
    statement: fc.oneof(
      { maxDepth: 3 },
      fill`out(${e})\n`,
      fill`a=${e};`,
      fill`var v=${e};`,
      fill`return ${e};`,
      fill`if(${e})${s}`,
      fill`if(${e}){${list}}else ${s}`,
      fill`{function g(){"use strict";out(this===undefined);return ${inG}}}`,
      fill`{out(g());return;function g(p=${inG}){return p}}`,
      fill`for(let i=0;i<2;i++)${s}`,
      fill`for(const k of[1,2])for(const j in[1])${s}`,
      fill`do ${s}while(false)\n`,
      fill`(()=>{l:for(const k of[1,2]){if(${e})continue l;${list}}})();`
        .map((code) => `;${code}`)
        .map((code) => `{${code}}`),
      fill`switch(${e}){case 0:let v2=1;${list}case 2:out(v2);break;default:${list}}`,
      fill`try{${list}}catch{${list}}`,
    ),
    statements: fc.array(s, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('')),
  };
});
const inputs = fc.constantFrom(0, 1, 2, null);

describe('instrumenting function code', () => {
  it('keeps behaviour and line numbers', () => {
    fc.assert(
      fc.property(programs, inputs, inputs, fc.boolean(), (func, a, b, coverage) => {
        const instrumented = instrumentFlow(flowOf(func), { coverage });
        assert.deepEqual(run(instrumented, a, b).seen, run(flowOf(func), a, b).seen);
        assert.equal(instrumented[0].func.split('\n').length, func.split('\n').length);
      }),
      { seed: 1, numRuns: 400 },
    );
  });

  it('reaches a point of every mutant that behaves differently', () => {
    let unreached = 0;
    fc.assert(
      fc.property(programs, inputs, inputs, (func, a, b) => {
        const flow = flowOf(func);
        const { seen, reached } = run(instrumentFlow(flow, { coverage: true }), a, b);
        for (const mutant of mutantsOf(flow)) {
          if (mutant.invalid || mutant.reachedBy.some((point) => reached.has(point))) continue;
          unreached += 1;
          assert.deepEqual(run(applyMutant(flow, mutant), a, b).seen, seen, mutant.description);
        }
      }),
      { seed: 2, numRuns: 250 },
    );
    assert.ok(unreached > 500);
  });

  for (const loop of [
    'while (true);',
    'for (;;) {}',
    'do continue; while (1)',
    'l: for (;;) for (;;) continue l',
  ]) {
    it(`lets the host stop ${loop}`, () => {
      assert.deepEqual(run(instrumentFlow(flowOf(loop), { coverage: false })).seen, [
        ['threw', 'RangeError'],
      ]);
    });
  }

  it('guards start-up and closing code too', () => {
    const flow = [node('f', 'function', { initialize: 'for(;;);', finalize: 'for(;;);' })];
    const [{ initialize, finalize }] = instrumentFlow(flow, { coverage: true });
    for (const code of [initialize, finalize])
      assert.deepEqual(run(flowOf(code)).seen, [['threw', 'RangeError']]);
  });

  it('names each node in its own points, though their code is the same', () => {
    const twins = instrumentFlow(
      ['f', 'g"'].map((id) => node(id, 'function', { func: 'a' })),
      { coverage: true },
    );
    assert.ok(run([twins[1]]).reached.has('code:g":func:0'));
  });

  it('shares nodes that need no change, or do not parse', () => {
    const flow = [...flowOf('while (a {'), ...flowOf('return msg'), node('r', 'rbe', { func: 'for(;;);' })];
    instrumentFlow(flow, { coverage: false }).forEach((each, index) => assert.equal(each, flow[index]));
  });
});
