// Where the text of function code says that a value comes from.
import type { AnyNode } from 'acorn';
import { ANY_NAME } from '../../../../../kernel/subject/clues';
import { pathOf } from '../../../analysis/inputs/values';
import { OPERATORS } from '../../../analysis/operators';
import { knownCall } from '../calls';
import { calledName, isFunction, namedMember, type Syntax } from '../syntax';

const LONGEST_CHAIN = 12;
const CONTEXT_READ = /^(?:context\.)?(flow|global|context)\.get$/;

/** A variable stands for what is at `keys` below `source`. */
interface Binding {
  source: AnyNode;
  keys: string[];
  at: number;
}

/** A number, a text, a truth value or nothing, in a list of one, if the code spells it out. */
export function constantIn(node: AnyNode): [unknown] | undefined {
  if (node.type === 'Literal') return node.regex ? undefined : [node.value];
  if (node.type === 'Identifier') return node.name === 'undefined' ? [undefined] : undefined;
  if (node.type === 'TemplateLiteral')
    return node.quasis.length === 1 ? [node.quasis[0]?.value.cooked] : undefined;
  const [negated] =
    (node.type === 'UnaryExpression' && node.operator === '-' && constantIn(node.argument)) || [];
  return typeof negated === 'number' ? [-negated] : undefined;
}

export function keyIn(key: AnyNode, computed: boolean): string | undefined {
  if (!computed && key.type === 'Identifier') return key.name;
  return constantIn(key)?.map(String)[0];
}

/** The names that a pattern binds, each with the keys that lead to it. */
export function boundBy(pattern: AnyNode | null, keys: string[] = []): [name: string, keys: string[]][] {
  switch (pattern?.type) {
    case 'Identifier':
      return [[pattern.name, keys]];
    case 'AssignmentPattern':
      return boundBy(pattern.left, keys);
    case 'ArrayPattern':
      return pattern.elements.flatMap((item, index) => boundBy(item, [...keys, String(index)]));
    case 'ObjectPattern':
      return pattern.properties.flatMap((each) =>
        each.type === 'Property'
          ? boundBy(each.value, [...keys, keyIn(each.key, each.computed) ?? ANY_NAME])
          : [],
      );
    default:
      return [];
  }
}

export const isFromMessage = (path: string[]): boolean => path[0] !== ANY_NAME;

/** It goes by names and ignores scopes, which is right often enough to steer a search. */
export class Origins {
  private readonly bindings = new Map<string, Binding[]>();

  private readonly functions = new Map<string, AnyNode[]>();

  constructor(syntax: Syntax) {
    for (const node of syntax.nodes) {
      const [name, made] =
        node.type === 'VariableDeclarator' ? [node.id, node.init] : 'id' in node ? [node.id, node] : [];
      if (name?.type === 'Identifier' && made && 'params' in made) this.functions.set(name.name, made.params);
    }
    for (const node of syntax.nodes) {
      if (node.type === 'VariableDeclarator' && node.init) this.bind(node.id, node.init, []);
      else if (node.type === 'AssignmentExpression' && node.operator === '=')
        this.bind(node.left, node.right, []);
      else if (node.type === 'ForOfStatement') {
        const { left } = node;
        this.bind(left.type === 'VariableDeclaration' ? left.declarations[0]?.id : left, node.right, [
          ANY_NAME,
        ]);
      } else if (node.type === 'CallExpression') {
        // A parameter stands for what the last call gives it.
        this.functions.get(calledName(node))?.forEach((parameter, index) => {
          const given = node.arguments[index];
          if (given) this.bind(parameter, given, [], parameter.end);
        });
        const [method, [callback]] = [namedMember(node.callee), node.arguments];
        if (method && callback && isFunction(callback) && 'params' in callback)
          if (knownCall(method.property.name).owner === 'list')
            this.bind(callback.params[method.property.name === 'reduce' ? 1 : 0], method.object, [ANY_NAME]);
      }
    }
  }

  private bind(pattern: AnyNode | undefined, source: AnyNode, below: string[], at = source.end): void {
    if (constantIn(source)) return;
    for (const [name, keys] of boundBy(pattern ?? null, below))
      this.bindings.set(name, [...(this.bindings.get(name) ?? []), { source, keys, at }]);
  }

  /** The last one before the use, or else the first. */
  private bindingOf(node: AnyNode): Binding | undefined {
    const all = (node.type === 'Identifier' && this.bindings.get(node.name)) || [];
    const earlier = all.filter(({ at }) => at <= node.start).sort((one, other) => one.at - other.at);
    return earlier.at(-1) ?? all.find(({ source }) => source.start > node.start);
  }

  /** The expression itself, or the one that its variable was given. */
  definitionOf(node: AnyNode): AnyNode {
    const binding = this.bindingOf(node);
    return binding?.keys.length === 0 && binding.at === binding.source.end ? binding.source : node;
  }

  /** From the message down, or else after `ANY_NAME`. */
  pathOf(node: AnyNode, depth = 0): string[] {
    const of = (inner: AnyNode | undefined): string[] =>
      inner && depth < LONGEST_CHAIN ? this.pathOf(inner, depth + 1) : [ANY_NAME];
    switch (node.type) {
      case 'Identifier': {
        if (node.name === 'msg') return [];
        const binding = this.bindingOf(node);
        return binding ? [...of(binding.source), ...binding.keys] : [ANY_NAME];
      }
      case 'MemberExpression':
        return [...of(node.object), keyIn(node.property, node.computed) ?? ANY_NAME];
      case 'ChainExpression':
        return of(node.expression);
      case 'AwaitExpression':
      case 'UnaryExpression':
      case 'UpdateExpression':
        return of(node.argument);
      case 'AssignmentExpression':
        return of(node.right);
      case 'LogicalExpression':
        return of(node.operator === '&&' ? node.right : node.left);
      case 'ConditionalExpression':
        return of(constantIn(node.consequent) ? node.alternate : node.consequent);
      case 'BinaryExpression':
        return OPERATORS.get(node.operator)?.compares
          ? [ANY_NAME]
          : of(constantIn(node.left) ? node.right : node.left);
      case 'NewExpression':
        return of(node.arguments[0]);
      case 'CallExpression': {
        const name = calledName(node);
        const [first] = node.arguments;
        const [, scope] = CONTEXT_READ.exec(name) ?? [];
        const [key] = (first && constantIn(first)) ?? [];
        if (typeof key === 'string' && scope)
          return [ANY_NAME, scope === 'context' ? 'node' : scope, ...pathOf(key)];
        if (typeof key === 'string' && name === 'env.get') return [ANY_NAME, 'env', key];
        const last = name.slice(name.lastIndexOf('.') + 1);
        // The name of a date's getter tells a solver which part of a time it reads.
        if (/^get(UTC)?(Hours|Minutes|Seconds|Day|Date|Month|FullYear)$/.test(last))
          return [...of(namedMember(node.callee)?.object), last];
        const { gives, owner } = knownCall(last);
        if (
          gives === 'number' ||
          this.functions.has(name) ||
          /^(String|Boolean|JSON\.parse|RED\.util\.cloneMessage)$/.test(name)
        )
          return of(first);
        const receiver = namedMember(node.callee)?.object;
        if (gives === 'item') return [...of(receiver), ANY_NAME];
        return gives === 'owner' || gives === 'items' || owner === 'text' ? of(receiver) : [ANY_NAME];
      }
      default:
        return [ANY_NAME];
    }
  }
}
