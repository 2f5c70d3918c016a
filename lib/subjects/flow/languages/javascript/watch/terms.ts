// The expressions and statements of function code that can be worked out without running them.
import type { AnyNode, CallExpression, MemberExpression } from 'acorn';
import { OPERATORS } from '../../../analysis/operators';
import { ownProperty, readProperty } from '../../../analysis/terms/properties';
import { isNullish, primitive, unknown, type Term } from '../../../analysis/terms/term';
import { contextObjects } from '../../../runtime/sandbox';
import { knownCall } from '../calls';
import { dottedName, namedMember } from '../syntax';
import type { Variables } from '../wrapping';
import { callPurely, mayBePure } from './pure-calls';

export type CodeTerm = Term<Variables>;

const UNARY = new Map<string, (operand: unknown) => unknown>([
  ['!', (operand) => !operand],
  ['typeof', (operand) => typeof operand],
  ['-', (operand) => -(primitive(operand) as number)],
  ['+', (operand) => +(primitive(operand) as number)],
  ['~', (operand) => ~(primitive(operand) as number)],
]);

/** What the links of a chain give once a `?.` has found nothing. */
const CUT_SHORT = Symbol('cut short');

/** Makes terms of the nodes of one piece of code. */
export class CodeTerms {
  private readonly made = new Map<AnyNode, CodeTerm | undefined>();

  /** With `isPartial`, a part that is no term has one that cannot be worked out, which a short circuit may pass by. */
  constructor(
    private readonly code: string,
    private readonly isPartial = false,
  ) {}

  /** Undefined if it may have an effect, or makes an object. */
  of(node: AnyNode): CodeTerm | undefined {
    if (!this.made.has(node)) {
      const term = this.make(node) ?? (this.isPartial ? { value: unknown } : undefined);
      this.made.set(node, term && { text: this.code.slice(node.start, node.end), ...term });
    }
    return this.made.get(node);
  }

  /** What `target += value` and its like would store. */
  stored(node: AnyNode): CodeTerm | undefined {
    if (node.type !== 'AssignmentExpression') return undefined;
    const term = this.binary(node.operator.slice(0, -1), node.left, node.right);
    return term && { text: this.code.slice(node.start, node.end), ...term };
  }

  private all(nodes: (AnyNode | null)[]): CodeTerm[] | undefined {
    const terms = nodes.map((node) => (node ? this.of(node) : undefined));
    return terms.every((term) => term !== undefined) ? terms : undefined;
  }

  private make(node: AnyNode): Omit<CodeTerm, 'text'> | undefined {
    switch (node.type) {
      case 'Literal':
        return node.regex ? undefined : { operator: 'constant', value: () => node.value };
      case 'Identifier':
        return { value: (read) => read(node.name) };
      case 'TemplateLiteral': {
        const parts = this.all(node.expressions);
        const text = (index: number): string => node.quasis[index]?.value.cooked ?? '';
        const add = OPERATORS.get('+')?.apply ?? unknown;
        return (
          parts && {
            value: (read) =>
              parts.reduce(
                (sum, part, index) => String(add(sum, part.value(read))) + text(index + 1),
                text(0),
              ),
          }
        );
      }
      case 'UnaryExpression': {
        const [operate, operand] = [UNARY.get(node.operator), this.of(node.argument)];
        if (!operate || !operand) return undefined;
        const operator = node.operator === '!' ? 'not' : node.operator;
        return { operator, parts: [operand], value: (read) => operate(operand.value(read)) };
      }
      case 'BinaryExpression':
        return this.binary(node.operator, node.left, node.right);
      case 'LogicalExpression': {
        const [left, right] = this.all([node.left, node.right]) ?? [];
        if (!left || !right) return undefined;
        const value: CodeTerm['value'] = {
          '&&': (read: Variables) => left.value(read) && right.value(read),
          '||': (read: Variables) => left.value(read) || right.value(read),
          '??': (read: Variables) => left.value(read) ?? right.value(read),
        }[node.operator];
        return {
          operator: { '&&': 'and', '||': 'or', '??': undefined }[node.operator],
          parts: [left, right],
          value,
        };
      }
      case 'ConditionalExpression': {
        const [test, yes, no] = this.all([node.test, node.consequent, node.alternate]) ?? [];
        if (!test || !yes || !no) return undefined;
        return {
          operator: '?',
          parts: [test, yes, no],
          value: (read) => (test.value(read) ? yes : no).value(read),
        };
      }
      case 'ChainExpression': {
        const chain = this.of(node.expression);
        const ended = (value: unknown): unknown => (value === CUT_SHORT ? undefined : value);
        return chain && { value: (read) => ended(chain.value(read)) };
      }
      case 'MemberExpression': {
        const [owner, key] = [this.of(node.object), this.keyOf(node)];
        if (!owner || !key) return undefined;
        return {
          value: (read) => {
            const object = owner.value(read);
            if (object === CUT_SHORT || (node.optional && isNullish(object))) return CUT_SHORT;
            const value = readProperty(object, key(read));
            // The methods of a primitive would be ours, and not those of the code's own global scope.
            return typeof value === 'function' && Object(object) !== object ? unknown() : value;
          },
        };
      }
      case 'CallExpression':
        return this.call(node);
      default:
        return undefined;
    }
  }

  private binary(operator: string, ...operands: AnyNode[]): Omit<CodeTerm, 'text'> | undefined {
    const { apply, compares = operator } = OPERATORS.get(operator) ?? {};
    const [left, right] = this.all(operands) ?? [];
    if (!apply || !left || !right) return undefined;
    return {
      operator: compares,
      parts: [left, right],
      value: (read) => apply(left.value(read), right.value(read)),
    };
  }

  private keyOf({ computed, property }: MemberExpression): CodeTerm['value'] | undefined {
    if (computed) return this.of(property)?.value;
    return property.type === 'Identifier' ? () => property.name : undefined;
  }

  /** A new list, date or pattern is as good as the real one while only a built-in method sees it. */
  receiver(node: AnyNode): CodeTerm | undefined {
    const text = this.code.slice(node.start, node.end);
    if (node.type === 'Literal' && node.regex) return { text, value: () => node.value };
    const given =
      node.type === 'NewExpression' && dottedName(node.callee) === 'Date' && this.all(node.arguments);
    if (given) {
      const value: CodeTerm['value'] = (read) =>
        read('Date') === Date
          ? Reflect.construct(
              Date,
              given.map((part) => primitive(part.value(read))),
            )
          : unknown();
      return { text, value };
    }
    const items = node.type === 'ArrayExpression' ? this.all(node.elements) : undefined;
    return items ? { text, value: (read) => items.map((item) => item.value(read)) } : this.of(node);
  }

  private call({ callee, arguments: given, optional }: CallExpression): Omit<CodeTerm, 'text'> | undefined {
    const parts = optional ? undefined : this.all(given);
    if (!parts) return undefined;
    const values = (read: Variables): unknown[] => parts.map((part) => part.value(read));
    if (callee.type === 'Identifier' && mayBePure(callee.name))
      return { value: (read) => callPurely(read(callee.name), undefined, values(read)) };
    const method = namedMember(callee);
    const owner = method && mayBePure(method.property.name) && this.receiver(method.object);
    if (!owner) return undefined;
    const { name } = method.property;
    return {
      ...(knownCall(name).gives === 'truth' && { operator: 'contains', parts: [owner, ...parts] }),
      value: (read) => {
        const object = owner.value(read);
        if (object === CUT_SHORT || (method.optional && isNullish(object))) return CUT_SHORT;
        return callPurely(readProperty(object, name), object, values(read));
      },
    };
  }

  /** Tells whether running the statements now would leave everything as it is. Undefined if they never would. */
  idle(statements: AnyNode[]): ((read: Variables) => boolean) | undefined {
    const checks = statements.map((statement) => this.idleStatement(statement));
    return checks.every((check) => check !== undefined)
      ? (read) => checks.every((check) => check(read))
      : undefined;
  }

  private idleStatement(node: AnyNode): ((read: Variables) => boolean) | undefined {
    if (node.type === 'EmptyStatement') return () => true;
    if (node.type === 'BlockStatement') return this.idle(node.body);
    if (node.type === 'IfStatement') {
      const test = this.of(node.test);
      const [yes, no] = [this.idle([node.consequent]), this.idle(node.alternate ? [node.alternate] : [])];
      return test && ((read) => (test.value(read) ? yes : no)?.(read) ?? false);
    }
    if (node.type !== 'ExpressionStatement') return undefined;
    const { expression } = node;
    if (expression.type === 'CallExpression') return this.idleSet(expression);
    if (expression.type !== 'AssignmentExpression' || expression.left.type !== 'MemberExpression')
      return undefined;
    const [owner, key] = [this.of(expression.left.object), this.keyOf(expression.left)];
    const stored = expression.operator === '=' ? this.of(expression.right) : this.stored(expression);
    if (!owner || !key || !stored) return undefined;
    return (read) => {
      const property = ownProperty(owner.value(read), key(read));
      return property?.writable === true && Object.is(property.value, stored.value(read));
    };
  }

  /** `flow.set(key, value)`, where the key has that value already. */
  private idleSet({ callee, arguments: given }: CallExpression): ((read: Variables) => boolean) | undefined {
    if (callee.type !== 'MemberExpression' || this.code.slice(callee.object.end, callee.end) !== '.set')
      return undefined;
    const owner = this.of(callee.object);
    const [key, stored, ...store] = this.all(given) ?? [];
    if (!owner || !key || !stored) return undefined;
    return (read) => {
      const [context, name, value] = [owner.value(read), key.value(read), stored.value(read)];
      if (!contextObjects.has(context as object) || value === undefined) return false;
      const lookUp = [name, ...store.map((term) => term.value(read))];
      return Object.is(callPurely(readProperty(context, 'get'), context, lookUp), value);
    };
  }
}
