import type { Span } from '../../../base/text/splice';
import type { Call, Expression, Name, TypeName } from './expression-tree';
import type { Filter, MatchRecognize, Pattern } from './pattern-tree';

export type StreamChoice = 'istream' | 'rstream' | 'irstream';

/** `#time(5 sec)` or `.win:time(5 sec)`. The span starts at the `#` or the dot. */
export interface View extends Span {
  namespace?: string;
  name: Name;
  args: Expression[];
}

export interface Stream extends Span {
  origin: { kind: 'filter'; filter: Filter } | { kind: 'pattern'; pattern: Pattern };
  views: View[];
  alias?: Name;
  unidirectional: boolean;
  retain?: 'union' | 'intersection';
  /** How it joins the streams before it. Absent for the first, and after a comma. */
  join?: { kind: 'inner' | 'left' | 'right' | 'full'; on?: Expression; kindAt: Span };
}

/** `expression` is a wildcard for `*` and `s.*`. */
export interface Column extends Span {
  expression: Expression;
  alias?: Name;
}

export interface Output extends Span {
  rows: 'default' | 'all' | 'first' | 'last' | 'snapshot';

  after?: { kind: 'time' | 'events'; amount: Expression };
  when?:
    | { kind: 'time' | 'events'; amount: Expression }
    | { kind: 'at'; schedule: Expression[] }
    | { kind: 'condition'; condition: Expression; then: Assignment[] };
  whenTerminated?: { condition?: Expression; then: Assignment[] };
}

export interface InsertInto extends Span {
  streams: StreamChoice;
  target: Name;
  columns?: Name[];
}

export interface Select extends Span {
  intoTable?: Name;
  insertInto?: InsertInto;
  /** Which subquery of its statement this is, from 1. */
  subqueryNumber?: number;
  /** A subquery that stands for all its rows, and not for its only one. */
  givesAll?: boolean;
  streams: StreamChoice;
  streamsAt?: Span;
  distinctAt?: Span;
  columns: Column[];
  from: Stream[];
  matchRecognize?: MatchRecognize;
  where?: Expression;
  /** Set by the compiler, if `where` is not to become part of the filter. */
  keepsWhere?: boolean;
  /** `rollup(…)`, `cube(…)` and `grouping sets(…)` are calls. */
  groupBy: Expression[];
  having?: Expression;
  output?: Output;
  orderBy: (Span & { expression: Expression; descending: boolean; directionAt?: Span })[];
  limit?: Span & { count: Expression; offset?: Expression };
}

export interface Assignment extends Span {
  target: Expression;
  value: Expression;
  /** `total.reset()`, whose `target` is `total`, and whose `value` is null. */
  resets?: boolean;
}

export interface TableColumn {
  name: Name;
  /** A type, or an aggregate such as `sum(int)`. */
  holds: TypeName | Call;
  isKey: boolean;
  /** `@type(Reading)`. */
  eventType?: Name;
}

export interface Field extends Span {
  name: Name;
  type: TypeName;
}

export interface Target {
  window: Name;
  alias?: Name;
}

export type MergeAction = Span & { where?: Expression } & (
    | { kind: 'delete' }
    | { kind: 'update'; assignments: Assignment[] }
    | { kind: 'insert'; into?: Name; names?: Name[]; columns: Column[] }
  );

export type Reaction =
  | { kind: 'set'; assignments: Assignment[] }
  | { kind: 'delete'; target: Target; where?: Expression }
  | { kind: 'update'; target: Target; assignments: Assignment[]; where?: Expression }
  /** The window is `select.from[0]`. */
  | { kind: 'select'; select: Select; andDelete: boolean }
  /** `on A insert into B select … where … insert into C select … output all`. A `from` is empty, or has contained events. */
  | { kind: 'split'; selects: Select[]; all: boolean }
  | {
      kind: 'merge';
      target: Target;
      /** `merge W insert select …`, with no `when`. */
      alwaysInserts?: boolean;
      where?: Expression;
      clauses: { matched: boolean; condition?: Expression; actions: MergeAction[] }[];
    };

export interface NamedFilter {
  filter: Filter;
  alias?: Name;
}

export type ContextCondition =
  | { kind: 'now' }
  | { kind: 'after'; period: Expression }
  | { kind: 'at'; schedules: Expression[][] }
  | ({ kind: 'filter' } & NamedFilter)
  | { kind: 'pattern'; pattern: Pattern; inclusive: boolean; alias?: Name };

export type ContextDefinition =
  | {
      kind: 'keyed';
      keys: (NamedFilter & { properties: Expression[] })[];
      initiatedBy: NamedFilter[];
      terminatedBy?: ContextCondition;
    }
  | {
      kind: 'hashed';
      hashes: { name: Name; args: Expression[]; filter: Filter }[];
      granularity: Expression;
      preallocate: boolean;
    }
  | { kind: 'categories'; filter: Filter; categories: { label: Name; condition: Expression }[] }
  /** `start … end …` has one partition at a time, and `initiated … terminated …` any number. */
  | {
      kind: 'temporal';
      overlapping: boolean;
      distinct?: Expression[];
      start: ContextCondition;
      startsNow: boolean;
      end?: ContextCondition;
    };

/** A context that is not nested has one level, of its own name. */
export interface ContextLevel {
  name: Name;
  definition: ContextDefinition;
}

export interface Annotation extends Span {
  name: Name;
  /** A lone value has the name `value`. */
  values: Map<string, Expression>;
}

/** `expression percent { t => t.level / 2.55 }`. */
export interface Declaration {
  name: Name;
  parameters: Name[];
  body: Expression;
  /** Declared with `alias for`: its body reads the streams of the place where it is used. */
  isAlias: boolean;
}

export type StatementBody =
  | { kind: 'select'; select: Select }
  | {
      kind: 'schema';
      name: Name;
      fields: Field[];
      inherits: Name[];
      copyFrom: Name[];
      startsAt?: Name;
      endsAt?: Name;
    }
  | { kind: 'expression'; declaration: Declaration }
  /** With `like`, the type of that stream, or the `columns` selected from it. */
  | {
      kind: 'window';
      name: Name;
      views: View[];
      retain?: Stream['retain'];
      fields?: Field[];
      like?: Name;
      columns?: Column[];
    }
  | { kind: 'variable'; name: Name; type: TypeName; constant: boolean; initial?: Expression }
  | { kind: 'table'; name: Name; columns: TableColumn[] }
  | { kind: 'index'; index: Name; on: Name; unique: boolean; columns: { name: Name; method?: Name }[] }
  /** `update istream`. */
  | { kind: 'update'; stream: Name; alias?: Name; assignments: Assignment[]; where?: Expression }
  | { kind: 'context'; name: Name; levels: ContextLevel[] }
  | { kind: 'on'; trigger: Stream; reaction: Reaction };

export type Statement = Span &
  StatementBody & { annotations: Annotation[]; declarations: Declaration[]; context?: Name };

export interface Module {
  statements: Statement[];
}
