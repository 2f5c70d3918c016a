import { DEFAULT_SETTINGS } from '../../../base/events/event';
import { isJsonObject, type Json } from '../../../base/input/json';
import type { FlowNode } from '../model/flow-node';
import { objectsIn, textIn } from '../model/flow-map';

const LOOKAHEAD_NODES = 8;
const TEXT_SOURCES = /^(websocket|tcp|udp|serial) in$/;
/** What a person might type in each type of a form's field. */
const FORM_VALUES = new Map<unknown, Json>([
  ['number', 1],
  ['checkbox', true],
  ['switch', true],
  ['email', 'user@example.com'],
  ['date', '2024-01-01'],
  ['time', '12:00'],
]);

/** A payload that a source could send, and that the nodes after it seem to look for. */
export function samplePayload(source: FlowNode, live: Map<string, FlowNode>): Json {
  const own = offeredBy(source);
  if (own !== undefined) return own;
  const ahead = new Set([source]);
  const paths: string[] = [];
  let sample: Json | undefined;
  for (const node of ahead) {
    sample ??= testedBy(node);
    paths.push(...readBy(node));
    // Past a node that has taken the payload apart, paths are of some other value.
    if (readBy(node).length > 0 && mayReplacePayload(node)) continue;
    const next = (node.wires ?? []).flat().flatMap((id) => live.get(id) ?? []);
    for (const other of next) if (ahead.size <= LOOKAHEAD_NODES) ahead.add(other);
  }
  sample = paths.length > 0 ? nested(paths, 1, sample) : (sample ?? 1);
  const isParsed = TEXT_SOURCES.test(source.type) && [...ahead].some(({ type }) => type === 'json');
  return isParsed ? JSON.stringify(sample) : sample;
}

/** A widget can send only what its settings allow. */
export function offeredBy({ type, options, min, max, multiple, mode }: FlowNode): Json | undefined {
  const choices = objectsIn(options);
  if (/^ui.form$/.test(type)) {
    const fields = choices.map((field) => [
      textIn(field.key ?? field.value),
      FORM_VALUES.get(field.type) ?? 'example',
    ]);
    return Object.fromEntries(fields) as Json;
  }
  if (/^ui.(dropdown|radio-group|button-group)$/.test(type) && choices[0]?.value !== undefined)
    return multiple ? [choices[0].value] : choices[0].value;
  if (/^ui.(slider|numeric|number-input)$/.test(type))
    return Math.min(Math.max(1, Number(min) || 0), /\d/.test(textIn(max)) ? Number(max) : Infinity);
  if (type === 'ui_date_picker') return DEFAULT_SETTINGS.start;
  return /^ui.text.input$/.test(type) && mode !== 'number' ? FORM_VALUES.get(mode) : undefined;
}

function testedBy(node: FlowNode): Json | undefined {
  if (node.type !== 'switch' || !/^payload(\.\w+)*$/.test(textIn(node.property))) return undefined;
  const [{ t, v, vt } = {}] = objectsIn(node.rules);
  const operand = vt === 'num' ? Number(v) + (t === 'gt' ? 1 : 0) - (t === 'lt' ? 1 : 0) : (v ?? 1);
  return nested([textIn(node.property)], t === 'true' || t === 'false' ? t === 'true' : operand);
}

/** The paths within the payload that a node's code, change rules or template read. */
function readBy(node: FlowNode): string[] {
  const operands =
    node.type === 'change' ? objectsIn(node.rules).map(({ t, p, to }) => (t === 'move' ? p : to)) : [];
  const texts = [node.func, node.template, node.format, ...operands].map((text) => textIn(text));
  return texts.join('\n').match(/\bpayload(?:\.(?!length\b)\w+\b(?!\())+/g) ?? [];
}

const mayReplacePayload = ({ type, rules }: FlowNode): boolean =>
  type !== 'change' ||
  objectsIn(rules).some(({ t, p, pt = 'msg', to }) =>
    t === 'move' ? to === 'payload' : pt === 'msg' && p === 'payload',
  );

/** The payload that has `value` at each of these paths, unless `known` has something there. */
function nested(paths: string[], value: Json, known: Json = null): Json {
  const place = (into: Json | undefined, [key, ...rest]: string[]): Json => {
    if (key === undefined) return into ?? value;
    const object = isJsonObject(into) ? into : {};
    return { ...object, [key]: place(Object.hasOwn(object, key) ? object[key] : undefined, rest) };
  };
  return paths.reduce<Json>((payload, path) => place(payload, path.split('.').slice(1)), known);
}
