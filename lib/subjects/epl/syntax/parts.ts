// Lists what a statement is made of, so that no operator has to walk the tree.
import type { Expression } from './expression-tree';
import type { Filter, Pattern } from './pattern-tree';
import type {
  Assignment,
  Column,
  ContextCondition,
  ContextDefinition,
  Reaction,
  Select,
  Statement,
  Stream,
  View,
} from './statement-tree';
import { childrenOf } from './walk';

/** An expression that is inside no other, and what it is for. */
export interface Clause {
  expression: Expression;
  role: 'filter' | 'where' | 'having' | 'define' | 'condition' | 'column' | 'measure' | 'argument' | 'other';
  /** The innermost select that it is in. */
  select?: Select;
  filter?: Filter;
  /** For a column or a measure: whether its name is not its own text. */
  named?: boolean;
}

export interface Term {
  node: Expression;
  parent?: Expression;
  clause: Clause;
}

export class Parts {
  readonly clauses: Clause[] = [];
  /** Every expression, outer ones first. */
  readonly terms: Term[] = [];
  readonly selects: Select[] = [];
  readonly streams: Stream[] = [];
  readonly views: View[] = [];
  readonly filters: Filter[] = [];
  readonly patterns: { node: Pattern; parent?: Pattern }[] = [];
  private current: Select | undefined;

  constructor(readonly statement: Statement) {
    for (const { body } of statement.declarations) this.add('other', [body]);
    if (statement.kind === 'expression') this.add('other', [statement.declaration.body]);
    else if (statement.kind === 'select') this.select(statement.select);
    else if (statement.kind === 'window') this.windows(statement.views);
    else if (statement.kind === 'variable') this.add('other', [statement.initial]);
    else if (statement.kind === 'context')
      for (const { definition } of statement.levels) this.context(definition);
    else if (statement.kind === 'update') {
      this.assignments(statement.assignments);
      this.add('where', [statement.where]);
    } else if (statement.kind === 'on') {
      this.stream(statement.trigger);
      this.reaction(statement.reaction);
    }
  }

  private add(role: Clause['role'], expressions: (Expression | undefined)[], more?: Partial<Clause>): void {
    for (const expression of expressions) {
      if (!expression) continue;
      const clause = { expression, role, select: this.current, ...more };
      this.clauses.push(clause);
      this.term(expression, undefined, clause);
    }
  }

  private term(node: Expression, parent: Expression | undefined, clause: Clause): void {
    this.terms.push({ node, parent, clause });
    for (const child of childrenOf(node)) this.term(child, node, clause);
    const subquery = subqueryOf(node);
    if (subquery) this.select(subquery);
  }

  private select(select: Select): void {
    const outer = this.current;
    this.current = select;
    this.selects.push(select);
    const { matchRecognize: match, output, limit } = select;
    this.columns(select.columns, select.insertInto?.columns !== undefined);
    for (const stream of select.from) this.stream(stream);
    if (match) {
      this.add('other', [...match.partitionBy, match.interval?.period]);
      for (const { expression, alias } of match.measures)
        this.add('measure', [expression], { named: alias !== undefined });
      for (const { condition } of match.definitions) this.add('define', [condition]);
    }
    this.add('where', [select.where]);
    this.add('having', [select.having]);
    const ordering = select.orderBy.map(({ expression }) => expression);
    this.add('other', [...select.groupBy, ...ordering, limit?.count, limit?.offset, output?.after?.amount]);
    const when = output?.when;
    if (when?.kind === 'at') this.add('other', when.schedule);
    else if (when?.kind === 'condition') {
      this.add('other', [when.condition]);
      this.assignments(when.then);
    } else this.add('other', [when?.amount]);
    this.add('other', [output?.whenTerminated?.condition]);
    this.assignments(output?.whenTerminated?.then ?? []);
    this.current = outer;
  }

  private columns(columns: Column[], renamed: boolean): void {
    for (const { expression, alias } of columns)
      this.add('column', [expression], { named: renamed || alias !== undefined });
  }

  private assignments(assignments: Assignment[]): void {
    for (const { value } of assignments) this.add('other', [value]);
  }

  private stream(stream: Stream): void {
    this.streams.push(stream);
    if (stream.origin.kind === 'filter') this.filter(stream.origin.filter);
    else this.pattern(stream.origin.pattern);
    this.windows(stream.views);
    this.add('other', [stream.join?.on]);
  }

  private windows(views: View[]): void {
    this.views.push(...views);
    for (const { args } of views) this.add('argument', args);
  }

  private filter(filter: Filter): void {
    this.filters.push(filter);
    this.add('filter', filter.conditions, { filter });
    for (const { columns, source, where } of filter.contained ?? []) {
      this.columns(columns, false);
      this.add('other', [source]);
      this.add('where', [where], { select: undefined });
    }
  }

  private pattern(node: Pattern, parent?: Pattern): void {
    this.patterns.push({ node, parent });
    for (const child of subpatterns(node)) this.pattern(child, node);
    if (node.kind === 'filter') this.filter(node.filter);
    else if (node.kind === 'observer' || node.kind === 'guard') this.add('argument', node.args);
    else if (node.kind === 'every-distinct') this.add('argument', node.keys);
    else if (node.kind === 'followed-by') this.add('argument', node.limits);
    else if (node.kind === 'while') this.add('other', [node.condition]);
    else if (node.kind === 'repeat') this.add('argument', [...new Set([node.low, node.high])]);
  }

  private reaction(reaction: Reaction): void {
    if ('assignments' in reaction) this.assignments(reaction.assignments);
    if ('where' in reaction) this.add('where', [reaction.where]);
    if (reaction.kind === 'select') this.select(reaction.select);
    if (reaction.kind === 'split') for (const select of reaction.selects) this.select(select);
    if (reaction.kind !== 'merge') return;
    for (const { condition, actions } of reaction.clauses) {
      this.add('condition', [condition]);
      for (const action of actions) {
        if (action.kind === 'update') this.assignments(action.assignments);
        if (action.kind === 'insert') this.columns(action.columns, action.names !== undefined);
        this.add('where', [action.where]);
      }
    }
  }

  private context(definition: ContextDefinition): void {
    if (definition.kind === 'keyed') {
      for (const { filter } of [...definition.keys, ...definition.initiatedBy]) this.filter(filter);
      this.boundary(definition.terminatedBy);
    } else if (definition.kind === 'hashed') {
      for (const { filter, args } of definition.hashes) {
        this.add('other', args);
        this.filter(filter);
      }
      this.add('other', [definition.granularity]);
    } else if (definition.kind === 'categories') {
      this.filter(definition.filter);
      for (const { condition } of definition.categories) this.add('condition', [condition]);
    } else {
      this.add('other', definition.distinct ?? []);
      for (const boundary of [definition.start, definition.end]) this.boundary(boundary);
    }
  }

  private boundary(condition: ContextCondition | undefined): void {
    if (condition?.kind === 'after') this.add('other', [condition.period]);
    else if (condition?.kind === 'at') this.add('other', condition.schedules.flat());
    else if (condition?.kind === 'filter') this.filter(condition.filter);
    else if (condition?.kind === 'pattern') this.pattern(condition.pattern);
  }
}

export function subqueryOf(node: Expression): Select | undefined {
  if ('select' in node) return node.select;
  return 'among' in node && !Array.isArray(node.among) ? node.among : undefined;
}

export function subpatterns(pattern: Pattern): Pattern[] {
  if ('operands' in pattern) return pattern.operands;
  if (pattern.kind === 'parentheses') return [pattern.inner];
  if (pattern.kind === 'repeat' && pattern.until) return [pattern.body, pattern.until];
  return 'body' in pattern ? [pattern.body] : [];
}
