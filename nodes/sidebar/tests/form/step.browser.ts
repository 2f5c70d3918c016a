// The fields of each kind of step.
import { partsOf, stepOf, type Step, type Verb } from '../../../../lib/base/events/yaml-tests/model';
import { isJsonObject, type Json, type JsonObject } from '../../../../lib/base/input/json';
import { element, say } from '../../base/widgets.browser';
import type { Part } from '../protocol';
import { nodeField, pairsField, textField } from './fields.browser';
import type { NodeKind } from './picking.browser';
import { valueField, type Field, type ValueKind } from './values.browser';

interface Row {
  /** Of the value in the step's body, with dots. Empty for the body itself. */
  path: string;
  /** Under `form.label`. */
  label?: string;
  make(value: Json | undefined, label: string, parts: Part[]): Field;
  /** It shows only if the step has it. */
  isRare?: boolean;
}

const text = (path: string, example?: string, label = path): Row => ({
  path,
  label,
  make: (value, words) => textField(value, words, example && say('form.suchAs', { example })),
});
const node = (path: string, kind: NodeKind): Row => ({
  path,
  label: 'node',
  make: (value, words, parts) => nodeField(value, words, kind, parts),
});
const value = (path: string, kind: ValueKind = 'message'): Row => ({
  path,
  label: path,
  make: (given, label) => valueField(given, label, kind),
});
const pairs = (path: string, noun: string, takesConditions = false): Row => ({
  path,
  make: (given) => pairsField(given, { noun, takesConditions }),
});
const rare = (row: Row): Row => ({ ...row, isRare: true });

const TOPIC = text('topic', 'hall/lamp');
const OUTPUTS = [
  node('name', 'output'),
  TOPIC,
  rare(text('service')),
  rare(text('entity')),
  value('payload', 'filter'),
  pairs('where', 'path', true),
];

/** The steps that the form offers, in the order of its menu: a new one's body, and its rows. */
const FORMS: Partial<Record<Verb, { blank: Json; rows: Row[]; others?: string }>> = {
  publish: { blank: { topic: '', payload: '' }, rows: [TOPIC, value('payload')], others: 'field' },
  press: { blank: '', rows: [node('', 'inject')] },
  send: {
    blank: { node: '', payload: '' },
    rows: [node('node', 'any'), value('payload'), rare(value('topic'))],
    others: 'field',
  },
  states: { blank: { '': 'on' }, rows: [pairs('', 'entity')] },
  request: {
    blank: { method: 'GET', url: '/' },
    rows: [text('method', 'GET'), text('url', '/status'), value('payload')],
    others: 'field',
  },
  reply: {
    blank: { node: '', payload: '' },
    rows: [node('node', 'request'), value('payload'), text('error'), text('delay', '300ms')],
    others: 'field',
  },
  context: { blank: { flow: { '': '' } }, rows: [pairs('flow', 'flow'), pairs('global', 'global')] },
  wait: { blank: '1min', rows: [text('', '90s', 'wait')] },
  restart: { blank: true, rows: [] },
  expect: {
    blank: {},
    rows: [...OUTPUTS, text('within', '5s'), rare(text('after')), value('count', 'count')],
  },
  never: { blank: {}, rows: [...OUTPUTS, text('for', '2min')] },
  check: {
    blank: {},
    rows: [
      pairs('context.flow', 'flow', true),
      pairs('context.global', 'global', true),
      pairs('states', 'entity', true),
    ],
  },
};

export const OFFERED_VERBS = Object.keys(FORMS) as Verb[];

export const blankStep = (verb: Verb): Step => stepOf(verb, structuredClone(FORMS[verb]?.blank) as never);

const keysOf = (path: string): string[] => (path === '' ? [] : path.split('.'));

const valueAt = (body: Json | undefined, [key, ...rest]: string[]): Json | undefined =>
  key === undefined ? body : valueAt(isJsonObject(body) ? body[key] : undefined, rest);

/** A copy with one value changed. An object that is left empty goes too. */
function withValue(
  body: Json | undefined,
  [key, ...rest]: string[],
  changed: Json | undefined,
): Json | undefined {
  if (key === undefined) return changed;
  const old = isJsonObject(body) ? body : {};
  const entries = Object.entries({ ...old, [key]: withValue(old[key], rest, changed) }).filter(
    ([, each]) => each !== undefined,
  );
  return entries.length > 0 ? (Object.fromEntries(entries) as JsonObject) : undefined;
}

/** Whatever a step has that its rows do not show is listed as further fields, so that nothing is lost or hidden. */
export function stepForm(step: Step, parts: Part[]): { view: JQuery; read(): Step } {
  const { verb, body } = partsOf(step) as { verb: Verb; body: Json };
  const { rows: all = [], others: noun } = FORMS[verb] ?? {};
  const rows = all.filter(({ path, isRare }) => !isRare || valueAt(body, keysOf(path)) !== undefined);
  const fields = rows.map((row) => {
    const label = row.label === undefined ? undefined : say(`form.label.${row.label}`);
    const field = row.make(valueAt(body, keysOf(row.path)), label ?? '', parts);
    const view = element('div', 'field').append(
      label === undefined ? [] : element('span', 'field-label', label),
      field.view,
    );
    return { ...field, view, keys: keysOf(row.path) };
  });
  const shown = new Set(fields.map(({ keys }) => keys[0]));
  const entries = Object.entries(isJsonObject(body) && !shown.has(undefined) ? body : {});
  const rest = entries.filter(([key]) => !shown.has(key));
  const takesConditions = verb === 'expect' || verb === 'never';
  const others =
    rest.length > 0 || noun
      ? pairsField(Object.fromEntries(rest), { noun: 'field', takesConditions })
      : undefined;
  return {
    view: element('div', 'fields').append(
      fields.map(({ view }) => view),
      others ? element('div', 'field').append(others.view) : [],
    ),
    read() {
      const kept = entries.length > 0 ? Object.fromEntries(entries.filter(([key]) => shown.has(key))) : body;
      let changed = fields.reduce<Json | undefined>(
        (sofar, { keys, read }) => withValue(sofar, keys, read()),
        kept,
      );
      if (others) changed = { ...(changed as JsonObject), ...(others.read() as JsonObject) };
      return { ...stepOf(verb, (changed ?? (isJsonObject(body) ? {} : '')) as never), comment: step.comment };
    },
  };
}
