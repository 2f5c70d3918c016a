// The widgets of both Dashboards. A widget can send only what its settings allow.
import type { HintContext } from '../../analysis/inputs/context';
import { CERTAINTY } from '../../analysis/inputs/shape';
import { pathOf, type Value } from '../../analysis/inputs/values';
import { phrase, type Excerpt } from '../../analysis/mutations/excerpt';
import { numberIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { anyMessage } from '../../settings/inputs';
import type { Mutate } from '../../settings/mutator';
import { isWired, type NodeType, type SourceSupport } from '../node-type';
import * as ways from './ways';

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

/** Notes what a widget's texts show of a message. */
function read(node: FlowNode, msg: Value, context: HintContext): void {
  const { findings } = context;
  const texts = [node.label, node.format, node.title, node.color, node.content].map(textIn).join(' ');
  for (const [, path = ''] of texts.matchAll(/\bmsg\??\.(payload(?:\??\.\w+\b(?!\()|\[\d+\])*)/g))
    findings.member(msg, ...pathOf(path.replaceAll('?', '')));
  if (/gauge|chart|slider|numeric/.test(node.type))
    findings.expect(findings.member(msg, 'payload'), 1, CERTAINTY.guessed);
  if (/dropdown/.test(node.type)) ways.noteOptions(node, msg, context);
  const passes = node.passthru !== false && node.fwdInMessages !== false;
  if (passes && !/form|toast|control/.test(node.type)) context.send(0, msg);
}

const operated = (given: SourceSupport['ways']): Omit<NodeType, 'names'> => ({
  source: { ways: given },
  read,
});

export default [
  { names: ['ui_button', 'ui-button'], ...control(buttonLines), ...operated(ways.button) },
  { names: ['ui_switch', 'ui-switch'], ...control(switchLines), ...operated(ways.toggle) },
  { names: ['ui_form', 'ui-form'], ...control(), ...operated(ways.form) },
  {
    names: ['ui_dropdown', 'ui-dropdown', 'ui-radio-group', 'ui-button-group'],
    ...control(),
    ...operated(ways.choice),
  },
  {
    names: ['ui_slider', 'ui-slider', 'ui_numeric', 'ui-number-input'],
    ...control(stepLines),
    ...operated(ways.number),
  },
  { names: ['ui_date_picker'], ...control(), ...operated(ways.date) },
  { names: ['ui_colour_picker'], ...control(), ...operated(ways.colour) },
  { names: ['ui_text_input', 'ui-text-input'], ...control(), ...operated(ways.text) },
  { names: ['ui_text', 'ui-text', 'ui_gauge', 'ui_chart', 'ui-chart'], describe, read },
  { names: ['ui-gauge', 'ui-markdown'], read },
  { names: ['ui_template', 'ui-template'], ...operated(ways.template) },
  { names: ['ui_toast', 'ui-notification'], ...operated(ways.dialog) },
  { names: ['ui_ui_control', 'ui-control', 'ui-event'], ...operated(ways.page) },
  { names: ['ui-table', 'ui-file-input'], ...operated(anyMessage) },
] satisfies NodeType[];
