// The widgets of both Dashboards. A widget can send only what its settings allow.
import { DEFAULT_SETTINGS } from '../../../base/events/event';
import type { Json } from '../../../base/input/json';
import { phrase, type Excerpt } from '../analysis/mutations/excerpt';
import { numberIn, objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { Mutate } from '../settings/mutator';
import { isWired, type NodeType } from './node-type';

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

type Lines = (node: FlowNode, mutate: Mutate, isFed: boolean) => (Excerpt | false)[];

/** An empty text and a timestamp are the editor's defaults, which flows seldom read. */
const buttonLines: Lines = (node, mutate) => [
  textIn(node.payload) !== '' &&
    node.payloadType !== 'date' &&
    node.enableClick !== false &&
    phrase('when pressed, send', mutate('WidgetValue').input('payload', 'payloadType')),
];

const switchLines: Lines = (node, mutate) =>
  ['on', 'off'].map(
    (state) =>
      `${state}value` in node &&
      phrase(`when ${state}, send`, mutate('WidgetValue').input(`${state}value`, `${state}valueType`)),
  );

/** Dashboard 1 rounds what it passes on. */
const stepLines: Lines = (node, mutate, isFed) => {
  const step = numberIn(node.step) ?? 0;
  const rounds = isFed && node.type.startsWith('ui_') && node.passthru !== false && step > 0;
  return [
    rounds &&
      phrase('round to steps of', mutate('WidgetValue').choice('step', String(step), [String(2 * step)])),
  ];
};

function describe({ type, label, title, mode }: FlowNode): string {
  const text = textIn(type === 'ui_gauge' ? title : label).trim();
  if (text !== '' && !text.includes('{{')) return text;
  return type.endsWith('input') && mode
    ? `${textIn(mode)} input`
    : type.slice('ui_'.length).replace(/[_-]/g, ' ');
}

/** A widget that a person operates, so it sends with no message. Its settings matter by what it sends. */
function control(ownLines: Lines = () => []): Omit<NodeType, 'names'> {
  return {
    describe,
    ties: { startsItself: true },
    mutants(node, mutate, isFed) {
      if (!isWired(node)) return [];
      const passKey = node.type === 'ui-button' ? 'emulateClick' : 'passthru';
      const mayPass = isFed && passKey in node && node.enableClick !== false && !node.type.endsWith('form');
      const hasTopic = textIn(node.topic) !== '' && node.topicType !== 'msg';
      return [
        ...ownLines(node, mutate, isFed),
        hasTopic && phrase('msg.topic =', mutate('Topic').input('topic', 'topicType')),
        mayPass && mutate('WidgetPassThrough').checkbox(passKey, 'send when a message arrives'),
      ];
    },
  };
}

/** They know their own payloads. */
const pressed: NodeType['source'] = { event: (_node, _payload, channel) => ({ channel, data: {} }) };

export default [
  { names: ['ui_button', 'ui-button'], ...control(buttonLines), source: pressed },
  { names: ['ui_switch', 'ui-switch'], ...control(switchLines), source: pressed },
  { names: ['ui_form', 'ui-form'], ...control(), source: { payload: filledForm } },
  {
    names: ['ui_dropdown', 'ui-dropdown', 'ui-radio-group', 'ui-button-group'],
    ...control(),
    source: { payload: firstOption },
  },
  {
    names: ['ui_slider', 'ui-slider', 'ui_numeric', 'ui-number-input'],
    ...control(stepLines),
    source: { payload: numberInRange },
  },
  { names: ['ui_date_picker'], ...control(), source: { payload: () => DEFAULT_SETTINGS.start } },
  { names: ['ui_colour_picker'], ...control() },
  {
    names: ['ui_text_input', 'ui-text-input'],
    ...control(),
    source: { payload: ({ mode }) => (mode === 'number' ? undefined : FORM_VALUES.get(mode)) },
  },
  { names: ['ui_text', 'ui-text', 'ui_gauge', 'ui_chart', 'ui-chart'], describe },
] satisfies NodeType[];
