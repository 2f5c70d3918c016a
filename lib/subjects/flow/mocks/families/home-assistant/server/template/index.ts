// Home Assistant's Jinja templates. The parser's own interpreter has no Python values and no way to add filters.
import type { Message } from '../../../../../runtime/internals';
import { fieldsOf } from '../../../../fields';
import { Refusal } from '../effects';
import type { Home } from '../home';
import { known, libraryOf, member, States } from './library';
import { Float, isTrue, itemsOf, operate, textOf, Unsupported, type Callable } from './values';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- its types are those of its ES module only
const { parse, tokenize } = require('@huggingface/jinja') as {
  tokenize(source: string): unknown;
  parse(tokens: unknown): Syntax;
};

type Part = 'test' | 'left' | 'right' | 'argument' | 'operand' | 'filter' | 'callee' | 'object' | 'property';
type MorePart = 'condition' | 'trueExpr' | 'falseExpr' | 'lhs' | 'assignee' | 'loopvar' | 'iterable' | 'key';

/** A node of the syntax tree, with the fields of all its types. */
interface Syntax
  extends Record<Part | MorePart, Syntax>, Record<'body' | 'alternate' | 'defaultBlock' | 'args', Syntax[]> {
  type: string;
  value: unknown;
  operator: { value: string };
  computed: boolean;
  negate: boolean;
}

const CONSTANTS = { true: true, True: true, false: false, False: false, none: null, None: null };

class Evaluator {
  private readonly library: Record<string, Callable>;

  constructor(private readonly home: Home) {
    this.library = libraryOf(home);
  }

  render(nodes: Syntax[], scope: Message): string {
    return nodes.map((node) => this.statement(node, scope)).join('');
  }

  private statement(node: Syntax, scope: Message): string {
    switch (node.type) {
      case 'Comment':
        return '';
      case 'If':
        return this.render(isTrue(this.value(node.test, scope)) ? node.body : node.alternate, scope);
      case 'Set':
        this.assign(
          node.assignee,
          node.value ? this.value(node.value as Syntax, scope) : this.render(node.body, scope),
          scope,
        );
        return '';
      case 'For':
        return this.loop(node, scope);
      default:
        return textOf(this.value(node, scope));
    }
  }

  private assign(target: Syntax, value: unknown, scope: Message): void {
    if (target.type === 'TupleLiteral')
      (target.value as Syntax[]).forEach((part, index) => this.assign(part, itemsOf(value)[index], scope));
    else if (target.type === 'Identifier') scope[String(target.value)] = value;
    else fieldsOf(this.value(target.object, scope))[String(target.property.value)] = value;
  }

  private loop({ loopvar, iterable, body, defaultBlock }: Syntax, outer: Message): string {
    const isFiltered = iterable.type === 'SelectExpression';
    const scopes = itemsOf(this.value(isFiltered ? iterable.lhs : iterable, outer)).flatMap((item) => {
      const scope = { ...outer };
      this.assign(loopvar, item, scope);
      return isFiltered && !isTrue(this.value(iterable.test, scope)) ? [] : [scope];
    });
    if (scopes.length === 0) return this.render(defaultBlock, outer);
    const { length } = scopes;
    const loopAt = (n: number): Message => ({
      index: n + 1,
      index0: n,
      first: n === 0,
      last: n === length - 1,
      length,
    });
    return scopes.map((scope, index) => this.render(body, { ...scope, loop: loopAt(index) })).join('');
  }

  private value(node: Syntax, scope: Message): unknown {
    const of = (part: Syntax): unknown => this.value(part, scope);
    switch (node.type) {
      case 'StringLiteral':
      case 'IntegerLiteral':
        return node.value;
      case 'FloatLiteral':
        return new Float(node.value as number);
      case 'ArrayLiteral':
      case 'TupleLiteral':
        return (node.value as Syntax[]).map(of);
      case 'ObjectLiteral':
        return Object.fromEntries([...(node.value as Map<Syntax, Syntax>)].map((entry) => entry.map(of)));
      case 'Identifier':
        return node.value === 'states' ? new States(this.home) : known(scope, String(node.value));
      case 'MemberExpression':
        return member(of(node.object), node.computed ? of(node.property) : node.property.value);
      case 'CallExpression':
        return this.call(node, [], scope);
      case 'FilterExpression':
        return this.call(node.filter, [of(node.operand)], scope);
      case 'TestExpression':
        if (node.test.value === 'string') return (typeof of(node.operand) === 'string') !== node.negate;
        if (/^(float|lower|upper)$/.test(String(node.test.value))) throw new Unsupported();
        return isTrue(this.call(node.test, [of(node.operand)], scope)) !== node.negate;
      case 'Ternary':
        return of(isTrue(of(node.condition)) ? node.trueExpr : node.falseExpr);
      case 'SelectExpression':
        return isTrue(of(node.test)) ? of(node.lhs) : undefined;
      case 'UnaryExpression':
        return node.operator.value === 'not'
          ? !isTrue(of(node.argument))
          : operate(node.operator.value, 0, of(node.argument));
      case 'BinaryExpression': {
        const [left, { value: operator }] = [of(node.left), node.operator];
        if (operator === 'and' || operator === 'or')
          return isTrue(left) === (operator === 'or') ? left : of(node.right);
        return operate(operator, left, of(node.right));
      }
      default:
        throw new Unsupported();
    }
  }

  /** `node` is a call, or the bare name of a filter or a test. */
  private call(node: Syntax, args: unknown[], scope: Message): unknown {
    const { callee = node, args: given = [] } = node;
    const named: Message = {};
    for (const argument of given) {
      if (argument.type !== 'KeywordArgumentExpression') args.push(this.value(argument, scope));
      else named[String(argument.key.value)] = this.value(argument.value as Syntax, scope);
    }
    const callable =
      callee.type === 'Identifier' ? known(this.library, String(callee.value)) : this.value(callee, scope);
    if (typeof callable !== 'function') throw new Unsupported();
    return (callable as Callable)(args, named);
  }
}

/** Undefined if the template is beyond what is built here. */
export function renderTemplate(source: string, home: Home, variables: Message): string | undefined {
  try {
    const { body } = parse(tokenize(source));
    return new Evaluator(home).render(body, { ...CONSTANTS, ...variables }).trim();
  } catch (error) {
    if (error instanceof Refusal) throw new Refusal(`Error rendering template: ${error.message}`);
    return undefined;
  }
}
