import type { Span } from '../../../base/text/splice';
import type { Expression, Name } from './expression-tree';
import type { Column } from './statement-tree';

/** One `[select … from items as i where …]` of `Order[items]`. */
export interface Contained extends Span {
  columns: Column[];
  source: Expression;
  eventType?: Name;
  alias?: Name;
  where?: Expression;
}

/** `Type(a, b)`: the conditions all have to hold. */
export interface Filter extends Span {
  type: Name;
  conditions: Expression[];
  contained?: Contained[];
}

export type Pattern = Span &
  /** `consume` is the level in `@consume(2)`. */
  (
    | { kind: 'filter'; tag?: Name; filter: Filter; consume?: { level: number; at: Span } }
    /** `name` is what follows `timer:`. */
    | { kind: 'observer'; name: Name; args: Expression[] }
    | { kind: 'parentheses'; inner: Pattern }
    | { kind: 'every' | 'not'; body: Pattern; operatorAt: Span }
    | { kind: 'every-distinct'; keys: Expression[]; body: Pattern; operatorAt: Span }
    | { kind: 'and' | 'or'; operands: Pattern[]; operatorsAt: Span[] }
    /** `limits` has an entry for each arrow, set for `-[3]>`. */
    | { kind: 'followed-by'; operands: Pattern[]; operatorsAt: Span[]; limits: (Expression | undefined)[] }
    /** `where timer:within(…)` or `timer:withinmax(…)`. */
    | { kind: 'guard'; body: Pattern; name: Name; args: Expression[] }
    | { kind: 'while'; body: Pattern; condition: Expression }
    /** `[3] a`, which has one expression for both bounds; `[1:3] a until b`; `a until b`. */
    | { kind: 'repeat'; body: Pattern; low?: Expression; high?: Expression; until?: Pattern }
  );

export type RowPattern = Span &
  (
    | { kind: 'variable'; name: Name }
    | { kind: 'sequence' | 'alternation' | 'permutation'; parts: RowPattern[] }
    /** `*`, `+` and `?`, with `counts` for `{2}`, `{2,}` and `{2,5}`. */
    | {
        kind: 'quantified';
        body: RowPattern;
        quantifier?: '*' | '+' | '?';
        reluctant: boolean;
        counts?: { low?: Expression; high?: Expression };
      }
  );

export interface MatchRecognize extends Span {
  partitionBy: Expression[];
  measures: { expression: Expression; alias?: Name }[];
  allMatches: boolean;
  skip: 'past last row' | 'to next row' | 'to current row';
  pattern: RowPattern;
  interval?: { period: Expression; orTerminated: boolean };
  definitions: { name: Name; condition: Expression }[];
}
