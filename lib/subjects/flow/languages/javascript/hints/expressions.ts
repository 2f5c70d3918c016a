import type { AnyNode, BinaryExpression, CallExpression, MemberExpression, NewExpression } from 'acorn';
import type { Json } from '../../../../../base/input/json';
import type { HintContext } from '../../../analysis/inputs/context';
import { CERTAINTY, TYPE_SAMPLES } from '../../../analysis/inputs/shape';
import * as values from '../../../analysis/inputs/values';
import { ANY, callAll, constantsOf, either, type Value } from '../../../analysis/inputs/values';
import { wordsOf } from '../../../analysis/inputs/patterns';
import { dottedName } from '../syntax';
import { callByName, callMethod } from './calls';

/** Works out what the expressions of a function node may give. Scopes are not told apart. */
export abstract class ExpressionReader {
  protected variables = new Map<string, Value>();

  constructor(protected readonly context: HintContext) {}

  protected abstract functionOf(node: AnyNode): Value;

  protected read(node: AnyNode | null | undefined): Value {
    if (!node || !this.context.spend()) return [];
    const { findings } = this.context;
    switch (node.type) {
      case 'Literal':
        if (node.regex) return wordsOf(node.regex.pattern);
        return node.bigint ? [] : values.constant(node.value as Json);
      case 'TemplateLiteral':
        return values.joined(
          node.quasis.flatMap(({ value }, index) => [
            values.constant(value.cooked ?? ''),
            ...node.expressions.slice(index, index + 1).map((part) => findings.known(this.read(part))),
          ]),
        );
      case 'Identifier':
        return this.variables.get(node.name) ?? [];
      case 'MemberExpression':
        return this.member(node);
      case 'ArrayExpression':
        return values.object(node.elements.map((item, index) => [String(index), this.read(item)]));
      case 'ObjectExpression': {
        const spread = node.properties.flatMap((each) =>
          each.type === 'SpreadElement' ? this.read(each.argument) : [],
        );
        const members = node.properties.flatMap((each): [string, Value][] =>
          each.type === 'Property' ? [[this.keyOf(each.key, each.computed), this.read(each.value)]] : [],
        );
        return values.object(members, spread);
      }
      case 'SpreadElement':
        return findings.member(this.read(node.argument), ANY);
      case 'UnaryExpression': {
        const operand = this.read(node.argument);
        if (node.operator === '!') return [values.negated(findings.truthOf(operand))];
        const sign = { '-': -1, '+': 1 }[node.operator as string];
        return sign ? findings.binary('*', operand, values.constant(sign)) : [];
      }
      case 'UpdateExpression':
        return this.assign(node.argument, either(values.COUNT, this.read(node.argument)));
      case 'BinaryExpression':
        return this.binary(node);
      case 'LogicalExpression':
        return this.logical(node.operator, this.read(node.left), this.read(node.right));
      case 'ConditionalExpression':
        return findings.conditional(
          this.read(node.test),
          () => this.read(node.consequent),
          () => this.read(node.alternate),
        );
      case 'AssignmentExpression': {
        const [operator, right] = [node.operator.slice(0, -1), this.read(node.right)];
        if (operator === '') return this.assign(node.left, right);
        const left = this.read(node.left);
        return this.assign(
          node.left,
          /[&|?]{2}/.test(operator) ? either(left, right) : findings.binary(operator, left, right),
        );
      }
      case 'CallExpression':
      case 'NewExpression':
        return this.call(node);
      case 'SequenceExpression':
        return node.expressions.map((part) => this.read(part)).at(-1) ?? [];
      case 'ChainExpression':
        return this.read(node.expression);
      case 'AwaitExpression':
        return this.read(node.argument);
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return this.functionOf(node);
      default:
        return [];
    }
  }

  private keyOf(key: AnyNode, isComputed: boolean): string {
    if (!isComputed && key.type === 'Identifier') return key.name;
    const value = this.context.findings.known(this.read(key));
    return value.length === 1 ? String(constantsOf(value)[0] ?? ANY) : ANY;
  }

  private member(node: MemberExpression): Value {
    const { findings } = this.context;
    const owner = this.read(node.object);
    if (node.computed) {
      // A table is looked up by one of its keys.
      const keys = owner.flatMap((origin) => (origin.kind === 'object' ? [...origin.members.keys()] : []));
      const names = keys.filter((key) => !/^(\d+|\*)$/.test(key));
      findings.compare('=', this.read(node.property), either(...names.map(values.constant)));
    }
    if (node.computed && owner.some(({ kind }) => kind === 'table'))
      return either(...values.textsOf(this.read(node.property)).map((key) => findings.member(owner, key)));
    return findings.member(owner, this.keyOf(node.property, node.computed));
  }

  private binary({ operator, left, right }: BinaryExpression): Value {
    const { findings } = this.context;
    if (left.type === 'UnaryExpression' && left.operator === 'typeof') {
      const operand = this.read(left.argument);
      const sample = TYPE_SAMPLES.get(constantsOf(this.read(right))[0]);
      // Null and lists are of the type "object" too.
      if (sample !== undefined && typeof sample !== 'object')
        findings.expect(operand, sample, CERTAINTY.guessed);
      findings.mayBe(operand, sample);
      findings.mayBe(operand, undefined);
      return [];
    }
    const [one, other] = [this.read(left), this.read(right)];
    if (operator === 'in')
      findings.mayBe(findings.member(other, String(constantsOf(one)[0] ?? ANY)), undefined);
    if (dottedName(right) === 'undefined') findings.mayBe(one, undefined);
    return /^in/.test(operator) ? [] : findings.binary(operator, one, other);
  }

  private logical(operator: string, left: Value, right: Value): Value {
    const { findings } = this.context;
    const isTest = [...left, ...right].some(({ kind }) => kind === 'test');
    const areFlags =
      operator === '&&' && [left, right].every((side) => side.length === 1 && side[0]?.kind === 'field');
    if (operator !== '??' && (isTest || areFlags)) {
      const test = findings.logical(operator === '&&' ? 'and' : 'or', left, right);
      // `a && a.b` is also a way to read `a.b`.
      return isTest ? [test] : [test, ...right];
    }
    // A default has the type of what it stands in for.
    for (const sample of constantsOf(right))
      if (sample !== null) findings.expect(left, TYPE_SAMPLES.get(typeof sample) ?? 1, CERTAINTY.guessed);
    findings.mayBe(left, undefined);
    return operator === '&&' ? right : either(left, right);
  }

  private call({ callee, arguments: nodes }: CallExpression | NewExpression): Value {
    const given = nodes.map((node) => this.read(node));
    const known = callByName(dottedName(callee), given, this.context);
    if (known) return known;
    if (callee.type !== 'MemberExpression') {
      const own = this.read(callee);
      for (const shape of this.context.findings.shapesOf(own)) shape.isCode = true;
      return own.length > 0 ? callAll(own, given) : callMethod('', [], given, this.context);
    }
    const [owner, name] = [this.read(callee.object), this.keyOf(callee.property, callee.computed)];
    if (name !== 'push' && name !== 'unshift') return callMethod(name, owner, given, this.context);
    this.context.findings.expect(owner, [1]);
    this.assign(callee.object, values.withMember(owner, [ANY], either(...given)));
    return values.COUNT;
  }

  protected assign(target: AnyNode | null, value: Value): Value {
    const { findings } = this.context;
    if (target?.type === 'Identifier') this.variables.set(target.name, value);
    if (target?.type === 'AssignmentPattern')
      this.assign(target.left, this.logical('??', value, this.read(target.right)));
    if (target?.type === 'RestElement') this.assign(target.argument, value);
    if (target?.type === 'ArrayPattern')
      target.elements.forEach((item, index) => this.assign(item, findings.member(value, String(index))));
    for (const each of target?.type === 'ObjectPattern' ? target.properties : []) {
      if (each.type === 'Property')
        this.assign(each.value, findings.member(value, this.keyOf(each.key, each.computed)));
      else this.assign(each, value);
    }
    if (target?.type === 'MemberExpression') {
      const key = this.keyOf(target.property, target.computed);
      const whole = values.withMember(this.read(target.object), [key], value);
      this.assign(target.object, key === ANY ? values.filedUnder(this.read(target.property), whole) : whole);
    }
    return value;
  }
}
