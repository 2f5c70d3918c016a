// The widgets of both Dashboards. A widget can send only what its settings allow.
import { DEFAULT_SETTINGS } from '../../../base/events/event';
import type { Json } from '../../../base/input/json';
import { objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { NodeType } from './node-type';

/** What a person might type in each type of a form's field. */
const FORM_VALUES = new Map<unknown, Json>([
  ['number', 1],
  ['checkbox', true],
  ['switch', true],
  ['email', 'user@example.com'],
  ['date', '2024-01-01'],
  ['time', '12:00'],
]);

function filledForm({ options }: FlowNode): Json {
  const fields = objectsIn(options).map(({ key, value, type }) => [
    textIn(key ?? value),
    FORM_VALUES.get(type) ?? 'example',
  ]);
  return Object.fromEntries(fields) as Json;
}

function firstOption({ options, multiple }: FlowNode): Json | undefined {
  const value = objectsIn(options)[0]?.value;
  return multiple && value !== undefined ? [value] : value;
}

const numberInRange = ({ min, max }: FlowNode): number =>
  Math.min(Math.max(1, Number(min) || 0), /\d/.test(textIn(max)) ? Number(max) : Infinity);

export default [
  {
    names: ['ui_button', 'ui-button', 'ui_switch', 'ui-switch'],
    // They know their own payloads.
    source: { event: (_node, _payload, channel) => ({ channel, data: {} }) },
  },
  { names: ['ui_form', 'ui-form'], source: { payload: filledForm } },
  {
    names: ['ui_dropdown', 'ui-dropdown', 'ui-radio-group', 'ui-button-group'],
    source: { payload: firstOption },
  },
  { names: ['ui_slider', 'ui-slider', 'ui_numeric', 'ui-number-input'], source: { payload: numberInRange } },
  { names: ['ui_date_picker'], source: { payload: () => DEFAULT_SETTINGS.start } },
  {
    names: ['ui_text_input', 'ui-text-input'],
    source: { payload: ({ mode }) => (mode === 'number' ? undefined : FORM_VALUES.get(mode)) },
  },
] satisfies NodeType[];
