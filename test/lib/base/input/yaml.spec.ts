import assert from 'node:assert/strict';
import { parseYaml } from '../../../../lib/base/input/yaml';

/** `~` stands for a non-breaking space. */
const parse = (text) => parseYaml({ name: 'f.yaml', text: text.replaceAll('~', '\u00a0') }).value;

describe('a non-breaking space in YAML', () => {
  for (const [text, place] of [
    ['test:\n~~lower: 6', '2:1'],
    ['tests:\n  -~name: a', '2:4'],
    ['name: a\nlower:~6\nupper: 9', '2:7'],
    ['test:\n  lower:~6', '2:9'],
    ['test: { lower:~6, upper: 9 }', '1:15'],
    ['test: { lower: 6,~upper: 9 }', '1:18'],
    ['fresh air:~6', '1:11'],
  ])
    it(`is named where it would change the structure: ${JSON.stringify(text)}`, () => {
      assert.throws(() => parse(text), new RegExp(`f\\.yaml:${place}: this is a non-breaking space`));
    });

  it('is text within a name or a value', () => {
    assert.deepEqual(parse('fresh~air: 20~°C\n"a:~b": "~c"'), {
      'fresh\u00a0air': '20\u00a0°C',
      'a:\u00a0b': '\u00a0c',
    });
  });
});
