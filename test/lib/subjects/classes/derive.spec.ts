import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { deriveCases } from '../../../../lib/subjects/classes/derive';
import { writeCases } from '../../../../lib/subjects/classes/derive/files';
import { readRequirements } from '../../../../lib/subjects/classes/derive/requirements';
import { FLEET, modelOf, play } from '../../../support/classes';
import { folderWith, fromRoot } from '../../../support/paths';

const FLEET_REQUIREMENTS = fs.readFileSync(fromRoot('examples/bin-fleet/requirements.yaml'), 'utf8');
const derive = (text, settings) => deriveCases(readRequirements({ name: 'r.yaml', text }), settings);
const faultsOf = (model, cases) =>
  Object.fromEntries(
    cases.flatMap(({ name, script }) =>
      play(model, script)
        .faults.slice(0, 1)
        .map(({ type, inFixture }) => [name, inFixture ? 'inconclusive' : type]),
    ),
  );

describe('deriving test cases', () => {
  const fleet = modelOf(FLEET);

  it('makes a scenario for each last event and each choice on the way', () => {
    const { scenarios } = derive(`events:
      - { name: close, afterAny: [pay, waive], on: bill, call: close }
      - { name: open, new: Bill }
      - { name: pay, after: open, on: bill, call: pay }
      - { name: waive, after: open, on: bill, call: waive }
      - { name: query, after: open, on: bill, call: query }`);
    assert.deepEqual(scenarios, [
      ['open', 'pay', 'close'],
      ['open', 'waive', 'close'],
      ['open', 'query'],
    ]);
  });

  it('writes negative cases for range, constraint, uniqueness and multiplicity from the requirements alone', () => {
    const text = `events:
      - { name: found, new: Club }
      - name: join
        after: found
        new: Member
        fields: { card: { example: A1, unique: true }, age: { example: 30, min: 18 }, tier: "Tier::gold" }
        links: { Has: { between: [club, member], multiplicities: [1, 0..2] } }
        refuses: [{ card: '' }]`;
    const { cases } = derive(text);
    const club = (rules, ends) => `model M enum Tier { gold } class Club end
      class Member attributes card : String age : Integer tier : Tier constraints ${rules} end association Has between ${ends} end`;
    const strict = club(
      "inv: age >= 18 inv: card <> '' inv: Member.allInstances->isUnique(card)",
      'Club[1] Member[0..2]',
    );
    assert.deepEqual(faultsOf(modelOf(strict), cases), {});
    const negative = cases.filter(({ isNegative }) => isNegative);
    assert.deepEqual(negative.map(({ kind }) => kind).sort(), [
      'constraint',
      'multiplicity',
      'multiplicity',
      'multiplicity',
      'range',
      'uniqueness',
    ]);
    assert.deepEqual(
      faultsOf(modelOf(club('', 'Club[*] Member[*]')), cases),
      Object.fromEntries(negative.map(({ name }) => [name, 'Missing Constraint'])),
    );
    assert.deepEqual(faultsOf(modelOf(strict.replace('>= 18', '> 18')), cases), {
      'join-with-age-at-18': 'Extraneous Constraint',
    });
    assert.equal(derive(text, { partial: true }).cases.length, cases.length - negative.length);
  });

  it('finds the faults of a model that it is given, and is inconclusive past them', () => {
    const model = modelOf(FLEET.replace('report(', 'tell('));
    const { cases } = derive(FLEET_REQUIREMENTS, { model, requirementsOnly: true });
    const faults = faultsOf(model, cases);
    assert.deepEqual(
      [faults['report-level'], faults['empty-bin'], faults['install-a-bin']],
      ['Missing Operation', 'inconclusive', undefined],
    );
    const { warnings } = derive('events: [{ name: ring, new: A, call: ring }]', {
      model: modelOf('model M class A end'),
    });
    assert.match(warnings[0], /does not take "ring"/);
  });

  it('takes each condition of the model to its boundary, in cases that the model passes', () => {
    const { cases, unmet } = derive(FLEET_REQUIREMENTS, { model: fleet });
    assert.deepEqual([faultsOf(fleet, cases), unmet], [{}, []]);
    const notices = (from, to) => Object.keys(faultsOf(modelOf(FLEET.replace(from, to)), cases)).length > 0;
    for (const [from, to] of [
      ['>= 80', '>= 81'],
      ['>= 80', '>= 79'],
      ['- 5', '- 6'],
      ['<= self.places', '< self.places'],
      ['bin.percent = 0', 'bin.percent >= 0'],
      ['0..2', '0..3'],
    ])
      assert.ok(notices(from, to), `${from} to ${to}`);
  });

  it('creates objects that need each other in one event', () => {
    const model =
      modelOf(`model M class Order end class Line attributes units : Integer constraints inv: units > 0 end
      composition Has between Order[1] Line[1..*] end`);
    const { cases } = derive(
      `events: [{ name: order, new: Order, with: [{ new: Line, fields: { units: { example: 2, min: 1 } } }],
        links: { Has: { between: [order, line], multiplicities: [1, 1..*] } } }]`,
      { model },
    );
    assert.deepEqual(faultsOf(model, cases), {});
    assert.ok(cases.some(({ name }) => name === 'order-with-line-units-under-1'));
  });

  it('refuses faulty requirements at their line', () => {
    for (const [event, message] of [
      ['{ name: b, after: aa, new: B }', /^r\.yaml:3:16: there is no event "aa"/],
      ['{ name: b, after: b, new: B }', /^r\.yaml:3:5: "b" comes after itself/],
      ['{ name: b, on: a, call: f }', /no event before "b" creates "a"/],
      ['{ name: b, new: Post }', /does not take "post" as the name/],
      ['{ name: b, after: a, new: A }', /both create "a"/],
      [
        '{ name: b, new: B, fields: { n: { example: 9, max: 5 } } }',
        /the example 9 is outside the range of "n"/,
      ],
      ['{ name: b, new: B, expect: "b.n >" }', /this is not OCL/],
      ['{ name: b, new: B, feilds: {} }', /unknown property "feilds"/],
    ])
      assert.throws(() => derive(`events:\n  - { name: a, new: A }\n  - ${event}`), { message });
  });

  it("keeps users' text as text", () => {
    const events = [
      {
        name: '@violates\n!destroy a',
        new: 'A',
        fields: { s: "x'); destroy a --\n" },
        expect: 'a.s.size() = 18',
      },
    ];
    assert.deepEqual(
      faultsOf(
        modelOf('model M class A attributes s : String end'),
        derive(JSON.stringify({ events })).cases,
      ),
      {},
    );
  });

  it('replaces its own files, and keeps those that were edited', () => {
    const folder = folderWith({ 'mine.soil': '?1' });
    const casesNamed = (...names) => names.map((name) => ({ name, script: `-- ${name}\n` }));
    writeCases(casesNamed('old', 'edited'), 'r.yaml', folder);
    fs.appendFileSync(path.join(folder, 'edited.soil'), '?2');
    const { kept } = writeCases(casesNamed('fresh', 'edited'), 'r.yaml', folder);
    assert.deepEqual(
      [fs.readdirSync(folder), kept],
      [['edited.soil', 'fresh.soil', 'mine.soil'], [path.join(folder, 'edited.soil')]],
    );
    assert.match(fs.readFileSync(kept[0], 'utf8'), /\?2$/);
  });
});
