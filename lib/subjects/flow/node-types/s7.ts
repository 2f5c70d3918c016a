// node-red-contrib-s7
import type { Json } from '../../../base/input/json';
import type { Slot } from '../../../kernel/subject/world';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import { partAt } from '../analysis/inputs/form';
import { constant, memberOf, object } from '../analysis/inputs/values';
import { objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { eventForm, inRange, payloadWay, withTopic } from '../settings/inputs';
import type { NodeType } from './node-type';

type Limits = Omit<Slot, 'path'>;

const whole = (min: number, max: number): Limits => ({ type: 'number', min, max, step: 1 });

/** By the type in an address, as in `DB1,INT4` or `MW2`. */
const TYPES: [RegExp, Limits][] = [
  [/^X?\d+\.\d$/, { type: 'boolean' }],
  [/^B(YTE)?\d+$/, whole(0, 0xff)],
  [/^R?I(NT)?\d+$/, whole(-0x8000, 0x7fff)],
  [/^R?W(ORD)?\d+$/, whole(0, 0xffff)],
  [/^R?DI(NT)?\d+$/, whole(-(2 ** 31), 2 ** 31 - 1)],
  [/^R?D(W|WORD)?\d+$/, whole(0, 2 ** 32 - 1)],
  [/^R?R(EAL)?\d+$/, { type: 'number' }],
  [/^(S(TRING)?|C(HAR)?)\d+(\.\d+)?$/, { type: 'string' }],
];

function limitsOf(address: string): Limits {
  const type = address.replace(/^(DB\d+,|P?[IEQAMF])/, '');
  return TYPES.find(([pattern]) => pattern.test(type))?.[1] ?? {};
}

function fitted(value: Json = 1, limits: Limits): Json {
  if (limits.type === 'number') return inRange(value, { path: [], ...limits });
  if (limits.type === 'boolean') return Boolean(value);
  return limits.type === 'string' ? textIn(value) : value;
}

function polled(node: FlowNode, context: HintContext): WayIn[] {
  const rows = objectsIn(context.linked('endpoint').vartable).filter(({ name }) => name);
  const variables = new Map(rows.map(({ name, addr }) => [textIn(name), limitsOf(textIn(addr))]));
  const one = (name: string | undefined, topic?: string): WayIn => {
    const limits = variables.get(name ?? '') ?? {};
    const line = (value: Json): Json =>
      withTopic({ payload: fitted(partAt(value, ['payload']), limits) }, topic);
    const form = { topic, line, slots: [{ path: ['payload'], ...limits }] };
    return payloadWay(node, form, object([['topic', constant(name ?? '')]]));
  };
  if (node.mode === 'single') return [one(textIn(node.variable))];
  if (variables.size === 0)
    return context.topics().map((topic) => ({ ...one(topic, topic), send: undefined }));
  if (node.mode === 'all-split') return [...variables.keys()].map((name) => one(name, name));
  const all = [...variables];
  return [
    {
      form: eventForm(node, {
        usual: { payload: Object.fromEntries(all.map(([name]) => [name, null])) },
        line: (value) => ({
          payload: Object.fromEntries(
            all.map(([name, limits]) => [name, fitted(partAt(value, ['payload', name]), limits)]),
          ),
        }),
        slots: all.map(([name, limits]) => ({ path: ['payload', name], ...limits })),
      }),
      send: (given, inner) => inner.send(0, object([['payload', memberOf(given, 'payload')]])),
    },
  ];
}

export default { names: ['s7 in'], source: { ways: polled } } satisfies NodeType;
