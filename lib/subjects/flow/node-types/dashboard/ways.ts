// What a person can make each widget send.
import { parseExpressionAt, type AnyNode } from 'acorn';
import { DEFAULT_SETTINGS } from '../../../../base/events/event';
import { fieldOf, isJsonObject, objectIn, type Json, type JsonObject } from '../../../../base/input/json';
import type { Slot } from '../../../../kernel/subject/world';
import type { HintContext, WayIn } from '../../analysis/inputs/context';
import { partAt } from '../../analysis/inputs/form';
import * as values from '../../analysis/inputs/values';
import { constant, memberOf, object, withMember, type Value } from '../../analysis/inputs/values';
import { attempt } from '../../analysis/terms/term';
import { numberIn, objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { choiceWay, eventForm, inRange, payloadWay } from '../../settings/inputs';
import { readValue } from '../../settings/typed-values';

type Ways = (node: FlowNode, context: HintContext) => WayIn[];

const PAYLOAD = ['payload'];
const MAX_SENDS = 40;

/** What a person might type in each type of field. */
const TYPED = new Map<unknown, Json>([
  ['number', 1],
  ['checkbox', true],
  ['switch', true],
  ['email', 'user@example.com'],
  ['date', '2024-01-01'],
  ['time', '12:00'],
  ['color', '#ff8800'],
]);

const topicOf = ({ topic, topicType }: FlowNode, context: HintContext): Value =>
  object([['topic', topicType === 'msg' ? [] : readValue(topic, topicType, [], context)]]);

/** A value of the type that the slot has. */
function typedWay(node: FlowNode, slot: Omit<Slot, 'path'>, usual: Json, context: HintContext): WayIn {
  const line = (value: Json): Json => {
    const payload = fieldOf(value, 'payload');
    if (slot.type === 'number') return { payload: inRange(payload, { path: PAYLOAD, ...slot }) };
    return { payload: typeof payload === 'object' ? JSON.stringify(payload) : String(payload) };
  };
  return payloadWay(
    node,
    { usual: { payload: usual }, line, slots: [{ path: PAYLOAD, ...slot }] },
    topicOf(node, context),
  );
}

export const button: Ways = (node) => [
  {
    form: eventForm(node, { usual: {}, slots: [] }),
    send: (_, context) =>
      context.send(
        0,
        withMember(topicOf(node, context), PAYLOAD, readValue(node.payload, node.payloadType, [], context)),
      ),
  },
];

/** An event says on or off, and the switch sends its own value for that. */
export const toggle: Ways = (node, context) => [
  {
    ...choiceWay(node, [true, false]),
    send(_, inner) {
      const sent = ['on', 'off'].flatMap((state) =>
        readValue(node[`${state}value`], node[`${state}valueType`], [], inner),
      );
      inner.send(0, withMember(topicOf(node, context), PAYLOAD, sent));
    },
  },
];

export const number: Ways = (node, context) => {
  const [one, other, step] = [node.min, node.max, node.step].map(numberIn);
  const [min, max] = one !== undefined && other !== undefined && one > other ? [other, one] : [one, other];
  return [typedWay(node, { type: 'number', min, max, step: Math.abs(step ?? 1) || 1 }, 1, context)];
};

export const date: Ways = (node, context) => [
  typedWay(node, { type: 'number', min: 0, step: 1 }, DEFAULT_SETTINGS.start, context),
];

export const text: Ways = (node, context) => {
  // Dashboard 1 gives a time as milliseconds since midnight.
  if (node.type === 'ui_text_input' && node.mode === 'time')
    return [typedWay(node, { type: 'number', min: 0, max: 86_340_000, step: 60_000 }, 43_200_000, context)];
  const type = node.mode === 'number' ? 'number' : 'string';
  return [typedWay(node, { type }, TYPED.get(node.mode) ?? 'example', context)];
};

export const colour: Ways = (node, context) => {
  const forms: Record<string, string[]> = {
    rgb: ['rgb(255, 136, 0)', 'rgb(0, 0, 0)'],
    hsl: ['hsl(32, 100%, 50%)', 'hsl(0, 0%, 0%)'],
    hsv: ['hsv(32, 100%, 100%)', 'hsv(0, 0%, 0%)'],
    hex8: ['ff8800ff', '000000ff'],
  };
  return [choiceWay(node, forms[textIn(node.format)] ?? ['ff8800', '000000'], topicOf(node, context))];
};

export const form: Ways = (node, context) => {
  const fields = objectsIn(node.options).map(({ key, value, type }): [string, Json] => [
    textIn(key ?? value),
    TYPED.get(type) ?? 'example',
  ]);
  const slots = fields.map(([name, usual]) => ({
    path: [...PAYLOAD, name],
    type: typeof usual as Slot['type'],
  }));
  const line = (value: Json): Json => ({
    payload: Object.fromEntries(
      fields.map(([name, usual]) => {
        const given = partAt(value, [...PAYLOAD, name]) ?? usual;
        if (typeof given === typeof usual) return [name, given];
        return [name, typeof usual === 'string' && typeof given === 'number' ? String(given) : usual];
      }),
    ),
  });
  return [
    payloadWay(node, { usual: { payload: Object.fromEntries(fields) }, line, slots }, topicOf(node, context)),
  ];
};

/** A message may bring other options. */
export const choice: Ways = (node, context) => {
  const options = objectsIn(node.options)
    .filter(({ value }) => value !== undefined && value !== '')
    .map(
      ({ value = '', valueType }) =>
        values.constantsOf(valueType ? readValue(value, valueType, [], context) : [])[0] ?? value,
    );
  if (options.length === 0)
    return [
      payloadWay(node, { usual: { payload: node.multiple ? ['example'] : null } }, topicOf(node, context)),
    ];
  const choices = node.multiple ? [...options.map((option) => [option]), options, []] : options;
  return [choiceWay(node, choices, topicOf(node, context))];
};

export function noteOptions(node: FlowNode, msg: Value, context: HintContext): void {
  const offered = memberOf(
    memberOf(msg, 'options').filter(({ kind }) => kind === 'object'),
    values.ANY,
  );
  const [way] = choice(node, context);
  if (!way || offered.length === 0 || !node.wires?.flat().length) return;
  const chosen = memberOf(values.field(context.findings.input(way.form).index, []), 'payload');
  context.findings.compare(
    '=',
    chosen,
    values.either(
      offered,
      memberOf(
        offered.filter(({ kind }) => kind === 'object'),
        values.ANY,
      ),
    ),
  );
}

export const dialog: Ways = (node, context) => {
  if (node.type === 'ui-notification')
    return [
      choiceWay(node, [...(node.allowConfirm ? ['confirm_clicked'] : []), 'dismiss_clicked', 'timeout']),
    ];
  const buttons = [textIn(node.ok) || 'OK', ...(node.cancel ? [node.cancel] : [])];
  return [
    node.position === 'prompt'
      ? typedWay(node, { type: 'string' }, 'example', context)
      : choiceWay(node, buttons),
  ];
};

/** A browser connects, leaves, or opens another page. */
export const page: Ways = (node) => {
  const events = ({ connect: ['connect'], change: ['change'] } as Record<string, string[]>)[
    textIn(node.events)
  ];
  const payloads = events ?? ['connect', 'change', 'lost'];
  const usual: JsonObject =
    node.type === 'ui-event'
      ? { topic: '$pageview', payload: { page: { name: 'example' } } }
      : { socketid: 'example' };
  return (node.type === 'ui-event' ? [undefined] : payloads).map((payload) => ({
    form: eventForm(node, {
      id: `event ${node.id} ${payload}`,
      usual,
      line: (value) => ({ ...objectIn(value), ...(payload && { payload }) }),
      slots: payload
        ? [
            { path: ['name'], type: 'string' },
            { path: ['tab'], type: 'number', min: 0, step: 1 },
          ]
        : undefined,
    }),
    send: (given, context) =>
      context.send(0, payload ? withMember(given, PAYLOAD, constant(payload)) : given),
  }));
};

/** The parts of an expression that are written out. */
function literalIn(node: AnyNode): Json | undefined {
  if (node.type === 'Literal') return node.regex || node.bigint ? undefined : (node.value as Json);
  if (node.type !== 'ObjectExpression') return undefined;
  const entries = node.properties.flatMap((property): [string, Json][] => {
    if (property.type !== 'Property') return [];
    const value = literalIn(property.value);
    const key = property.key.type === 'Identifier' ? property.key.name : String(literalIn(property.key));
    return value === undefined ? [] : [[key, value]];
  });
  return Object.fromEntries(entries);
}

/** A template sends what its script gives to `send`. What is not written out there may be anything. */
export const template: Ways = (node, context) => {
  const script = textIn(node.format);
  const calls = [...script.matchAll(/\b(?:send|submit)\(\s*/g)]
    .slice(0, MAX_SENDS)
    .map(({ 0: call, index }) => {
      const rest = script.slice(index + call.length, index + 1000);
      return attempt(() => literalIn(parseExpressionAt(rest, 0, { ecmaVersion: 'latest' })), undefined);
    });
  const messages = calls.map((sent): JsonObject =>
    isJsonObject(sent) ? sent : sent === undefined ? {} : { payload: sent },
  );
  return [...new Map(messages.map((sent) => [JSON.stringify(sent), sent]))].flatMap(([id, sent]) =>
    ('topic' in sent ? [textIn(sent.topic)] : 'payload' in sent ? [undefined] : context.topics()).map(
      (topic) => {
        const isFixed = 'payload' in sent && !isJsonObject(sent.payload);
        const line = (value: Json): Json => {
          const read = objectIn(value);
          const payload: JsonObject = isJsonObject(sent.payload)
            ? { payload: { ...objectIn(read.payload), ...sent.payload } }
            : {};
          return isFixed ? sent : { ...read, ...sent, ...payload, ...(topic && { topic }) };
        };
        const slots = isFixed ? [] : 'topic' in sent ? [{ path: PAYLOAD }] : undefined;
        return {
          form: eventForm(node, {
            id: `event ${node.id} ${id} ${topic}`,
            topic,
            usual: { payload: null },
            line,
            slots,
          }),
        };
      },
    ),
  );
};
