import type { Span } from '../../../base/text/splice';
import type { Select } from './statement-tree';

/** An identifier, without its backticks. A stream's or a type's may hold dots. */
export interface Name extends Span {
  text: string;
}

export type Arithmetic = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^';
/** `<>` is read as `!=`. */
export type Comparison = '=' | '!=' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = Arithmetic | Comparison | 'is' | 'is not' | 'and' | 'or' | '||';

export type TimeUnit =
  'year' | 'month' | 'week' | 'day' | 'hour' | 'minute' | 'second' | 'millisecond' | 'microsecond';

/** A minus sign before a number is part of it. A `long` past 2^53 is a bigint. */
export type Literal =
  | { type: 'int' | 'double' | 'float'; value: number }
  | { type: 'long'; value: number | bigint }
  | { type: 'string'; value: string }
  | { type: 'boolean'; value: boolean }
  | { type: 'null'; value: null };

/** One link of `a.b[0].c?.size()`. Whether `f(x)` is a function, an aggregate or a method is for the compiler to say. */
export type Link = Span &
  (
    | { kind: 'property'; name: Name; dynamic: boolean }
    | { kind: 'index'; index: Expression; dynamic: boolean }
    | { kind: 'call'; name: Name; distinct: boolean; args: Expression[] }
  );

export type Expression = Span &
  (
    | ({ kind: 'literal' } & Literal)
    /** With no `root`, the first link is a name in scope or a function. `current_timestamp` is a call. */
    | { kind: 'chain'; root?: Expression; links: Link[] }
    /** `*` or `s.*`, as an argument. */
    | { kind: 'wildcard'; stream?: Name }
    /** With `written`, it stands in the place of that use of a declared expression. */
    | { kind: 'parentheses'; inner: Expression; written?: Expression }
    /** An argument of a declared expression, inside a subquery. Its names mean what they do around that subquery. */
    | { kind: 'outer'; inner: Expression }
    | { kind: 'not' | 'negate'; operand: Expression; operatorAt: Span }
    | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression; operatorAt: Span }
    /** `between` has both ends closed; `in [a:b)` says which. */
    | {
        kind: 'range';
        spelling: 'between' | 'in';
        negated: boolean;
        operand: Expression;
        low: Expression;
        high: Expression;
        lowClosed: boolean;
        highClosed: boolean;
        operatorAt: Span;
      }
    | { kind: 'in'; negated: boolean; operand: Expression; among: Expression[] | Select; operatorAt: Span }
    /** `some` is read as `any`. */
    | {
        kind: 'quantified';
        operator: Comparison;
        quantifier: 'any' | 'all';
        operand: Expression;
        among: Expression[] | Select;
        operatorAt: Span;
        quantifierAt: Span;
      }
    | {
        kind: 'like' | 'regexp';
        negated: boolean;
        operand: Expression;
        pattern: Expression;
        escape?: Expression;
        operatorAt: Span;
      }
    | {
        kind: 'case';
        operand?: Expression;
        branches: { when: Expression; then: Expression }[];
        otherwise?: Expression;
      }
    | { kind: 'cast'; operand: Expression; type: TypeName }
    | { kind: 'instanceof'; operand: Expression; types: TypeName[] }
    /** `exists(a.b?)` is a call, and not this. */
    | { kind: 'exists' | 'subquery'; select: Select }
    /** `{1, 2}`, or with a `type`, `new double[] {1, 2}`. */
    | { kind: 'array'; items: Expression[]; type?: TypeName }
    /** `new double[3]`. */
    | { kind: 'blank-array'; type: TypeName; length: Expression }
    /** `new {id, litres = level * 10}`. */
    | { kind: 'new'; fields: { name: Name; value: Expression }[] }
    /** `(a, b)` or `()` in a grouping, and the keys in `Peaks[a, b]`. */
    | { kind: 'tuple'; items: Expression[] }
    | { kind: 'period'; parts: { amount: Expression; unit: TimeUnit; unitAt: Span }[] }
    /** `x => x > 1`, as an argument. */
    | { kind: 'lambda'; parameters: Name[]; body: Expression }
    /** `filter: x > 1`, as an argument. */
    | { kind: 'named'; name: Name; value: Expression }
    /** `price desc`, as an argument of a window or of `sorted`. */
    | { kind: 'sorted'; operand: Expression; descending: boolean }
    /** Only in a schedule such as `timer:at(…)`, where `*` is a wildcard: `[1, 5]`, `1:5` and `* / 5`. */
    | { kind: 'cron-list'; items: Expression[] }
    | { kind: 'cron-range'; low: Expression; high: Expression }
    | { kind: 'cron-step'; step: Expression }
    /** `5 last` and `15 weekday`. */
    | { kind: 'cron-day'; rule: 'last' | 'weekday'; day: Expression }
  );

export type ExpressionOf<Kind extends Expression['kind']> = Expression & { kind: Kind };
export type Call = Link & { kind: 'call' };

/** `int`, `java.lang.String`, `Position[]`. */
export interface TypeName extends Span {
  name: string;
  dimensions: number;
  /** Those of `java.util.List<String>`. */
  parameters?: TypeName[];
}
