import type { Json } from '../../../base/input/json';
import type { Comparison } from '../../../kernel/subject/hints';
import { COMPARISONS } from '../watch/term';
import type { JsonataNode } from '../watch/jsonata-terms';
import { SURENESS } from './shape';
import type { Surroundings } from './surroundings';
import * as values from './values';
import { ANY, constantsOf, either, type Value } from './values';

type Node = JsonataNode & Partial<Record<'stages' | 'predicate', { expr?: Node }[]>> & { body?: Node };

const AGGREGATES = /^(sum|average|max|min)$/;
const KEEPS_NUMBER = /^(number|round|floor|ceil|abs)$/;
const KEEPS_TEXT = /^(lowercase|uppercase|trim|substring.*|split|replace|length)$/;

/** Follows a JSONata expression over a message, and gives what its result may be. */
export function readJsonata(expression: string, msg: Value, around: Surroundings): Value {
  const { findings } = around;
  const root = /(^|[^\w'".])msg([^\w'"]|$)/.test(expression) ? values.object([['msg', msg]]) : msg;
  const variables = new Map<unknown, Value>([['$', root]]);

  /** The items of a list that the flow made; an input's field counts as a list once it is used as one. */
  const itemsOf = (value: Value): Value => findings.member(value, ANY);

  function read(node: Node | undefined, at: Value): Value {
    if (!node || !around.spend()) return [];
    return [...(node.stages ?? []), ...(node.predicate ?? [])].reduce(
      (value, { expr }) => {
        const items = itemsOf(value);
        if (expr?.type !== 'number') findings.take(findings.truthOf(read(expr, items)).yes);
        return items;
      },
      bare(node, at),
    );
  }

  function bare(node: Node, at: Value): Value {
    switch (node.type) {
      case 'number':
      case 'string':
      case 'value':
        return values.constant(node.value as Json);
      case 'name':
        return findings.member(at, String(node.value));
      case 'variable':
        return node.value === '' ? at : (variables.get(node.value) ?? []);
      case 'path':
        return (node.steps ?? []).reduce((value, step) => read(step, value), at);
      case 'block':
        return node.expressions?.map((step) => read(step, at)).at(-1) ?? [];
      case 'bind':
        variables.set((node.lhs as Node).value, read(node.rhs, at));
        return [];
      case 'binary':
        return binary(String(node.value), read(node.lhs as Node, at), read(node.rhs, at));
      case 'condition': {
        const { yes, no } = findings.truthOf(read(node.condition, at));
        const { guard } = findings;
        const branch = (ways: typeof yes, next?: Node): Value => {
          const value = findings.take(ways) ? read(next, at) : [];
          findings.guard = guard;
          return value;
        };
        return either(branch(yes, node.then), branch(no, node.else));
      }
      case 'unary':
        if (node.expressions) return values.list(either(...node.expressions.map((item) => read(item, at))));
        if (!Array.isArray(node.lhs))
          return findings.arithmetic('*', read(node.expression, at), values.constant(-1));
        return values.object(node.lhs.map(([key, member]) => [String(key?.value ?? ANY), read(member, at)]));
      case 'lambda': {
        const call = (given: Value[]): Value => {
          node.arguments?.forEach(({ value }, index) => variables.set(value, given[index] ?? []));
          return read(node.body, at);
        };
        // A call in last place is wrapped in a function of its own.
        return 'thunk' in node ? call([]) : [{ kind: 'function', call }];
      }
      case 'apply':
        return call(node.rhs ?? node, at, [read(node.lhs as Node, at)]);
      case 'function':
        return call(node, at, []);
      default:
        return [];
    }
  }

  function binary(operator: string, left: Value, right: Value): Value {
    if (COMPARISONS.has(operator)) return [findings.compare(operator as Comparison['operator'], left, right)];
    if (operator === 'in') return [findings.compare('=', left, itemsOf(right))];
    if (operator === '&') return [];
    if (operator !== 'and' && operator !== 'or') return findings.arithmetic(operator, left, right);
    const test = (operator === 'and' ? values.bothOf : values.oneOf)(
      findings.truthOf(left),
      findings.truthOf(right),
    );
    const { guard } = findings;
    findings.take(test.yes);
    findings.guard = guard;
    return [test];
  }

  function call(node: Node, at: Value, piped: Value[]): Value {
    const name = String((node.procedure ?? node).value);
    const given = [...piped, ...(node.arguments ?? []).map((argument) => read(argument, at))];
    const [first = at, second = []] = given;
    const key = String(constantsOf(first)[0] ?? ANY);
    if (name === 'flowContext' || name === 'globalContext')
      return findings.stored(name.replace('Context', ''), values.pathOf(key));
    if (name === 'env') return around.environment(key);
    if (name === 'millis') return values.clock();
    if (name === 'count') return values.COUNT;
    if (name === 'not') return [values.negated(findings.truthOf(first))];
    if (name === 'contains') return [findings.compare('contains', first, second)];
    if (name === 'lookup') return findings.member(first, ANY);
    if (AGGREGATES.test(name)) {
      const items = either(
        itemsOf(first),
        values.fieldsOf(first).filter(({ path }) => path.includes(ANY)),
      );
      findings.expect(items, 1);
      return items;
    }
    if (KEEPS_NUMBER.test(name)) findings.expect(first, 1);
    if (KEEPS_TEXT.test(name)) findings.expect(first, 'example', SURENESS.typed);
    if (name === 'split') return values.fieldsOf(first).map((field) => ({ ...field, level: 'all' }));
    if (KEEPS_NUMBER.test(name) || /^(string|boolean|lowercase|uppercase|trim)$/.test(name)) return first;
    // A function that calls itself is followed once.
    const own = variables.get(name) ?? [];
    variables.delete(name);
    const results = own.flatMap((origin) => (origin.kind === 'function' ? origin.call(given) : []));
    variables.set(name, own);
    for (const origin of second) if (origin.kind === 'function') origin.call([itemsOf(first)]);
    return name === 'filter' ? first : results;
  }

  const { guard } = findings;
  const result = read(around.jsonata(expression), root);
  findings.guard = guard;
  return result;
}
