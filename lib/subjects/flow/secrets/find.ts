// Finds the secrets that are typed in a flow: in its variables, credentials, settings and code.
import { isJsonObject, type Json, type JsonObject, type JsonPath } from '../../../base/input/json';
import type { Found, Origins } from '../../../base/secrets';
import { findInCode, findInText, findUnder, literalsIn } from '../../../base/secrets/in-text';
import { isPublicPart, kindOfName } from '../../../base/secrets/names';
import { findInVariable } from '../../../base/secrets/variables';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';

export interface TypedSecret extends Found {
  /** The name in its placeholder: a variable's own, or else the setting's with the id of its node. */
  label: string;
  nodeId: string;
  path: JsonPath;
  isCode: boolean;
}

/** What holds the flow together, and what scenarios call its nodes. */
export const STRUCTURE = new Set([
  'id',
  'type',
  'z',
  'g',
  'wires',
  'links',
  'nodes',
  'scope',
  'name',
  'label',
  'icon',
]);
const CODE_SETTINGS = new Set(['func', 'initialize', 'finalize', 'query']);
/** The setting that says how the editor's typed input is to be read, where that is not NAMEType or NAME_type. */
const TYPE_SETTINGS: Record<string, string[]> = {
  to: ['tot'],
  v: ['vt', 't'],
  from: ['fromt'],
  value: ['type'],
  valueValue: ['valueType'],
};
const REFERENCES = /^(msg|flow|global|env|prev|cred|bool|date|conf-type)$/;
/** The settings that name what a value is for, as a change rule's `p` does for its `to`. */
const NAMED_BY: Record<string, string[]> = {
  to: ['p'],
  from: ['p'],
  v: ['p', 'property', 'k'],
  value: ['name', 'key', 'property'],
  valueValue: ['keyValue', 'keyType'],
  template: ['field'],
  payload: ['topic'],
};

interface Setting {
  node: FlowNode;
  path: JsonPath;
  text: string;
  holder: JsonObject;
  isCode: boolean;
}

/** In an order that moving and renaming nodes does not change: variables first, then by the id of the node. */
export function findTypedSecrets(nodes: FlowNode[]): TypedSecret[] {
  const ids = new Set(nodes.map(({ id }) => id));
  const all = [...settingsOf(nodes)].flatMap((setting): TypedSecret[] => {
    const { node, path, isCode } = setting;
    const isVariable = path[0] === 'env';
    return secretsIn(setting)
      .filter(({ value }) => !ids.has(value))
      .map((found) => ({
        ...found,
        label: isVariable ? found.name : `${found.name} in ${node.id}`,
        nodeId: node.id,
        path,
        isCode,
      }));
  });
  return [...all.filter(({ path }) => path[0] === 'env'), ...all.filter(({ path }) => path[0] !== 'env')];
}

function secretsIn({ node, path, text, holder, isCode }: Setting): Found[] {
  const key = String(path.at(-1));
  if (path[0] === 'env' && key !== 'value') return [];
  if (path[0] === 'env' && !isCode) return findInVariable(textIn(holder.name), text);
  if (path[0] === 'credentials' && path.length > 1)
    return isPublicPart(key) ? [] : findUnder(key, text, 'secret');
  const names = (NAMED_BY[key] ?? []).map(
    (other) =>
      textIn(holder[other] ?? node[other])
        .split(/[./]/)
        .at(-1) ?? '',
  );
  const name = [...names, key].find((each) => kindOfName(each));
  if (isCode) return [...findInCode(text), ...(name ? findInCode(`${name} = ${text}`) : [])];
  const inner = findInText(text);
  const whole = name === undefined || /^\s*[{[]/.test(text) ? [] : findUnder(name, text);
  return whole.length > 0 ? whole : inner;
}

/** By the first node, in the order of ids, that has the text as a setting or as a string in its code. */
export function originsIn(nodes: FlowNode[]): Origins {
  let index: Map<string, string> | undefined;
  const indexAll = (): Map<string, string> =>
    new Map(
      [...settingsOf(nodes)]
        .reverse()
        .flatMap(({ node, text }) =>
          [text, ...literalsIn(text)].map((each): [string, string] => [each, `in ${node.id}`]),
        ),
    );
  return (text) => (index ??= indexAll()).get(text);
}

function* settingsOf(nodes: FlowNode[]): Generator<Setting> {
  for (const node of nodes.toSorted((one, other) => (one.id < other.id ? -1 : 1))) {
    const holder = node as JsonObject;
    for (const [key, value] of Object.entries(holder))
      if (!STRUCTURE.has(key)) yield* textsIn(node, value, [key], holder);
  }
}

function* textsIn(node: FlowNode, value: Json, path: JsonPath, holder: JsonObject): Generator<Setting> {
  if (Array.isArray(value))
    for (const [at, item] of value.entries()) yield* textsIn(node, item, [...path, at], holder);
  else if (isJsonObject(value))
    for (const [key, child] of Object.entries(value)) yield* textsIn(node, child, [...path, key], value);
  else if ((typeof value === 'string' && value !== '') || (typeof value === 'number' && value >= 1000)) {
    const key = String(path.at(-1));
    const type = [...(TYPE_SETTINGS[key] ?? []), `${key}Type`, `${key}_type`]
      .map((other) => holder[other])
      .find(Boolean);
    const isCode = type === 'jsonata' || (path.length === 1 && CODE_SETTINGS.has(key));
    if (!REFERENCES.test(textIn(type))) yield { node, path, text: String(value), holder, isCode };
  }
}
