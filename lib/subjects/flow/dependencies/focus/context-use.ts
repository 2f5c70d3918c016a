// Which keys of flow and global context a node reads and writes, as far as its text shows.
import type { AnyNode } from 'acorn';
import { isJsonObject, type Json, type JsonObject } from '../../../../base/input/json';
import { dottedName, syntaxOf, type CodeField, type Syntax } from '../../languages/javascript/syntax';
import { textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';

export interface ContextUse {
  scope: 'flow' | 'global';
  /** What the key's path starts with. A whole name ends in a dot, and the empty text stands for any key. */
  prefix: string;
  reads: boolean;
  /** Also by changing the object that it has read. */
  writes: boolean;
  /** It may store a value where there was none. */
  sets?: boolean;
  /** The empty text for the default store. Absent: not known. */
  store?: string;
  /** It calls what it reads, or a method of that. */
  isCalled?: boolean;
}

const isScope = (name: unknown): name is ContextUse['scope'] => name === 'flow' || name === 'global';
const CHANGING_CALL = /^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear)$/;
const IN_EXPRESSION = /\$(flow|global)Context\s*\(\s*(?:(["'])(.*?)\2\s*([,)])?)?/g;
const STORE = /^#:\((\S+?)\)::/;
const IN_TEMPLATE = /\{\{[{#^&\s]*(flow|global)(?:\[\w+\])?\.([^\s}]+)/g;

/** `isWhole`: nothing is added to the text in a run. */
function prefixOf(text: string, isWhole = true): string {
  const [, known = '', rest] = /^(?:#:\(\S+?\)::)?(.*?)(\$[{(]|\[|$)/s.exec(text) ?? [];
  return known !== '' && (rest === '[' || (rest === '' && isWhole)) ? `${known}.` : known;
}

export function contextInCode(node: FlowNode, field: CodeField): ContextUse[] {
  const syntax = /\b(flow|global)\b/.test(textIn(node[field])) ? syntaxOf(node, field) : undefined;
  if (!syntax) return [];
  return scopesIn(syntax).flatMap(([part, scope]): ContextUse[] => {
    const member = syntax.parentOf(part);
    if (member?.type !== 'MemberExpression' || member.object !== part)
      return [{ scope, prefix: '', reads: true, writes: true, sets: true }];
    const [name, call] = [member.computed ? '' : dottedName(member.property), syntax.parentOf(member)];
    if (call?.type !== 'CallExpression' || call.callee !== member || !/^(get|set|keys)$/.test(name)) {
      const prefix = member.computed ? '' : `${name}.`;
      const writes = isChanged(member, syntax);
      return [{ scope, prefix, reads: true, writes, sets: writes }];
    }
    const writes = name === 'set' || (name === 'get' && isChanged(call, syntax));
    const prefixes = name === 'keys' ? [''] : keysIn(call.arguments[0], syntax);
    const sets = name === 'set';
    const more = { store: storeIn(call.arguments[sets ? 2 : 1]), isCalled: !sets && isCalled(call, syntax) };
    return prefixes.map((prefix) => ({ scope, prefix, reads: !sets, writes, sets, ...more }));
  });
}

/** Each mention of a scope. After `const store = flow`, those are the other mentions of `store`. */
function scopesIn(syntax: Syntax): [AnyNode, ContextUse['scope']][] {
  return syntax.nodes.flatMap((part) => {
    const scope = scopeNamed(part, syntax);
    if (!scope) return [];
    const parent = syntax.parentOf(part);
    const alias = parent?.type === 'VariableDeclarator' && parent.init === part ? parent.id : undefined;
    const mentions =
      alias?.type === 'Identifier'
        ? syntax.nodes.filter(
            (each) => each !== alias && each.type === 'Identifier' && each.name === alias.name,
          )
        : [part];
    return mentions.map((mention): [AnyNode, ContextUse['scope']] => [mention, scope]);
  });
}

function storeIn(argument: AnyNode | undefined): string | undefined {
  if (!argument || /Function/.test(argument.type)) return '';
  return argument.type === 'Literal' ? String(argument.value) : undefined;
}

function isCalled(value: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(value);
  const variable = parent?.type === 'VariableDeclarator' ? dottedName(parent.id) : undefined;
  return syntax.nodes.some((part) => {
    if (part.type !== 'CallExpression' && part.type !== 'NewExpression') return false;
    const callee = part.callee.type === 'MemberExpression' ? part.callee.object : part.callee;
    return callee === value || dottedName(part.callee).split('.')[0] === variable;
  });
}

function scopeNamed(part: AnyNode, syntax: Syntax): ContextUse['scope'] | undefined {
  if (part.type === 'MemberExpression')
    return /^context\.(flow|global)$/.exec(dottedName(part))?.[1] as never;
  if (part.type !== 'Identifier' || !isScope(part.name)) return undefined;
  const parent = syntax.parentOf(part);
  const isName =
    (parent?.type === 'MemberExpression' && parent.property === part && !parent.computed) ||
    (parent?.type === 'Property' && parent.key === part);
  return isName ? undefined : part.name;
}

function keysIn(key: AnyNode | null | undefined, syntax: Syntax, isWhole = true): string[] {
  if (key?.type === 'Literal') return [prefixOf(String(key.value), isWhole)];
  if (key?.type === 'TemplateLiteral')
    return [prefixOf(key.quasis[0]?.value.cooked ?? '', isWhole && key.expressions.length === 0)];
  if (key?.type === 'BinaryExpression' && key.operator === '+') return keysIn(key.left, syntax, false);
  if (key?.type === 'ArrayExpression') return key.elements.flatMap((item) => keysIn(item, syntax));
  if (key?.type !== 'Identifier') return [''];
  const values = syntax.nodes.flatMap((part) => {
    if (part.type === 'VariableDeclarator' && dottedName(part.id) === key.name) return [part.init];
    if (part.type !== 'AssignmentExpression' || dottedName(part.left) !== key.name) return [];
    return [part.operator === '=' ? part.right : undefined];
  });
  // Only a text is followed, so that two variables cannot lead to each other.
  const texts = values.map((value) => (value && /Literal$/.test(value.type) ? value : undefined));
  return texts.length > 0 ? texts.flatMap((text) => keysIn(text, syntax, isWhole)) : [''];
}

/** An object in context is changed by whoever changes what `get` gave, with no `set`. */
function isChanged(value: AnyNode, syntax: Syntax, followsVariable = true): boolean {
  let [outer, parent] = [value, syntax.parentOf(value)];
  while (
    parent &&
    ((parent.type === 'MemberExpression' && parent.object === outer) ||
      /^(Logical|Chain|Await)Expression$/.test(parent.type))
  )
    [outer, parent] = [parent, syntax.parentOf(parent)];
  if (outer.type === 'MemberExpression') {
    if (parent?.type === 'UpdateExpression') return true;
    if (parent?.type === 'UnaryExpression') return parent.operator === 'delete';
    if (parent?.type === 'AssignmentExpression' && parent.left === outer) return true;
    if (parent?.type === 'CallExpression' && parent.callee === outer)
      return CHANGING_CALL.test(dottedName(outer.property));
  }
  if (!followsVariable || parent?.type !== 'VariableDeclarator') return false;
  const variable = dottedName(parent.id);
  return syntax.nodes.some(
    (part) => part.type === 'Identifier' && part.name === variable && isChanged(part, syntax, false),
  );
}

/** In typed inputs, JSONata and templates. `mayWrite`: it is not known what the node does with a typed input. */
export function contextInSettings(node: FlowNode, mayWrite: boolean): ContextUse[] {
  const uses: ContextUse[] = [];
  const read = (scope: unknown, prefix: string): void => {
    if (isScope(scope)) uses.push({ scope, prefix, reads: true, writes: false });
  };
  const visit = (value: Json | undefined): void => {
    if (Array.isArray(value)) value.forEach(visit);
    else if (typeof value === 'string') {
      for (const [, scope, , key = '', end] of value.matchAll(IN_EXPRESSION))
        read(scope, prefixOf(key, end !== undefined));
      for (const [, scope, key = ''] of value.matchAll(IN_TEMPLATE)) read(scope, prefixOf(key));
    } else if (isJsonObject(value)) {
      for (const [key, setting] of Object.entries(value)) {
        if (isScope(setting)) uses.push(...typedInput(value, key, setting, mayWrite));
        else visit(setting);
      }
    }
  };
  visit(node as JsonObject);
  return uses;
}

/** The value of `payloadType` is in `payload`, that of `pt` in `p`, and that of `type` in `value`. */
function typedInput(
  owner: JsonObject,
  typeKey: string,
  scope: ContextUse['scope'],
  mayWrite: boolean,
): ContextUse[] {
  const stem = /^(.*?)(_?type|(?<=^(p|to|from|v|v2))t)$/i.exec(typeKey)?.[1];
  if (stem === undefined) return [];
  const key = [stem, `${stem}Value`, `${stem}val`].map((name) => owner[name || 'value']).find(Boolean);
  const isTarget =
    /^(p|field)$|location/i.test(stem) ||
    (stem === 'to' && owner.t === 'move') ||
    (stem === 'property' && 'valueType' in owner);
  const onlyWrites = isTarget && !(stem === 'p' && (owner.t === 'move' || owner.t === 'change'));
  const prefix = typeof key === 'string' ? prefixOf(key) : '';
  const [writes, store = ''] = [mayWrite || isTarget, STORE.exec(String(key))?.[1]];
  return [
    { scope, prefix, reads: mayWrite || !onlyWrites, writes, sets: writes && owner.t !== 'delete', store },
  ];
}
