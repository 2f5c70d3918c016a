import assert from 'node:assert/strict';
import { generatedText, Generation, readDefinition } from '../../../lib/generate';

/** Example 3 of Gutiérrez-Madroñal et al., "Evolutionary mutation testing for IoT with recorded and generated events". */
export const EXAMPLE_3 = `
<?xml version="1.0" encoding="UTF-8"?>
<event_type name="TemperatureEvent">
  <block name="feeds" repeat="150">
    <field name="created_at" quotes="true" type="ComplexType">
      <attribute type="Date" format="yy-MM-dd"></attribute>
      <attribute type="String" format="T"></attribute>
      <attribute type="Time" format="hh:mm"></attribute>
    </field>
    <field name="entry_id" quotes="false" type="Integer" min="0" max="10000">
    </field>
    <field name="temperature" quotes="false" type="Float" min="0" max="500" precision="1"></field>
  </block>
</event_type>
`;

/** The fields start on line 3. */
export const withFields = (fields, repeat = 200) =>
  `<event_type name="E">\n<block name="feeds" repeat="${repeat}">\n${fields}\n</block>\n</event_type>`;

export const read = (text, files?) =>
  readDefinition({ name: 'd', text: typeof text === 'string' ? text : JSON.stringify(text, null, 2) }, files);
export const eventsOf = (text, options = {}) =>
  [...new Generation(read(text), options).mixed()].map(({ event }) => event);
export const textOf = (text, format, options = {}) =>
  [...generatedText(new Generation(read(text), options), format)].join('');
export const valuesOf = (attributes, count = 200, inside = '') =>
  eventsOf(withFields(`<field name="v" ${attributes}>${inside}</field>`, count)).map(({ v }) => v);
export const distinct = (values) => [...new Set(values)].sort((a, b) => (a < b ? -1 : 1));

export function assertAllMatch(values, pattern) {
  assert.ok(values.length > 0);
  for (const value of values) assert.match(value, pattern);
}
