import type { Position } from '../../base/text/position';
import type { Json } from '../../base/input/json';

export type Arithmetic = '+' | '-' | '*' | '/' | '%' | '^';
export type Comparison = '<' | '<=' | '>' | '>=' | '==' | '!=';
export type BinaryOperator = Arithmetic | Comparison | '&&' | '||';

export type Data = { at: Position } & (
  | { kind: 'literal'; value: Json }
  | { kind: 'variable'; name: string }
  | { kind: 'list'; operands: Data[] }
  | { kind: 'call'; name: string; operands: Data[] }
  | { kind: 'unary'; operator: '-' | '!'; operands: [Data] }
  | { kind: 'binary'; operator: BinaryOperator; operands: [Data, Data] }
);

export type Argument = Data | { kind: 'wildcard'; at: Position };

export type Pattern = { at: Position } & (
  | { kind: 'literal'; value: Json }
  | { kind: 'variable'; name: string }
  | { kind: 'wildcard' }
  | { kind: 'object'; keys: string[]; parts: Pattern[] }
  | { kind: 'list'; parts: Pattern[]; open: boolean }
  /** An MQTT filter: a list pattern over the levels of a string. */
  | { kind: 'topic'; parts: Pattern[]; open: boolean }
  | { kind: 'choice'; parts: Pattern[] }
);

export interface Parent {
  kind: 'parent';
  name: string;
  parts: Pattern[];
  at: Position;
}

export interface Declaration {
  name: string;
  parameters: string[];
  negated: boolean;
  alternatives: (Pattern | Parent)[];
  guard?: Data;
  at: Position;
}

export type Combinator = 'concatenation' | 'intersection' | 'union' | 'shuffle';

export type Form =
  | { kind: 'empty' | 'all' }
  | { kind: 'use'; name: string; args: Argument[] }
  | { kind: 'reference'; name: string; args: Data[] }
  | { kind: Combinator; left: Expression; right: Expression }
  | { kind: 'star' | 'optional' | 'closure'; body: Expression }
  /** `rest` is the star of the same body, which is what remains after one round. */
  | { kind: 'plus'; body: Expression; rest: Expression }
  | { kind: 'times'; body: Expression; count: number }
  | { kind: 'within'; body: Expression; milliseconds: number }
  | { kind: 'quiet'; milliseconds: number }
  | { kind: 'let'; name: string; body: Expression }
  | { kind: 'filter'; selector: Use; left: Expression; right: Expression }
  | { kind: 'if'; condition: Data; left: Expression; right: Expression };

/** `id` is the index in `Tree.expressions`. Stored snapshots name expressions by it, so the order is fixed. */
export type Expression = Form & { id: number; at: Position };
export type Use = Expression & { kind: 'use' };
export type Reference = Expression & { kind: 'reference' };

export interface Equation {
  name: string;
  parameters: string[];
  body: Expression;
  at: Position;
}

export interface Tree {
  declarations: Declaration[];
  equations: Equation[];
  /** Every expression, operands first, so that no pass has to recurse. */
  expressions: Expression[];
}

/** An event type is known by its name and its number of parameters. */
export function typeKey(name: string, arity: number): string {
  return `${name}/${arity}`;
}

export function operandsOf(expression: Expression): Expression[] {
  if (expression.kind === 'filter') return [expression.selector, expression.left, expression.right];
  if (expression.kind === 'plus') return [expression.body, expression.rest];
  if ('left' in expression) return [expression.left, expression.right];
  return 'body' in expression ? [expression.body] : [];
}

/** The names of the variables in a data expression or a pattern, with repeats. */
export function variablesIn(part: Argument | Pattern | Parent): string[] {
  if (part.kind === 'variable') return [part.name];
  if ('operands' in part) return part.operands.flatMap(variablesIn);
  return 'parts' in part ? part.parts.flatMap(variablesIn) : [];
}
