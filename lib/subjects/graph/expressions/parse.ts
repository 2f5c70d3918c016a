// Guards and actions are written as JavaScript, as GraphWalker's are, and become the data expressions of
// specifications. So no code runs, and a model and its specification cannot disagree on a value.
import { parse, type AnyNode, type CallExpression } from 'acorn';
import { InputError, messageOf, type Place } from '../../../base/input/input-error';
import type { Json } from '../../../base/input/json';
import { clip } from '../../../base/text/clip';
import { LIMITS } from '../../../spec/limits';
import type { BinaryOperator, Data } from '../../../spec/syntax/tree';
import { FUNCTIONS } from '../../../spec/values/functions';
import { FIELD_PREFIX, type Assignment, type Guard } from '../model';

/** A guard, or one or more actions, as written. */
export interface Code {
  text: string;
  /** Goes before the names of its variables, where several models each have their own. */
  scope?: string;
  locate: () => Place;
}

export interface Statement {
  /** Whether it may change the variable. Only then need it be understood. */
  changes(variable: string): boolean;
  /** Throws an InputError if the language lacks a part of it. */
  assignments(): Assignment[];
  emits?: string;
  /** It only names an action whose code is elsewhere. */
  isName: boolean;
}

/** Errors quote the whole text, so the parts of an expression need no place. */
const at = { line: 1, column: 1 };
const LONGEST_TEXT = 2000;
const LONGEST_QUOTE = 80;
const OPERATORS = new Map<string, BinaryOperator>([
  ...(['+', '-', '*', '/', '%', '<', '<=', '>', '>=', '==', '!=', '&&', '||'] as const).map(
    (same): [string, BinaryOperator] => [same, same],
  ),
  ['**', '^'],
  ['===', '=='],
  ['!==', '!='],
]);
const ADVICE: Partial<Record<AnyNode['type'], string>> = {
  ConditionalExpression: 'give each case a transition with a guard',
  IfStatement: 'give each case a transition with a guard',
  AssignmentExpression: 'write == to compare',
  MemberExpression:
    'keep a buffer with list = push(list, value, size), and read it with first, last or count',
};

const literal = (value: Json): Data => ({ kind: 'literal', value, at });
const variable = (name: string): Data => ({ kind: 'variable', name, at });
const call = (name: string, operands: Data[]): Data => ({ kind: 'call', name, operands, at });
const binary = (operator: BinaryOperator, left: Data, right: Data): Data => ({
  kind: 'binary',
  operator,
  operands: [left, right],
  at,
});

export const quoted = ({ text }: Pick<Code, 'text'>): string =>
  `"${clip(text.replace(/\s+/g, ' ').trim(), LONGEST_QUOTE)}"`;

export function parseGuard(code: Code): Guard {
  const reader = new CodeReader(code, 'guard');
  const [statement, ...more] = reader.statements();
  if (statement?.type !== 'ExpressionStatement' || more.length > 0)
    throw reader.error('it must be one condition, such as count < 3');
  return { text: reader.textOf(statement.expression), condition: reader.value(statement.expression) };
}

export function parseActions(code: Code): Statement[] {
  const reader = new CodeReader(code, 'action');
  try {
    return reader.statements().map((node) => ({
      changes: (name) => reader.targetsIn(node).some((target) => `${name}.`.startsWith(`${target}.`)),
      assignments: () => reader.assignments(node),
      emits: reader.emitted(node),
      isName: node.type === 'ExpressionStatement' && pathOf(node.expression) !== undefined,
    }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Prose, such as "ring the bell", matters only if it names a variable.
    const words = new Set<string>(reader.text.match(/[\p{ID_Continue}$]+/gu));
    const changes = (name: string): boolean => words.has(name.slice(name.lastIndexOf('.') + 1));
    const assignments = (): never => {
      throw error;
    };
    return [{ changes, assignments, isName: true }];
  }
}

/** The parts of `a.b["c"]`. */
function pathOf(node: AnyNode): string[] | undefined {
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'ThisExpression') return ['context'];
  if (node.type !== 'MemberExpression') return undefined;
  const { object, property, computed } = node;
  const key = computed ? property.type === 'Literal' && property.value : pathOf(property)?.[0];
  const head = pathOf(object);
  return head && typeof key === 'string' && !key.includes('.') ? [...head, key] : undefined;
}

/** The `c` of `anything.c`. */
const memberOf = (node: AnyNode): string | undefined =>
  node.type === 'MemberExpression' && !node.computed ? pathOf(node.property)?.[0] : undefined;

class CodeReader {
  readonly text: string;

  constructor(
    private readonly code: Code,
    private readonly role: 'guard' | 'action',
  ) {
    this.text = code.text.normalize();
  }

  error(cause: string): InputError {
    return new InputError(
      `the ${this.role} ${quoted(this.code)} cannot be read: ${cause}`,
      this.code.locate(),
    );
  }

  textOf({ start, end }: AnyNode): string {
    return this.text.slice(start, end).replace(/\s+/g, ' ').replace(/;$/, '');
  }

  statements(): AnyNode[] {
    if (this.text.length > LONGEST_TEXT)
      throw this.error(`it is longer than the limit of ${LONGEST_TEXT} characters`);
    try {
      return parse(this.text, { ecmaVersion: 'latest' }).body.filter(({ type }) => type !== 'EmptyStatement');
    } catch (error) {
      const example = this.role === 'guard' ? 'count < 3 && !locked' : 'count = count + 1';
      throw this.error(
        `${messageOf(error).replace(/^./, (first) => first.toLowerCase())}; write it like ${example}`,
      );
    }
  }

  value(node: AnyNode): Data {
    if (node.type === 'Literal' && !node.regex && !node.bigint && node.value !== Infinity)
      return literal(node.value as Json);
    if (node.type === 'Identifier' && node.name === 'undefined') return literal(null);
    if (node.type === 'ArrayExpression')
      return {
        kind: 'list',
        operands: node.elements.map((item) => (item ? this.value(item) : literal(null))),
        at,
      };
    if (node.type === 'UnaryExpression' && (node.operator === '!' || node.operator === '-'))
      return { kind: 'unary', operator: node.operator, operands: [this.value(node.argument)], at };
    if (node.type === 'BinaryExpression' || node.type === 'LogicalExpression') {
      const operator = OPERATORS.get(node.operator);
      if (operator) return binary(operator, this.value(node.left), this.value(node.right));
    }
    if (node.type === 'CallExpression') return this.call(node);
    if (node.type === 'MemberExpression' && memberOf(node) === 'length')
      return call('length', [this.value(node.object)]);
    return variable(this.nameOf(node));
  }

  assignments(node: AnyNode): Assignment[] {
    const set = (target: AnyNode, value: (old: Data) => Data): Assignment[] => {
      const name = this.nameOf(target);
      if (name.startsWith(FIELD_PREFIX)) throw this.error('an action cannot change the event');
      return [{ text: this.textOf(node), variable: name, value: value(variable(name)) }];
    };
    switch (node.type) {
      case 'ExpressionStatement':
        return this.assignments(node.expression);
      case 'SequenceExpression':
        return node.expressions.flatMap((each) => this.assignments(each));
      case 'VariableDeclaration':
        return node.declarations.flatMap((each) => this.assignments(each));
      case 'VariableDeclarator':
        return set(node.id, () => (node.init ? this.value(node.init) : literal(null)));
      case 'UpdateExpression':
        return set(node.argument, (old) => binary(node.operator === '++' ? '+' : '-', old, literal(1)));
      case 'AssignmentExpression': {
        const operator = OPERATORS.get(node.operator.slice(0, -1));
        if (!operator && node.operator !== '=') break;
        const chained = node.right.type === 'AssignmentExpression' ? node.right : undefined;
        const value = this.value(chained?.left ?? node.right);
        return [
          ...(chained ? this.assignments(chained) : []),
          ...set(node.left, (old) => (operator ? binary(operator, old, value) : value)),
        ];
      }
      case 'CallExpression': {
        const { callee, arguments: given } = node;
        if (callee.type !== 'MemberExpression') break;
        const [method, [item]] = [memberOf(callee), given];
        if (method === 'shift') return set(callee.object, (old) => call('rest', [old]));
        if (method !== 'push' || !item || given.length > 1) break;
        return set(callee.object, (old) =>
          call('push', [old, this.value(item), literal(LIMITS.valuesInList)]),
        );
      }
    }
    throw this.unsupported(node);
  }

  /** The output that `emit('name')` sends. */
  emitted(node: AnyNode): string | undefined {
    if (node.type !== 'ExpressionStatement' || node.expression.type !== 'CallExpression') return undefined;
    const { callee, arguments: given } = node.expression;
    const [name] = given;
    return pathOf(callee)?.join() === 'emit' && name?.type === 'Literal' ? String(name.value) : undefined;
  }

  /** The variables that any part of the code assigns to, or calls a method of. */
  targetsIn(node: AnyNode): string[] {
    const inner = Object.values(node)
      .flat()
      .filter((part): part is AnyNode => typeof (part as Partial<AnyNode> | null)?.type === 'string')
      .flatMap((part) => this.targetsIn(part));
    let target: AnyNode | undefined;
    if (node.type === 'AssignmentExpression') target = node.left;
    else if (node.type === 'UpdateExpression') target = node.argument;
    else if (node.type === 'VariableDeclarator') target = node.id;
    else if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression')
      target = memberOf(node.callee) === 'includes' ? undefined : node.callee.object;
    while (target?.type === 'MemberExpression' && !pathOf(target)) target = target.object;
    const path = target && pathOf(target);
    return path ? [this.qualified(path.at(-1) === 'length' ? path.slice(0, -1) : path), ...inner] : inner;
  }

  private call(node: CallExpression): Data {
    const { callee } = node;
    const path = pathOf(callee) ?? [];
    const operands = node.arguments.map((each) => this.value(each));
    if (callee.type === 'MemberExpression' && memberOf(callee) === 'includes' && operands.length === 1)
      return call('contains', [this.value(callee.object), ...operands]);
    const name = path
      .join('.')
      .replace(/^Math\./, '')
      .replace(/^Number$/, 'number');
    const arities = name === 'now' ? undefined : FUNCTIONS.get(name)?.arities;
    if (!arities)
      throw this.error(
        `a model runs no code, so it has no function ${this.textOf(callee)}; use variables instead`,
      );
    if (!arities.includes(operands.length))
      throw this.error(`${name} takes ${arities.join(' or ')} arguments`);
    return call(name, operands);
  }

  private nameOf(node: AnyNode): string {
    const path = pathOf(node);
    if (!path || path.at(-1) === 'length') throw this.unsupported(node);
    return this.qualified(path);
  }

  private qualified(path: string[]): string {
    const [head, ...rest] = path;
    const own = this.code.scope ?? '';
    if (rest.length === 0) return own + head;
    if (head === 'event' || head === 'msg') return FIELD_PREFIX + rest.join('.');
    if (head === 'context') return own + rest.join('.');
    return (head === 'global' ? '' : own) + path.join('.');
  }

  private unsupported(node: AnyNode): InputError {
    const advice = ADVICE[node.type] ?? 'it has values, variables, lists, operators and a few functions';
    return this.error(
      `the language of models has nothing like ${quoted({ text: this.textOf(node) })}; ${advice}`,
    );
  }
}
