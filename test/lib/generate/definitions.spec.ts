import assert from 'node:assert/strict';
import fc from 'fast-check';
import { seededRandom } from '../../../lib/base/random/seeded';
import { domainsOf, Generation } from '../../../lib/generate';
import { InputError } from '../../../lib/base/input/input-error';
import { assertAllMatch, distinct, eventsOf, EXAMPLE_3, read, textOf, valuesOf, withFields } from './support';

const texts = (...values) => values.map((value) => `<attribute type="String" value="${value}"/>`).join('');

describe('IoT-TEG definitions', () => {
  it("generates the paper's Example 3", () => {
    const { feeds } = JSON.parse(textOf(EXAMPLE_3, 'json'));
    assert.equal(feeds.length, 150);
    for (const { created_at, entry_id, temperature } of feeds) {
      assert.match(created_at, /^\d\d-(0[1-9]|1[0-2])-[0-3]\dT(0[1-9]|1[0-2]):[0-5]\d$/);
      assert.ok(Number.isInteger(entry_id) && entry_id >= 0 && entry_id <= 10000);
      assert.ok(temperature >= 0 && temperature <= 500 && temperature === Number(temperature.toFixed(1)));
    }
  });

  it('gives the same events for a seed, and others for another', () => {
    assert.deepEqual(eventsOf(EXAMPLE_3, { seed: 4 }), eventsOf(EXAMPLE_3, { seed: 4 }));
    assert.notDeepEqual(eventsOf(EXAMPLE_3, { seed: 4 }), eventsOf(EXAMPLE_3, { seed: 5 }));
  });

  for (const [attributes, expected] of [
    ['type="Integer"', [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]],
    ['type="integer" MIN=" -1" max="1 "', [-1, 0, 1]],
    ['type="Integer" max="2"', [0, 1, 2]],
    ['type="Integer" min="7"', [7, 8, 9]],
    ['type="Integer" min="20"', [20, 21, 22, 23, 24, 25, 26, 27, 28, 29]],
    ['type="Integer" max="-1"', [-10, -9, -8, -7, -6, -5, -4, -3, -2, -1]],
    ['type="Float" min="9.8" precision="1"', [9.8, 9.9, 10]],
    ['type="Time" format="HH:mm" min="23:58"', ['23:58', '23:59']],
    ['type="Time" format="HH:mm" max="00:01"', ['00:00', '00:01']],
    ['type="Date" max="1900-01-02"', ['1900-01-01', '1900-01-02']],
    ['type="Integer" value="05"', [5]],
    ['type="Integer" value="05" quotes="TRUE"', ['05']],
    ['type="Float" min="9.75" max="10" precision="1"', [9.8, 9.9, 10]],
    ['type="Float" min="-0.1" max="0.1" long="1" quotes="true"', ['-0.1', '0.0', '0.1']],
    ['type="Float" value="1.005" precision="2"', [1.01]],
    ['type="String" length="1" endcharacter="C"', ['A', 'B', 'C']],
    ['type="String" long="1" end="B" kind="low"', ['a', 'b']],
    ['type="Alphanumeric" length="1" endcharacter="B" case="low"', [...'0123456789ab']],
    ['type="Boolean"', [false, true]],
    ['type="Boolean" isnumeric="true"', [0, 1]],
    ['type="Boolean" kind="n" value="true"', [1]],
    ['type="Time" mode="hh"', ['01', '02', '03', '04', '05', '06', '07', '08', '09', '10', '11', '12']],
    ['type="Date" min="2024-02-28" max="2024-03-01"', ['2024-02-28', '2024-02-29', '2024-03-01']],
  ]) {
    it(`draws exactly the values of ${attributes}`, () =>
      assert.deepEqual(distinct(valuesOf(attributes)), expected));
  }

  for (const [attributes, expected] of [
    ['type="Integer" begin="1" end="6" step="2"', [1, 3, 5, 1]],
    ['type="Float" begin="0.3" end="0" step="-0.1"', [0.3, 0.2, 0.1, 0, 0.3]],
    ['type="String" begin="Y" end="AB" step="1"', ['Y', 'Z', 'AA', 'AB', 'Y']],
    [
      'type="Date" begin="2024-01-31" end="2024-03-31" step="1" unit="MONTH"',
      ['2024-01-31', '2024-02-29', '2024-03-31', '2024-01-31'],
    ],
    [
      'type="Time" format="h:mm a" begin="12:30 PM" end="11:30 AM" step="-30" unit="MINUTE"',
      ['12:30 PM', '12:00 PM', '11:30 AM', '12:30 PM'],
    ],
    [
      `type="Date" format="EEE d MMM yyyy 'day' DD" begin="Thu 1 Feb 2024 day 32" end="Fri 2 Feb 2024 day 33"`,
      ['Thu 1 Feb 2024 day 32', 'Fri 2 Feb 2024 day 33'],
    ],
  ]) {
    it(`counts through ${attributes}`, () =>
      assert.deepEqual(valuesOf(attributes, expected.length), expected));
  }

  it('keeps every digit of a Long', () => {
    const definition = withFields(
      '<field name="v" type="Long" min="1300000000000000001" max="1300000000000000003"/>',
    );
    for (const format of ['json', 'csv', 'xml'])
      assert.deepEqual(distinct(textOf(definition, format).match(/(?<!")\b\d{19}/g)), [
        '1300000000000000001',
        '1300000000000000002',
        '1300000000000000003',
      ]);
    assert.match(textOf(definition, 'scenario'), /"v":130{16}[123]\}/);
  });

  it('joins attributes, nests fields and chooses one', () => {
    const month = '<attribute type="Integer" value="05"/>';
    assertAllMatch(valuesOf('type="Mac"', 5, `<type name="Mac">${texts('m-')}${month}</type>`), /^m-05$/);
    assert.deepEqual(
      valuesOf('type="ComplexType"', 1, `<attribute type="Integer" value="2"/>${texts('.')}${month}`),
      [2.05],
    );
    assert.deepEqual(valuesOf('type="ComplexType"', 1, '<field name="a" type="String" value="x"/>'), [
      { a: 'x' },
    ]);
    assert.deepEqual(distinct(valuesOf('type="ComplexType" get="true"', 50, texts('on', 'off'))), [
      'off',
      'on',
    ]);
  });

  it('keeps dependent and injected fields in step', () => {
    const choice = (name, dependence, ...values) =>
      `<field name="${name}" type="ComplexType" dependence="${dependence}" injectable="true">${texts(...values)}</field>`;
    const events = eventsOf(
      withFields(`${choice('colour', true, 'red', 'blue')} ${choice('size', true, 'S', 'L')}
        ${choice('hex', 'colour', 'f00', '00f')} ${choice('cm', 'AnyWord', '1', '9')}
        <field name="copy" type="ComplexType"><inject name="colour"/></field>`),
    );
    assert.deepEqual(distinct(events.map(({ colour, hex, copy }) => `${colour} ${hex} ${copy.colour}`)), [
      'blue 00f blue',
      'red f00 red',
    ]);
    assert.deepEqual(distinct(events.map(({ size, cm }) => size + cm)), ['L9', 'S1']);
  });

  it("injects a header's value into every event", () => {
    const { site, feeds } = JSON.parse(
      textOf(
        `<event name="E"><block name="site"><field name="id" type="String" injectable="true"/></block>
        <block name="feeds" repeat="2"><inject name="id"/></block></event>`,
        'json',
      ),
    );
    assert.deepEqual(feeds, [site, site]);
  });

  for (const [attribute, expected] of [
    ['mandatory="true"', ['a', 'a,b', 'b']],
    ['possibleempty="false"', ['a', 'a,b', 'b']],
    ['mandatory="false"', ['', 'a', 'a,b', 'b']],
  ]) {
    it(`varies optional fields with ${attribute}`, () => {
      const fields = '<field name="a" type="Boolean"/><field name="b" type="Boolean"/>';
      const events = eventsOf(withFields(`<optionalfields ${attribute}>${fields}</optionalfields>`));
      assert.deepEqual(distinct(events.map((event) => Object.keys(event).join())), expected);
    });
  }

  it('keeps both fields of one name, and says so', () => {
    const definition = withFields(
      '<field name="a" type="Integer" value="1"/>\n<field name="a" type="Integer" value="2" precision="1"/>',
      1,
    );
    assert.deepEqual(eventsOf(definition), [{ a: 1, a_2: 2 }]);
    assert.match(
      read(definition).warnings.join('\n'),
      /^d:4:42: "precision" has no effect here\nd:4:8: .*"a_2"$/,
    );
  });

  it('draws events for a search, and tells which values are allowed', () => {
    const [domain] = domainsOf(read(EXAMPLE_3));
    assert.deepEqual(domain.draw(seededRandom(1)), domain.draw(seededRandom(1)));
    assert.ok(domain.allows([], domain.draw(seededRandom(2))));
    const allowed = (name, values) => values.filter((value) => domain.allows([name], value));
    assert.deepEqual(
      allowed('temperature', [-0.1, 0, 400.1, 400.15, 500, 500.1, '5', null]),
      [0, 400.1, 500],
    );
    assert.deepEqual(
      allowed('created_at', ['24-02-29T12:00', '23-02-29T12:00', '24-02-29T13:00', '24-02-29']),
      ['24-02-29T12:00'],
    );
    assert.deepEqual(allowed('other', [1]), []);
  });
});

describe('behaviours', () => {
  const THAW = `<custom_conditions simulations="4">
    <variables><variable name="cold" min="-22" max="-18"/><variable name="warm" value="$(cold) + 3 * (7 - 2)"/></variables>
    <rules>
      <rule weight="0.6" value="$(cold)"/>
      <rule weight="0.2" min="$(cold)" max="$(warm)" sequence="inc"/>
      <rule weight="0" min="$(cold)" max="$(warm)" sequence="dec"/>
    </rules></custom_conditions>`;
  const named = withFields('<field name="v" type="Float" precision="1" custom_behaviour="thaw.xml"/>');

  it('runs the rules in order in each simulation, with fresh variables', () => {
    const values = valuesOf('type="Float" precision="1"', 200, THAW);
    const colds = [0, 50, 100, 150].map((start) => {
      const [steady, rising, falling] = [
        [0, 30],
        [30, 40],
        [40, 50],
      ].map(([from, to]) => values.slice(start + from, start + to));
      const [cold, ...others] = distinct(steady);
      assert.ok(others.length === 0 && cold >= -22 && cold <= -18);
      assert.deepEqual(
        rising,
        rising.toSorted((a, b) => a - b),
      );
      assert.deepEqual(
        falling,
        falling.toSorted((a, b) => b - a),
      );
      assert.ok(
        rising[9] > cold && [...rising, ...falling].every((value) => value >= cold && value <= cold + 15.01),
      );
      return cold;
    });
    assert.ok(distinct(colds).length > 1);
  });

  it('counts a weight of 1 or more in events', () => {
    const rules =
      '<rule weight="2" value="1"/><rule weight="1" value="-2 * -1"/><rule weight="0" value="9 / 3"/>';
    const behaviour = `<custom_conditions simulations="2"><rules>${rules}</rules></custom_conditions>`;
    assert.deepEqual(valuesOf('type="Integer"', 10, behaviour), [1, 1, 2, 3, 3, 1, 1, 2, 3, 3]);
  });

  it('is the same from a file, by name in the definition, or inside the field', () => {
    const inside = valuesOf('type="Float" precision="1"', 200, THAW);
    const fromFile = new Generation(read(named, (name) => ({ name, text: THAW })));
    const byName = named.replace('</event_type>', `${THAW.replace(' ', ' name="thaw.xml" ')}$&`);
    assert.deepEqual(
      [...fromFile.mixed()].map(({ event }) => event.v),
      inside,
    );
    assert.deepEqual(
      eventsOf(byName).map(({ v }) => v),
      inside,
    );
  });

  for (const [from, to, message] of [
    ['$(warm)" sequence="inc', '$(hot)" sequence="inc', /thaw.xml:5:40: .*"hot", which no earlier/],
    ['3 * (7 - 2)', '1 / ($(cold) + 20)', /thaw.xml:2:\d+: .*can divide by zero/],
    ['3 * (7 - 2)', '1,5', /thaw.xml:2:\d+: .*unexpected ","/],
    ['"0.2"', '"0.5"', /thaw.xml:5:13: .*shares to more than 1/],
  ]) {
    it(`places the fault ${to} in the behaviour's own file`, () =>
      assert.throws(() => read(named, (name) => ({ name, text: THAW.replace(from, () => to) })), message));
  }
});

describe('a wrong definition', () => {
  for (const [fields, message] of [
    ['<field name="a" type="Flaot"/>', /^d:3:17: type="Flaot" is not a type; the types are Integer, /],
    ['<field name="a"\n  type="Float" min="5" max="1"/>', /^d:4:16: min="5" is above max="1"/],
    [
      '<field name="a" type="Date" max="1800-01-01"/>',
      /^d:3:29: max="1800-01-01" is before min="1900-01-01"/,
    ],
    ['<field name="a" type="Float" min="0,5" max="1"/>', /^d:3:30: .*after a point/],
    ['<field name="a" type="Integer" min="0.5" max="1"/>', /^d:3:32: .*not a whole number/],
    ['<field name="a" type="Float" min="0.01" max="0.02" precision="1"/>', /^d:3:52: no number from/],
    ['<field name="a" type="Float" maximum="1"/>', /^d:3:30: <field> has no attribute "maximum"/],
    ['<field name="a" type="Integer" begin="5" end="1" step="1"/>', /^d:3:50: .*leads away/],
    ['<field name="a" type="Date" format="yyyy-MM-ddTHH"/>', /^d:3:29: .*write it 'T'/],
    [`<field name="a" type="Date" format="${'dM'.repeat(20)}"/>`, /^d:3:29: .*more than 12 parts/],
    ['<field name="a" type="String" case="mixed"/>', /^d:3:31: .*must be one of low/],
    ['<field name="a" type="String" length="999999999"/>', /^d:3:31: .*from 0 to 1000000/],
    ['<field type="String"/>', /^d:3:1: <field> needs the attribute "name"/],
    ['<feild name="a"/>', /^d:3:1: <feild> cannot stand in <block>/],
    ['<field name="a" type="ComplexType"/>', /^d:3:1: a ComplexType needs/],
    [
      `<field name="a" type="ComplexType" dependence="b">${texts('x')}</field>`,
      /^d:3:36: .*an earlier field/,
    ],
    ['<inject name="a"/>', /^d:3:9: .*injectable/],
    ['<field name="a" type="String">', /^d:4:1: not valid XML: missing end tag for element field/],
    ['<field name="a" type="ComplexType">'.repeat(60) + '</field>'.repeat(60), /^d:3:\d+: .*nested deeper/],
  ]) {
    it(`gets its line and the cause: ${message.source.slice(0, 50)}`, () =>
      assert.throws(() => read(withFields(fields)), { name: 'InputError', message }));
  }

  it('expands no entity that a document type declares', () => {
    const doctype = '<!DOCTYPE event_type [<!ENTITY word "expanded">]>';
    const text = doctype + withFields('<field name="a" type="String" value="&word;"/>');
    assert.throws(() => read(text), /d:3:\d+: not valid XML: .*&word;/);
  });

  it('is either refused with a line, or gives events that it allows, however it is mangled', () => {
    const values = fc.constantFrom(
      '',
      '-1',
      '0',
      '1e400',
      '1e30',
      '0.5',
      'true',
      'Long',
      'Time',
      'Z',
      "'",
      'yyD',
      '__proto__',
    );
    const names = fc.constantFrom(
      'type',
      'min',
      'begin',
      'end',
      'step',
      'value',
      'long',
      'format',
      'get',
      'dependence',
    );
    const edit = fc.tuple(fc.nat(), fc.option(names), values);
    fc.assert(
      fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
        const text = edits.reduce((edited, [at, name, value]) => {
          const found = [...edited.matchAll(/(\w+)="[^"]*"/g)].slice(5);
          const { 0: old, 1: own, index } = found[at % found.length];
          return `${edited.slice(0, index)}${name ?? own}="${value}"${edited.slice(index + old.length)}`;
        }, EXAMPLE_3);
        try {
          const [domain] = domainsOf(read(text));
          assert.ok(domain.allows([], domain.draw(seededRandom(1))), text);
        } catch (error) {
          if (!(error instanceof InputError && error.place?.line)) throw error;
        }
      }),
      { seed: 1, numRuns: Number(process.env.RUNS ?? 500) },
    );
  });
});
