import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { parseStringPromise } from 'xml2js';
import { Generation, scenarioLines } from '../../../lib/generate';
import { read, textOf, withFields } from './support';

const SITE = `<event_type name="Freezer">
  <block name="channel" value="&quot;id&quot;:7"/>
  <block name="site"><field name="town" type="String" quotes="true" value="Tromso"/></block>
  <block name="readings" repeat="1">
    <field name="tag" type="String" quotes="false" value="FZ"/>
    <field name="air" type="ComplexType"><field name="celsius" type="Float" value="-19.4"/></field>
  </block>
</event_type>`;
const TWO = `<event_type name="Terminal">
  <block name="Checkin" repeat="3"><field name="n" type="Integer" begin="1"/></block>
  <block name="Done" repeat="2"><field name="n" type="Integer" begin="1"/></block>
</event_type>`;
const asAttribute = (text) => [...text].map((character) => `&#${character.codePointAt(0)};`).join('');
const withText = (name, value) =>
  withFields(`<field name="${asAttribute(name)}" type="String" value="${asAttribute(value)}"/>`, 1);

describe('generated output', () => {
  it("has IoT-TEG's shapes", async () => {
    assert.deepEqual(JSON.parse(textOf(SITE, 'json')), {
      channel: { id: 7 },
      site: { town: 'Tromso' },
      readings: [{ tag: 'FZ', air: { celsius: -19.4 } }],
    });
    assert.equal(textOf(SITE, 'csv'), 'tag,air.celsius\nFZ,-19.4\n');
    const { xml } = await parseStringPromise(textOf(SITE, 'xml'), { explicitArray: false });
    assert.equal(xml.site.town._, '"Tromso"');
    assert.deepEqual(
      [xml.readings.feed.air.celsius._, xml.readings.feed.air.celsius.$.type],
      ['-19.4', 'Float'],
    );
  });

  it('has the same events in JSON and CSV, with a column for each optional field', () => {
    const definition = withFields(
      '<optionalfields><field name="a" type="String"/><field name="b" type="Integer"/></optionalfields>',
    );
    const expected = JSON.parse(textOf(definition, 'json')).feeds.map(({ a = '', b = '' }) => [a, String(b)]);
    assert.deepEqual(parse(textOf(definition, 'csv')), [['a', 'b'], ...expected]);
  });

  it('lets no cell start a formula, and leaves numbers alone', () => {
    const cells = ['=1+1', '+A1', '-2+3', '@SUM(1)', '\t=1', '-19.4'].map((value) =>
      parse(textOf(withText('=n', value), 'csv')).flat(),
    );
    assert.deepEqual(
      cells,
      ["'=1+1", "'+A1", "'-2+3", "'@SUM(1)", "'\t=1", '-19.4'].map((cell) => ["'=n", cell]),
    );
  });

  it('keeps any text as text', () => {
    const text = fc
      .string({ unit: fc.constantFrom(...'a1 <>&"\',;\n\r/é😀]', '{"$bigint":"1"}') })
      .map((rest) => `x${rest}x`);
    return fc.assert(
      fc.asyncProperty(text, text, async (name, value) => {
        const definition = withText(name, value);
        assert.deepEqual(JSON.parse(textOf(definition, 'json')).feeds, [{ [name]: value }]);
        assert.deepEqual(parse(textOf(definition, 'csv')), [[name], [value]]);
        const { xml } = await parseStringPromise(textOf(definition, 'xml'), { explicitArray: false });
        const [[tag, element], ...others] = Object.entries(xml.feeds.feed);
        assert.deepEqual([element.$.name ?? tag, element._, others], [name, value, []]);
      }),
      { seed: 1 },
    );
  });

  it('mixes several blocks into a scenario, and asks for one in CSV', () => {
    const lines = [...scenarioLines(new Generation(read(TWO)), { interval: 10, until: 100 })];
    assert.deepEqual(
      lines.map(({ time }) => time),
      [0, 10, 20, 30, 40, 100],
    );
    const on = (name) => lines.filter(({ channel }) => channel === name).map(({ data }) => data.n);
    assert.deepEqual(
      [on('Checkin'), on('Done')],
      [
        [1, 2, 3],
        [1, 2],
      ],
    );
    assert.throws(() => textOf(TWO, 'csv'), /--block from Checkin, Done/);
    assert.equal(textOf(TWO, 'csv', { block: 'Done' }), 'n\n1\n2\n');
  });

  it('varies intervals by no more than the jitter', () => {
    const times = [
      ...scenarioLines(new Generation(read(TWO), { count: 100 }), { interval: 10, jitter: 4 }),
    ].map(({ time }) => time);
    const gaps = times.slice(1).map((time, index) => time - times[index]);
    assert.ok(gaps.every((gap) => gap >= 6 && gap <= 14) && new Set(gaps).size > 3);
  });
});
