// Values that come with a type, as the editor's typed inputs store them.
import type { JsonPath } from '../../../../base/input/json';
import type { FlowNode } from '../../model/flow-node';
import { describeSplice } from '../../../../base/text/splice';
import { set, splice, spliced, type Splice } from '../../model/edits';
import type { FlowMap } from '../../model/flow-map';
import { jsonataEdits, jsonEdits } from '../jsonata';
import { neighbours, numberIn } from '../numbers';
import { concat, offer, type Fault, type Passage } from '../passage';
import { patternEdits } from '../regex';
import { OTHER_TEXT } from '../vocabulary';

export interface TypedValue {
  value: string;
  type: string;
  valuePath: JsonPath;
  typePath?: JsonPath;
}

export interface ValueOptions {
  operator: string;
  /** The operator that stores a number or boolean as text, and the reverse. Absent where that cannot matter. */
  retype?: string;
}

type Variant = [value: string, type: string];

const OTHER_NAME = 'somethingElse';

export function showValue(value: string, type: string): string {
  if (type === 'str') return JSON.stringify(value);
  if (['msg', 'flow', 'global', 'env'].includes(type)) return `${type}.${value}`;
  if (type === 're') return `/${value}/`;
  if (type === 'date') return 'the current time';
  return type === 'prev' ? 'the previous value' : value;
}

function otherValues(value: string, type: string): Variant[] {
  const number = numberIn(value);
  if (number !== undefined && (type === 'num' || type === 'str')) {
    return neighbours(number).map((other) => [String(other), type]);
  }
  if (type === 'str') return [[value === OTHER_TEXT ? '' : OTHER_TEXT, type]];
  if (type === 'bool') return [[String(!/^true$/i.test(value)), type]];
  if (type === 'msg' || type === 'env') return [[OTHER_NAME, type]];
  if (type === 'flow' || type === 'global') return [[value, type === 'flow' ? 'global' : 'flow']];
  return type === 'date' ? [['0', 'num']] : [];
}

function otherTypes(value: string, type: string): Variant[] {
  if (type === 'num' || type === 'bool') return [[value, 'str']];
  if (type === 'str' && numberIn(value) !== undefined) return [[value, 'num']];
  return type === 'str' && /^(true|false)$/.test(value) ? [[value, 'bool']] : [];
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A text with a syntax of its own, which faults edit in place. */
function edited(
  node: FlowNode,
  { value, valuePath }: Pick<TypedValue, 'value' | 'valuePath'>,
  operator: string,
  edits: (Splice & { invalid?: string })[],
): Passage {
  const faults = edits.map((edit): Fault => ({
    ...edit,
    operator,
    description: describeSplice(value, edit),
    edits: [splice(node, valuePath, edit)],
  }));
  return { text: value, faults };
}

export function expression(node: FlowNode, map: FlowMap, valuePath: JsonPath, value: string): Passage {
  const edits = map.jsonataError(value) === undefined ? jsonataEdits(value) : [];
  const judged = edits.map((edit) => ({ ...edit, invalid: map.jsonataError(spliced(value, edit)) }));
  return edited(node, { value, valuePath }, 'JSONata', judged);
}

export function typedValue(node: FlowNode, map: FlowMap, typed: TypedValue, options: ValueOptions): Passage {
  const { value, type, valuePath, typePath } = typed;
  if (type === 'jsonata') return expression(node, map, valuePath, value);
  if (type === 'json' || type === 'bin') {
    return edited(node, typed, options.operator, isJson(value) ? jsonEdits(value) : []);
  }
  if (type === 're') {
    const other = { start: 0, end: value.length, replacement: OTHER_TEXT };
    return concat(['/', edited(node, typed, 'Regex', [other, ...patternEdits(value)]), '/']);
  }
  // The type is always written too, since old nodes guess a missing one from the value.
  const alternatives = (operator: string, variants: Variant[]): Parameters<typeof offer>[1] =>
    variants.map(([otherValue, otherType]) => ({
      operator,
      replacement: showValue(otherValue, otherType),
      edits: [set(node, valuePath, otherValue), ...(typePath ? [set(node, typePath, otherType)] : [])],
    }));
  return offer(showValue(value, type), [
    ...alternatives(options.operator, otherValues(value, type)),
    ...(options.retype ? alternatives(options.retype, otherTypes(value, type)) : []),
  ]);
}
