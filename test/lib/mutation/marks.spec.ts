import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { addMarks, listMarks, readMarks, removeMarks } from '../../../app/jobs/mark';
import { listEplMutants } from '../../../lib/subjects/epl/mutants';
import { listFlowMutants } from '../../../lib/subjects/flow/mutants';
import { flowOf, fn, node } from '../../support/flows';
import { folderWith } from '../../support/paths';
import { CONTEXT } from '../subjects/flow/mutants/helpers';

const SUBJECT = { kind: 'flow', source: { name: 'flow' } };
const newFile = (text?) => path.join(folderWith(text === undefined ? {} : { 'm.yaml': text }), 'm.yaml');
const ofCode = (lines) => listFlowMutants(flowOf(fn('f', lines.join('\n'), [])), CONTEXT);
const ofEpl = (lines) =>
  listEplMutants({ name: 'q.epl', text: ['create schema E(a int, b int);', ...lines].join('\n') });
const lineOf = ({ sources }, { source, start }) =>
  sources[source].text.slice(0, start).split('\n').length - 1;

/** Marks the `>=` mutant on a line, and gives the line that the mark is on after each edit. */
function follow(listOf, lines, line, offset = 0) {
  const file = newFile();
  const list = listOf(lines);
  const { id } = list.mutants.find(
    (one) => one.replacement.includes('>=') && lineOf(list, one) === line + offset,
  );
  addMarks(file, SUBJECT, list, [id], 'why');
  return (edited) => {
    const after = listOf(edited);
    const [{ mutant }] = listMarks(file, SUBJECT, after);
    return mutant ? lineOf(after, mutant) - offset : 'stale';
  };
}

describe('marks on equivalent mutants', () => {
  const TEST = 'if (msg.a > 5) msg.n++;';

  it('follow a line of code, until it or what it stands in changes', () => {
    const after = follow(ofCode, ['if (msg.on) {', TEST, '}', 'return msg;'], 1);
    assert.equal(after(['let x;', 'if (msg.on) {', '// why', `    ${TEST}`, 'x = 1;', '}']), 3);
    assert.equal(after(['if (msg.on) {', TEST.replace('5', '6'), '}']), 'stale');
    assert.equal(after(['if (msg.on) {', '} else {', TEST, '}']), 'stale');
    assert.equal(after([TEST, 'if (msg.off) {', TEST, '}', 'if (msg.on) {', TEST, '}']), 5);
  });

  it('do not pass to an identical line, which inherits the id', () => {
    const after = follow(ofCode, ['a();', TEST, 'b();', TEST, 'c();'], 1);
    assert.equal(after(['a();', 'b();', TEST, 'c();']), 'stale');
    assert.equal(after([TEST, 'z();', 'a();', TEST, 'b();', TEST, 'c();']), 3);
    assert.equal(after(['a();', 'z();', TEST, 'b();', TEST, 'c();']), 2);
  });

  it('stay on their line or lapse, whichever line is added or deleted', () => {
    const edit = fc.record({ at: fc.nat(8), put: fc.constantFrom(undefined, TEST, 'other();') });
    const property = fc.property(
      fc.integer({ min: 1, max: 4 }),
      fc.nat(3),
      edit,
      (twins, nth, { at, put }) => {
        const lines = Array.from({ length: 2 * twins + 1 }, (_, line) =>
          line % 2 ? TEST : `step${line}();`,
        );
        const [marked, place] = [2 * (nth % twins) + 1, at % lines.length];
        const edited = put ? lines.toSpliced(place, 0, put) : lines.toSpliced(place, 1);
        const moved = marked + (place > marked ? 0 : put ? 1 : -1);
        const found = follow(ofCode, lines, marked)(edited);
        if (!put && place === marked) assert.equal(found, 'stale');
        else if (put === TEST && (place === marked || place === marked + 1)) assert.equal(found, 'stale');
        else assert.equal(found, moved);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 60 });
  });

  it('follow an EPL condition through edits of other statements and clauses', () => {
    const after = follow(ofEpl, ['select a from E', 'where a > 5;'], 1, 1);
    assert.equal(after(['select b from E where a > 5;', 'select a from E', 'where a > 5;']), 2);
    assert.equal(after(['select a,', 'b from E', 'where a > 5;']), 2);
    assert.equal(after(['select a from E', 'where b > 5;']), 'stale');
    const beside = follow(ofEpl, ['select a from E where a > 5;', 'select b from E where a > 5;'], 0, 1);
    assert.equal(beside(['select b from E where a > 5;']), 'stale');
  });

  it('keep the comments and the order of their file', () => {
    const list = ofCode([TEST]);
    const [first, second, third] = list.mutants.map(({ id }) => id);
    const file = newFile('# ours\n');
    addMarks(file, SUBJECT, list, [second, first], 'one: "two"\n# three');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('kind: flow', 'kind: flow # agreed'));
    addMarks(file, SUBJECT, list, [third, second], 'new');
    assert.deepEqual(
      readMarks(file, SUBJECT).map(({ id, note }) => [id, note]),
      [
        [second, 'new'],
        [first, 'one: "two"\n# three'],
        [third, 'new'],
      ],
    );
    removeMarks(file, SUBJECT, list, [first]);
    assert.deepEqual(
      readMarks(file, SUBJECT).map(({ id }) => id),
      [second, third],
    );
    assert.match(fs.readFileSync(file, 'utf8'), /^# ours\n[^]*kind: flow # agreed/);
    assert.deepEqual(readMarks(file, { ...SUBJECT, kind: 'epl' }), []);
  });

  it('are refused from a faulty file, with the place', () => {
    const read = (text) => () => readMarks(newFile(text), SUBJECT);
    assert.throws(read('version: 1\nmarks:\n  - id: abc\n'), /m\.yaml:3:5: .*needs the property "place"/);
    assert.throws(read('marks: []\nversion: 2\n'), /m\.yaml:2:1: .*later Shakedown/);
    assert.throws(read('version: 1\nmarks: [\n'), /m\.yaml:\d+:\d+: not valid YAML/);
  });

  it('are not stale on a part that does not run', () => {
    const file = newFile();
    const list = listFlowMutants(flowOf(fn('f', TEST, []), node('d', 'debug')), CONTEXT);
    addMarks(file, SUBJECT, list, [list.mutants[0].id], 'why');
    assert.deepEqual(removeMarks(file, SUBJECT, { sources: {}, mutants: [], leftOut: ['f'] }, 'stale'), []);
    assert.equal(removeMarks(file, SUBJECT, { sources: {}, mutants: [] }, 'stale').length, 1);
  });
});
