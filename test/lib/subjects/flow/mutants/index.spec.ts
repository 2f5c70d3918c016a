import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import { applyMutant, listFlowMutants } from '../../../../../lib/subjects/flow/mutants';
import { fromRoot } from '../../../../support/paths';
import { CONTEXT, mutantsOf, node, TAB } from './helpers';

const logic = (id, more = {}) => node(id, 'function', { func: 'return a > b', ...more });
const elements = (flow) => [...new Set(mutantsOf(flow).map(({ element }) => element))];

function checkList(flow) {
  const before = JSON.stringify(flow);
  const { mutants, sources } = listFlowMutants(flow, CONTEXT);
  assert.equal(new Set(mutants.map(({ id }) => id)).size, mutants.length);
  for (const mutant of mutants) {
    const { text } = sources[mutant.source];
    assert.ok(mutant.start <= mutant.end && mutant.end <= text.length);
    assert.notEqual(text.slice(mutant.start, mutant.end), mutant.replacement);
    const mutated = applyMutant(flow, JSON.parse(JSON.stringify(mutant)));
    const changed = flow.filter((original, index) => mutated[index] !== original);
    assert.ok(changed.length >= 1 && changed.length <= 2);
    assert.notDeepEqual(mutated, flow, mutant.description);
  }
  assert.equal(JSON.stringify(flow), before);
  return mutants.length;
}

describe('the mutants of a flow', () => {
  it("are well formed for each of Node-RED's own examples", () => {
    const folder = fromRoot('node_modules/@node-red/nodes/examples');
    const files = fs.readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.json'));
    const counts = files.map((file) => checkList(JSON.parse(fs.readFileSync(`${folder}/${file}`, 'utf8'))));
    assert.ok(counts.filter((count) => count > 0).length > 100);
  });

  it('are listed whatever the settings hold', () => {
    const keys =
      'rules props env links in out func payload property duration op1 gap crontab topic name'.split(' ');
    const entry = fc.dictionary(
      fc.constantFrom('t', 'v', 'vt', 'p', 'to', 'tot', 'wires'),
      fc.constantFrom(
        'set',
        'move',
        'gt',
        'btwn',
        'regex',
        'json',
        'jsonata',
        'num',
        '(',
        '',
        1,
        null,
        [],
        {},
      ),
    );
    const settings = fc.dictionary(
      fc.constantFrom(...keys),
      fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.array(entry)),
    );
    const types = fc.constantFrom(
      'switch',
      'change',
      'inject',
      'trigger',
      'rbe',
      'function',
      'group',
      'link out',
    );
    fc.assert(
      fc.property(types, settings, (type, values) => void checkList([TAB, node('n', type, values)])),
      { seed: 3, numRuns: 400 },
    );
  });

  it('leave out what a deploy does not start', () => {
    const flow = [
      TAB,
      { id: 'off', type: 'tab', disabled: true },
      ...['used', 'nested', 'unused'].map((id) => ({ id, type: 'subflow' })),
      node('i1', 'subflow:used', { wires: [['disabled']] }),
      node('i2', 'subflow:nested', { z: 'used' }),
      node('i3', 'subflow:unused', { z: 'off' }),
      node('i4', 'subflow:unused', { d: true }),
      logic('disabled', { d: true }),
      ...['off', 'nested', 'unused'].map((z) => logic(`in ${z}`, { z })),
    ];
    assert.deepEqual(elements(flow), ['in nested']);
  });

  it('keep their ids when other lines, rules or nodes change', () => {
    const rule = { t: 'eq', v: 'on' };
    const ids = (flow) => mutantsOf(flow).map(({ id }) => id);
    const original = ids([
      logic('f', { func: 'if (a > 1) {\n  b = 2;\n}', wires: [['s']] }),
      node('s', 'switch', { rules: [rule] }),
    ]);
    const edited = ids([
      logic('new'),
      node('s', 'switch', { name: 'renamed', rules: [{ t: 'true' }, rule] }),
      logic('f', { func: 'c = a > 1;\n  if (a > 1) {\n    c = 3;\n    b = 2;\n  }', wires: [['new', 's']] }),
    ]);
    assert.ok(original.length > 10);
    assert.deepEqual(
      original.filter((id) => !edited.includes(id)),
      [],
    );
  });

  it('have a place and a file that tell namesakes apart', () => {
    const flow = [
      TAB,
      logic('a', { name: 'in/out' }),
      logic('b'),
      logic('c'),
      node('d', 'mqtt out', { topic: 'pump' }),
      node('e', 'switch', { property: 'payload', rules: [{ t: 'true' }] }),
    ];
    assert.deepEqual(
      [...new Set(mutantsOf(flow).map(({ place, source }) => `${place} | ${source}`))],
      [
        'Home › in/out | Home/in_out.js',
        'Home › function (b) | Home/function (b).js',
        'Home › function (c) | Home/function (c).js',
        'Home › mqtt out pump | Home/mqtt out pump.txt',
        'Home › switch on payload | Home/switch on payload.txt',
      ],
    );
  });

  it('stay small in a long function', () => {
    const func = `if (a && b) {\n${'total = total + step;\n'.repeat(500)}}`;
    for (const mutant of mutantsOf([logic('f', { func })])) assert.ok(JSON.stringify(mutant).length < 600);
  });
});
