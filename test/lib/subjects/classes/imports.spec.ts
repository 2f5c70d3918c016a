import assert from 'node:assert/strict';
import path from 'node:path';
import { run } from '../../../../app';
import { readSource } from '../../../../lib/base/input/files';
import { withImports } from '../../../../lib/subjects/classes/imports';
import { loadModel } from '../../../../lib/subjects/classes/model';
import { listMutants } from '../../../../lib/subjects/classes/mutants';
import { folderWith } from '../../../support/paths';

const LIBRARY = {
  'lib/units.use': 'model Units\nenum Metal { steel, brass }\nenum Unused { a }',
  'lib/parts.use': `import Metal from "units"
model Parts
class Bolt attributes metal : Metal  size : Integer init = 4 end
class Nut end
class Box end
class Frame end
association Holds between Bolt[0..1] Nut[*] role nuts end
association Packs between Box[1] Bolt[*] end
constraints
context Bolt inv fits: size > 0 and nuts->size() < 3
context Box inv never: false`,
};
const fileOf = (text, others) =>
  path.join(folderWith({ ...LIBRARY, 'rack.use': text, ...others }), 'rack.use');
const load = (text, others) => loadModel(withImports(readSource(fileOf(text, others))));
const namesIn = ({ classes, enumerations, associations, invariants }) =>
  [...classes.keys(), ...enumerations.keys(), ...associations.keys(), ...invariants.map(({ name }) => name)]
    .sort()
    .join(' ');

describe('a class model with imports', () => {
  const RACK = `import { Parts#Bolt } from 'lib/parts.use'
import Metal from "lib/units.use"
model Rack
class Frame attributes bolt : Parts#Bolt  metal : Metal end`;

  it('gets what it names, with the constraints, types and associations that this needs, and no more', () => {
    assert.equal(namesIn(load(RACK)), 'Bolt Bolt::fits Frame Holds Metal Nut');
    assert.equal(
      namesIn(load('import * from "lib/parts"\nmodel Rack')),
      'Bolt Bolt::fits Box Box::never Frame Holds Metal Nut Packs',
    );
  });

  it('keeps its own association of an imported name', () => {
    const { associations } = load(
      'import * from "lib/parts"\nmodel Rack association Packs between Box[1] Nut[*] end',
    );
    assert.equal(associations.get('Packs').ends[1].type.name, 'Nut');
  });

  it('is held to the constraints of what it imports', async () => {
    const scriptOf = (size) =>
      path.join(folderWith({ 'a.soil': `!create b : Bolt\n!b.size := ${size}\ncheck` }), 'a.soil');
    const [good, bad] = await Promise.all(
      [1, 0].map(async (size) => JSON.stringify(await run(fileOf(RACK), scriptOf(size)))),
    );
    assert.deepEqual(
      [good, bad].map((result) => result.includes('Bolt::fits')),
      [false, true],
    );
  });

  it('has mutants of its own text only', () => {
    const { mutants } = listMutants(load(RACK));
    assert.deepEqual([...new Set(mutants.map(({ element }) => element))], ['Frame']);
    assert.ok(mutants.every(({ place }) => /rack\.use:4\b/.test(place)));
  });

  for (const [text, cause, others] of [
    ['import Bolts from "lib/parts"', /rack\.use:1:8: .*parts\.use has no "Bolts".*"Bolt"/],
    ['import Units#Bolt from "lib/parts"', /rack\.use:1:8: .* is called Parts, and not Units/],
    ['\nimport * from "none"', /rack\.use:2:1: cannot import .*none\.use: no such file/],
    [
      'import * from "a"',
      /a\.use:1:1: the imports go round in a circle/,
      { 'a.use': 'import * from "rack"\nmodel A' },
    ],
    ['import * from "a"', /a\.use:2:7: expected a name/, { 'a.use': 'model A\nclass 1' }],
    [
      'import B from "a"',
      /a\.use:4:26: .*"Bool"/,
      { 'a.use': 'model A\nclass C end\n\n  class B attributes x : Bool end' },
    ],
    ['import Frame from "lib/parts"', /rack\.use:3:1: "Frame" is also declared in .*parts\.use/],
  ]) {
    it(`says ${cause.source}`, () =>
      assert.throws(() => load(`${text}\nmodel Rack\nclass Frame end`, others), cause));
  }
});
