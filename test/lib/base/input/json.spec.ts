import assert from 'node:assert/strict';
import path from 'node:path';
import { readLines } from '../../../../lib/base/input/files';
import { parseJson, placeInJson } from '../../../../lib/base/input/json';
import { folderWith } from '../../../support/paths';

describe('JSON input', () => {
  it('names the line, column and cause of a syntax error', () => {
    assert.throws(
      () => parseJson('{\n  "a": 1\n  "b": 2\n}', 'f.json'),
      /f\.json:3:3: .*a comma is expected/,
    );
    assert.throws(() => parseJson("{'a': 1}", 'f.jsonl', 7), /f\.jsonl:7:2: .*double quotes/);
  });

  it('refuses deep nesting without overflowing the stack', () => {
    const deep = '['.repeat(100_000) + ']'.repeat(100_000);
    assert.throws(() => parseJson(deep, 'f'), /f:1:201: .*200 levels/);
    assert.throws(() => parseJson('['.repeat(100_000), 'f'), /200 levels/);
  });

  it('places a missing value at its nearest ancestor', () => {
    const source = { name: 'f', text: '[\n {},\n {"a": 1}\n]' };
    assert.deepEqual(placeInJson(source, [1, 'a']), { file: 'f', line: 3, column: 8 });
    assert.deepEqual(placeInJson(source, [1, 'b']), { file: 'f', line: 3, column: 2 });
  });

  it('reads lines whose characters straddle chunks', () => {
    const lines = Array.from({ length: 9000 }, (_, index) => `é€😀 ${index}`);
    const file = path.join(folderWith({ f: `\uFEFF${lines.join('\n')}` }), 'f');
    assert.deepEqual(
      [...readLines(file)].map((line) => line.text),
      lines,
    );
  });
});
