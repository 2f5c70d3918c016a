// JSONata's operators on plain values. For the rest of the language, the real evaluation's values are used.
import { digest } from '../../../../base/structures/digests';
import { OPERATORS } from '../../analysis/operators';
import { readProperty } from '../../analysis/terms/properties';
import {
  attempt,
  onlyText,
  primitive,
  unknown,
  type MessageScope,
  type MessageTerm,
} from '../../analysis/terms/term';
import { knownFunction, onlyNumber, single, truth } from './functions';
import { isPlain, partKey, symbolOf, textOf, type JsonataNode, type ParsedJsonata } from './syntax';

/** A second call of these gives another value. */
const UNREPEATABLE = /"value":"(random|shuffle|eval)"/;

function operate(operator: string, left: unknown, right: unknown): unknown {
  const operands = [primitive(left), primitive(right)];
  const present = operands.filter((operand) => operand !== undefined);
  if (operator === '=' || operator === '!=')
    return present.length === 2 && (left === right) === (operator === '=');
  if (operator === '&') return present.map(onlyText).join('');
  const row = OPERATORS.get(symbolOf(operator) ?? '') ?? unknown();
  const orders = row.compares !== undefined;
  present.forEach(orders && typeof present[0] === 'string' ? onlyText : onlyNumber);
  if (present.length < 2) return undefined;
  const result = row.apply(left, right);
  return orders ? result : onlyNumber(result);
}

class JsonataTerms {
  private readonly bound = new Map<unknown, MessageTerm>();

  private readonly root: JsonataNode;
  private readonly isLegacy: boolean;
  private readonly source: string;

  constructor(
    parsed: ParsedJsonata,
    /** The original expression, and the `partKey` of each of its parts, by the text of their terms. */
    private readonly real: { key: string; parts: Map<string, string> },
  ) {
    this.root = parsed.ast();
    this.isLegacy = parsed._legacyMode === true;
    this.source = textOf(this.root);
  }

  /** Variables are followed only where each is set by a step of the outermost block. */
  whole(): MessageTerm {
    const { root } = this;
    const steps = (root.type === 'block' && isPlain(root) && root.expressions) || [root];
    const binds = steps.filter((step) => step.type === 'bind' && isPlain(step));
    const text = `${this.isLegacy}${this.source}`;
    if (steps.length === 0 || text.split('"type":"bind"').length - 1 !== binds.length)
      return { text, value: unknown };
    const parts = steps.map((step) => {
      if (!binds.includes(step)) return this.of(step);
      const term = this.of(step.rhs as JsonataNode);
      this.bound.set((step.lhs as JsonataNode).value, term);
      return term;
    });
    const value: MessageTerm['value'] = (scope) => parts.map((part) => part.value(scope)).at(-1);
    return { text, operator: 'last', parts, value };
  }

  private of(node: JsonataNode): MessageTerm {
    const own = textOf(node);
    // A function of the expression's own may read any variable.
    const readsAll = this.source.includes('"type":"lambda"');
    const variables = [...this.bound].filter(
      ([name]) => readsAll || own.includes(`"value":${JSON.stringify(name)}`),
    );
    const text = [this.isLegacy, own, ...variables.map(([, term]) => digest(term.text))].join();
    const term = { value: unknown, ...(isPlain(node) && this.make(node)), text };
    const { key, parts } = this.real;
    const isOriginal = partKey(this.root) === key;
    if (isOriginal && !UNREPEATABLE.test(this.source) && !parts.has(text)) parts.set(text, partKey(node));
    const part = parts.get(text);
    if (part === undefined) return term;
    const value: MessageTerm['value'] = (scope) => {
      const results = scope.partResults.get(key);
      return results?.has(part) ? results.get(part) : term.value(scope);
    };
    return { ...term, value };
  }

  private make(node: JsonataNode): Partial<MessageTerm> | undefined {
    const all = (nodes: (JsonataNode | undefined)[] = []): MessageTerm[] =>
      nodes.flatMap((each) => (each ? this.of(each) : []));
    switch (node.type) {
      case 'number':
      case 'string':
      case 'value':
        return { operator: 'constant', value: () => node.value };
      case 'variable':
        return this.bound.get(node.value);
      case 'block':
        return node.expressions?.length === 1 ? all(node.expressions)[0] : undefined;
      case 'path':
        return this.path(node.steps ?? []);
      case 'binary':
        return binary(String(node.value), all([node.lhs as JsonataNode, node.rhs]));
      case 'condition': {
        const parts = all([node.condition, node.then, node.else]);
        const value: MessageTerm['value'] = (scope) =>
          parts[truth(parts[0]?.value(scope)) ? 1 : 2]?.value(scope);
        return { operator: '?', parts, value };
      }
      case 'unary': {
        const parts = all(
          node.expressions ?? (Array.isArray(node.lhs) ? node.lhs.flat() : [node.expression]),
        );
        if (node.value === '-')
          return { operator: 'negate', parts, value: (scope) => -onlyNumber(parts[0]?.value(scope)) };
        // A list within a list is kept whole, and any other list is flattened, which only the text shows.
        return {
          operator: `${String(node.value)}${node.expressions?.map(({ value }) => value === '[').join()}`,
          parts,
        };
      }
      case 'function': {
        const { procedure } = node;
        if (procedure?.type !== 'variable' || !isPlain(procedure) || this.bound.has(procedure.value))
          return undefined;
        const parts = all(node.arguments);
        const { reads, apply = unknown } = knownFunction(parts.length === 1 && procedure.value);
        const operator = procedure.value === 'not' ? 'not' : `$${String(procedure.value)}`;
        const value: MessageTerm['value'] = (scope) => {
          const argument = parts[0]?.value(scope);
          return reads ? single(scope.read(onlyText(argument), reads)) : apply(argument);
        };
        return { operator, parts, value };
      }
      default:
        return undefined;
    }
  }

  private path(steps: JsonataNode[]): Partial<MessageTerm> | undefined {
    const [first] = steps;
    const isRoot = first?.type === 'variable' && (first.value === '' || first.value === '$');
    const start = first && first.type !== 'name' && !isRoot ? this.of(first) : undefined;
    const names = steps.slice(start || isRoot ? 1 : 0);
    if (!steps.every(isPlain) || names.some(({ type }) => type !== 'name')) return undefined;
    const field = (owner: unknown, { value: key }: JsonataNode): unknown =>
      typeof owner === 'object' && owner !== null ? single(readProperty(owner, key)) : undefined;
    return {
      value: (scope) =>
        names.reduce(
          field,
          start ? single(start.value(scope)) : this.isLegacy ? { msg: scope.msg } : scope.msg,
        ),
    };
  }
}

function binary(operator: string, parts: MessageTerm[]): Partial<MessageTerm> {
  const [left, right] = parts as [MessageTerm, MessageTerm];
  const value: MessageTerm['value'] = (scope) => {
    if (operator === 'and') return truth(left.value(scope)) && truth(right.value(scope));
    if (operator === 'or') return truth(left.value(scope)) || truth(right.value(scope));
    return operate(operator, left.value(scope), right.value(scope));
  };
  return { operator, parts, value };
}

/** A mutant's term takes from the evaluation of `original` the values of the parts that they share. */
export function jsonataTerm(parsed: ParsedJsonata, original?: ParsedJsonata): MessageTerm {
  const real = { key: partKey((original ?? parsed).ast()), parts: new Map<string, string>() };
  const term = new JsonataTerms(original ?? parsed, real).whole();
  return original ? new JsonataTerms(parsed, real).whole() : term;
}

/** Whether two expressions are sure to give the same, even if parts that they share cannot be worked out. */
export function giveTheSame(original: MessageTerm, mutant: MessageTerm, scope: MessageScope): boolean {
  if (original.text === mutant.text) return true;
  const direct = attempt(() => Object.is(original.value(scope), mutant.value(scope)), undefined);
  if (direct !== undefined) return direct;
  const { operator, parts = [] } = original;
  const twins = mutant.parts ?? [];
  if (parts.length === 0 || operator !== mutant.operator || parts.length !== twins.length) return false;
  const taken =
    operator === '?' ? attempt(() => (truth(parts[0]?.value(scope)) ? 1 : 2), undefined) : undefined;
  return parts.every(
    (part, index) =>
      (index > 0 && (taken ?? index) !== index) || giveTheSame(part, twins[index] as MessageTerm, scope),
  );
}
