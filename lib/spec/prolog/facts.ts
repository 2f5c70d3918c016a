import type { Json } from '../../base/input/json';
import { compiledAt, type Program } from '../compile/program';
import { Report } from '../report';
import type { Specification } from '../specification';
import type { Position } from '../../base/text/position';
import type { Argument, Declaration, Expression, Parent, Pattern } from '../syntax/tree';
import { compound, termOf, type Compound, type Term } from './terms';

/** Where every trace starts. */
export const MAIN = compound('ref', 'Main', [], []);

const COMBINATORS = { concatenation: 'then', intersection: 'both', union: 'either', shuffle: 'shuffle' };

/** The functions of data.pl, each with its number of operands. */
const FUNCTIONS = new Set([
  ...['abs/1', 'sin/1', 'cos/1', 'tan/1', 'sqrt/1', 'floor/1', 'ceil/1', 'round/1', 'min/2', 'max/2'],
  ...['push/2', 'push/3', 'length/1', 'countAbove/2', 'countBelow/2'],
]);

const EXTENSIONS: Record<string, string> = {
  within: 'the deadline "within"',
  quiet: 'the quiet period "quiet"',
  topic: 'the pattern topic(…)',
  min: 'the function min of a list',
  max: 'the function max of a list',
};

const value = (json: Json): Term => compound('value', termOf(json));

/** The specification as `declaration/4` and `equation/3`. Throws an InputError at an extension with no rules. */
export function factsOf({ source, tree, program }: Specification): Compound[] {
  const translator = new Translator(new Report(source.name), program);
  // A name may be defined twice only if Main never leads to it.
  const equations = tree.equations.map(({ name, parameters, body }) =>
    compound('equation', name, parameters, translator.expression(body)),
  );
  return [...tree.declarations.map((declaration) => translator.declaration(declaration)), ...equations];
}

class Translator {
  constructor(
    private readonly report: Report,
    private readonly program: Program,
  ) {}

  declaration({ name, parameters, negated, alternatives, guard }: Declaration): Compound {
    const held = (variable: string): Term => ({ variable: `V_${variable}` });
    const cell = (variable: string): Term =>
      compound('cell', held(variable), parameters.includes(variable) ? { variable: `P_${variable}` } : 'any');
    const source = this.choice(alternatives, cell);
    return compound(
      'declaration',
      name,
      parameters.map(cell),
      negated ? compound('not', source) : source,
      guard ? this.data(guard, (variable) => compound('value', held(variable))) : value(true),
    );
  }

  expression(expression: Expression): Term {
    const of = (part: Expression): Term => this.expression(part);
    const data = (part: Argument): Term => this.data(part, (variable) => compound('name', variable));
    switch (expression.kind) {
      case 'empty':
      case 'all':
        return expression.kind;
      case 'use': {
        const use = compound('use', expression.name, expression.args.map(data));
        const { numeric } = compiledAt(this.program, expression.id);
        return numeric ? compound('numeric', use, numeric) : use;
      }
      case 'reference':
        return compound('ref', expression.name, expression.args.map(data), []);
      case 'concatenation':
      case 'intersection':
      case 'union':
      case 'shuffle':
        return compound(COMBINATORS[expression.kind], of(expression.left), of(expression.right));
      case 'star':
      case 'plus':
      case 'optional':
      case 'closure':
        return compound(expression.kind, of(expression.body));
      case 'times':
        return compound('times', of(expression.body), expression.count);
      case 'let':
        return compound('let', expression.name, of(expression.body));
      case 'filter':
        return compound('filter', of(expression.selector), of(expression.left), of(expression.right));
      case 'if':
        return compound('if', data(expression.condition), of(expression.left), of(expression.right));
      default:
        return this.refuse(expression);
    }
  }

  private data(data: Argument, variable: (name: string) => Term): Term {
    if (data.kind === 'wildcard') return 'any';
    if (data.kind === 'literal') return value(data.value);
    if (data.kind === 'variable') return variable(data.name);
    if (data.kind === 'call' && !FUNCTIONS.has(`${data.name}/${data.operands.length}`)) {
      this.refuse({ kind: data.name, at: data.at }, `the function ${data.name}`);
    }
    const operator = data.kind === 'call' ? data.name : data.kind === 'list' ? 'list' : data.operator;
    const operands = data.operands.map((operand) => this.data(operand, variable));
    return compound('op', operator, operands);
  }

  private choice(parts: (Pattern | Parent)[], cell: (name: string) => Term): Term {
    return parts
      .map((part) => this.pattern(part, cell))
      .reduceRight((rest, first) => compound('or', first, rest));
  }

  private pattern(pattern: Pattern | Parent, cell: (name: string) => Term): Term {
    const of = (part: Pattern): Term => this.pattern(part, cell);
    switch (pattern.kind) {
      case 'wildcard':
        return 'any';
      case 'literal':
        return value(pattern.value);
      case 'variable':
        return cell(pattern.name);
      case 'choice':
        return this.choice(pattern.parts, cell);
      case 'object':
        return compound(
          'object',
          pattern.parts.map((part, index) => compound('=', pattern.keys[index] as string, of(part))),
        );
      case 'list':
        return pattern.parts.reduceRight(
          (rest: Term, part) => compound('item', of(part), rest),
          pattern.open ? 'more' : value([]),
        );
      case 'parent':
        return compound(
          'type',
          pattern.name,
          pattern.parts.map((part) => {
            if (part.kind === 'variable') return cell(part.name);
            if (part.kind === 'literal') return compound('cell', termOf(part.value), 'any');
            return compound('cell', { variable: `A_${part.at.line}_${part.at.column}` }, of(part));
          }),
        );
      default:
        return this.refuse(pattern);
    }
  }

  private refuse({ kind, at }: { kind: string; at: Position }, fallback = `"${kind}"`): never {
    const extension = EXTENSIONS[kind] ?? fallback;
    throw this.report.error(`the Prolog engine does not cover ${extension}; use the fast engine`, at);
  }
}
