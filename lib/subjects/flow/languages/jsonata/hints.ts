import type { Json } from '../../../../base/input/json';
import type { HintContext } from '../../analysis/inputs/context';
import { wordsOf } from '../../analysis/inputs/patterns';
import { sampleDate } from '../../analysis/inputs/samples';
import { splitText } from '../../analysis/inputs/text';
import * as values from '../../analysis/inputs/values';
import { ANY, constantsOf, either, type Value } from '../../analysis/inputs/values';
import { knownFunction } from './functions';
import { symbolOf, type JsonataNode } from './syntax';

/** Follows a JSONata expression over a message, and gives what its result may be. */
export function readJsonata(
  expression: string,
  tree: JsonataNode | undefined,
  msg: Value,
  context: HintContext,
  functions: Record<string, Value> = {},
): Value {
  const { findings } = context;
  const root = /(^|[^\w'".])msg([^\w'"]|$)/.test(expression) ? values.object([['msg', msg]]) : msg;
  const variables = new Map<unknown, Value>([['$', root], ...Object.entries(functions)]);

  /** The items of a list that the flow made; an input's field counts as a list once it is used as one. */
  const itemsOf = (value: Value): Value => findings.member(value, ANY);

  function read(node: JsonataNode | undefined, at: Value): Value {
    if (!node || !context.spend()) return [];
    return [...(node.stages ?? []), ...(node.predicate ?? [])].reduce(
      (value, { expr }) => {
        const isIndex = expr?.type === 'number' && Number(expr.value) >= 0;
        const items = isIndex ? findings.member(value, String(expr.value)) : itemsOf(value);
        if (expr?.type !== 'number') findings.take(findings.truthOf(read(expr, items)).yes);
        return items;
      },
      bare(node, at),
    );
  }

  function bare(node: JsonataNode, at: Value): Value {
    switch (node.type) {
      case 'number':
      case 'string':
      case 'value':
        return values.constant(node.value as Json);
      case 'regex':
        return wordsOf((node.value as RegExp).source);
      case 'name':
        return findings.member(at, String(node.value));
      case 'variable':
        return node.value === '' ? at : (variables.get(node.value) ?? []);
      case 'path':
        return (node.steps ?? []).reduce((value, step) => read(step, value), at);
      case 'block':
        return node.expressions?.map((step) => read(step, at)).at(-1) ?? [];
      case 'bind':
        variables.set((node.lhs as JsonataNode).value, read(node.rhs, at));
        return [];
      case 'binary':
        return binary(String(node.value), read(node.lhs as JsonataNode, at), read(node.rhs, at));
      case 'condition':
        return findings.conditional(
          read(node.condition, at),
          () => read(node.then, at),
          () => read(node.else, at),
        );
      case 'unary':
        if (node.expressions) return values.list(either(...node.expressions.map((item) => read(item, at))));
        if (!Array.isArray(node.lhs))
          return findings.binary('*', read(node.expression, at), values.constant(-1));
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
        return call(node.rhs ?? node, at, [read(node.lhs as JsonataNode, at)]);
      case 'function':
        return call(node, at, []);
      default:
        return [];
    }
  }

  function binary(operator: string, left: Value, right: Value): Value {
    if (operator === 'in') return [findings.compare('=', left, itemsOf(right))];
    if (operator === '&') return values.joined([findings.known(left), findings.known(right)]);
    if (operator !== 'and' && operator !== 'or')
      return findings.binary(symbolOf(operator) ?? operator, left, right);
    const test = findings.logical(operator, left, right);
    findings.onBranch(test.yes, () => []);
    return [test];
  }

  function call(node: JsonataNode, at: Value, piped: Value[]): Value {
    const name = String((node.procedure ?? node).value);
    const given = [...piped, ...(node.arguments ?? []).map((argument) => read(argument, at))];
    const [first = at, second = []] = given;
    const key = String(constantsOf(first)[0] ?? ANY);
    const { reads, takes, keepsValue } = knownFunction(name);
    if (reads)
      return context.stored(
        reads,
        values
          .textsOf(second)
          .map((store) => `#:(${store})::`)
          .join('') + key,
      );
    if (name === 'exists') findings.mayBe(first, undefined);
    if (name === 'toMillis') findings.expect(first, sampleDate());
    if (name === 'env') return context.environment(key);
    if (name === 'millis') return values.clock();
    if (name === 'count') return values.COUNT;
    if (name === 'not') return [values.negated(findings.truthOf(first))];
    if (name === 'contains' || name === 'match') return [findings.compare('contains', first, second)];
    if (name === 'lookup') return findings.member(first, values.textsOf(second)[0] ?? ANY);
    if (takes === 'numbers') {
      const items = either(
        itemsOf(first),
        values.fieldsOf(first).filter(({ path }) => path.includes(ANY)),
      );
      findings.expect(items, 1);
      return items;
    }
    if (takes) findings.expect(first, takes === 'text' ? 'example' : 1);
    if (name === 'split') return splitText(first, second, context);
    if (keepsValue) return first;
    // A function that calls itself is followed once.
    const own = variables.get(name) ?? [];
    variables.delete(name);
    const results = own.flatMap((origin) => (origin.kind === 'function' ? origin.call(given) : []));
    variables.set(name, own);
    for (const origin of second) if (origin.kind === 'function') origin.call([itemsOf(first)]);
    return name === 'filter' ? first : results;
  }

  return findings.onBranch([[]], () => read(tree, root));
}
