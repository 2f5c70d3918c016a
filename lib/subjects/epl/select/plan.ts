import { type Aggregate, compileAggregate } from '../aggregates';
import { CompileError, unsupported } from '../errors';
import { compileCondition, compileExpression } from '../expressions';
import type { Scope, Typed } from '../expressions/scope';
import type { BareSource, CompiledSource, Compiler, Hints } from '../runtime/contracts';
import { contains, isSubquery } from '../syntax/walk';
import type { Call, Expression } from '../syntax/expression-tree';
import type { Select } from '../syntax/statement-tree';
import type { EventType } from '../types';
import { compileColumns } from './columns';
import type { Level } from './groups';
import { type Group, Layout } from './layout';
import { compileInsert } from './insert';
import { compileGrouping, type Grouping } from './levels';
import { compileLocalAggregate, localKeysOf } from './local-groups';
import { compileOrder, type Order } from './order';
import { type Shape, shapeOf } from './shape';
import { codeOf, inline } from '../expressions/inline';
import { type Code, every, js, literal, NOTHING } from '../values/code';

/** What a select computes, apart from when it is output. */
export interface Plan {
  type: EventType;
  shape: Shape;
  levels: Level[];
  hints: Hints;
  layout: Layout;
  /** Whether anything asks for the remove stream. */
  wantsRemoved: boolean;
  /** Whether a group's row for `output` is of the last event that entered it, even if one has left since. */
  showsLastEntered: boolean;
  /** Whether aggregates start afresh with each update. */
  resets: boolean;
  /** Whether a snapshot has to compute its aggregates from the source's contents. */
  recounts: boolean;
  /** Whether it reads a stream with no window. */
  unbounded: boolean;
  /** Set if its inputs are events. */
  bare: BareSource | undefined;
  /** Statements that come before `having` and `row`, which are then those of `group`, if it is not plain. */
  focus(inserted: Code): Code;
  having: Code;
  /** It is fit to be seen only after `finish`. */
  row: Code;
  /** `order by`, `limit` and `distinct`. */
  finish: Order['finish'];
}

/** What the row that is being computed belongs to. */
interface Cursor {
  group: Group | undefined;
  inserted: boolean;
  /** Whether anything reads `inserted`. */
  tellsSide: boolean;
}

export function compilePlan(select: Select, source: CompiledSource, compiler: Compiler): Plan {
  const cursor: Cursor = { group: undefined, inserted: true, tellsSide: false };
  const layout = new Layout(select.output?.rows === 'last' || select.output?.rows === 'all');
  const columnNamed = (expression: Expression): Expression | undefined => {
    const [link, more] = expression.kind === 'chain' && !expression.root ? expression.links : [];
    if (link?.kind !== 'property' || more) return undefined;
    return select.columns.find(
      ({ alias, expression: { kind } }) => alias?.text === link.name.text && kind !== 'wildcard',
    )?.expression;
  };
  // A misspelt aggregate function leaves a property unaggregated, and is the better thing to report.
  const refusals: CompileError[] = [];
  const shape = shapeOf(
    select,
    source.scope,
    (expression) => columnNamed(expression) !== undefined,
    (expression) => compiler.partitionKey(expression, source.scope) !== undefined,
    (error) => refusals.push(error),
  );
  const grouping = compileGrouping(select.groupBy, source.scope);
  if (grouping.rolled && shape !== 'group') {
    throw new CompileError('with rollup or cube, every column must be aggregated or be in group by', select);
  }
  const { removes, unidirectional: resets } = source;
  const options = { removes, windowed: removes || resets, resets };
  const scope: Scope = {
    ...source.scope,
    special(expression, inner) {
      const aggregate =
        source.aggregate?.(expression, inner) ??
        compileLocalAggregate(expression, source.scope, options, compiler) ??
        compileAggregate(expression, source.scope, options);
      if (grouping.rolled && localKeysOf(expression))
        throw new CompileError('group_by cannot be used with rollup, cube or grouping sets', expression);
      if (!aggregate) {
        return (
          rowSpecial(expression, grouping, cursor, source.scope) ??
          (shape === 'total' ? compiler.partitionKey(expression, inner) : undefined) ??
          source.scope.special?.(expression, inner)
        );
      }
      if (shape === 'plain')
        throw new CompileError('an aggregate in order by must also be selected', expression);
      const value = layout.add(aggregate, js`${cursor}.group`);
      return { type: aggregate.type, evaluate: aggregate.valueAt ?? inline(value) };
    },
  };
  const wildcard = source.wildcard ?? source.scope.slots;
  const into = select.insertInto;
  const { type, row } = into
    ? compileInsert(into.target, into.columns, select.columns, scope, wildcard, compiler)
    : compileColumns(select.columns, scope, wildcard);
  const having = select.having && compileCondition(select.having, scope);
  if (refusals[0]) throw refusals[0];
  const orderScope: Scope = {
    ...scope,
    special(expression, inner) {
      const column = columnNamed(expression);
      if (contains(column ?? expression, isSubquery))
        throw new CompileError('order by cannot hold a subquery', expression);
      return column ? compileExpression(column, scope) : scope.special?.(expression, inner);
    },
  };
  const order = compileOrder(
    select,
    type,
    orderScope,
    compiler.scope,
    shape !== 'total' || gathersTotals(select),
  );
  return {
    type,
    shape,
    levels: grouping.levels,
    hints: groupHints(select, grouping, layout.aggregates, compiler.hints),
    layout,
    wantsRemoved: select.streams !== 'istream' || (into !== undefined && into.streams !== 'istream'),
    showsLastEntered:
      select.output?.rows === 'all' &&
      select.orderBy.length === 0 &&
      !compiler.hints.buffersOutput &&
      !grouping.rolled,
    resets: source.unidirectional,
    recounts: source.isTable === true,
    unbounded: !source.removes && select.from.length === 1 && select.from[0]?.views.length === 0,
    bare: source.bare,
    focus: (inserted) => js`${shape === 'plain' ? NOTHING : js`${cursor}.group = group;`}
      ${cursor.tellsSide ? js`${cursor}.inserted = ${inserted};` : NOTHING}`,
    having: having ? codeOf(having) : js`true`,
    row: order.keyed(codeOf(row)),
    finish: order.finish,
  };
}

/** As in Esper, the hints about groups count only for one level of them. */
function groupHints(
  { groupBy, output }: Select,
  { rolled }: Grouping,
  aggregates: Aggregate[],
  hints: Hints,
): Hints {
  if (rolled && hints.reclaim)
    throw new CompileError('the hint reclaim_group_aged cannot be used with a rollup', hints.reclaim.at);
  if (rolled || groupBy.length === 0 || aggregates.some(({ valueAt }) => valueAt))
    return { ...hints, reclaim: undefined, keepsGroups: false };
  if (hints.keepsGroups) return { ...hints, reclaim: undefined };
  if (hints.reclaim && (output?.rows === 'all' || output?.rows === 'first'))
    throw unsupported(`the hint reclaim_group_aged with "output ${output.rows}"`, hints.reclaim.at);
  return hints;
}

/** Esper applies `limit` to a row of nothing but aggregates only where it gathers such rows. */
function gathersTotals({ output, orderBy }: Select): boolean {
  if (!output?.when && !output?.whenTerminated) return false;
  return output.rows === 'all' ? orderBy.length > 0 : output.rows === 'default' || output.rows === 'first';
}

/** `istream()`, and what depends on the level of a rollup. */
function rowSpecial(
  expression: Expression,
  grouping: Grouping,
  cursor: Cursor,
  scope: Scope,
): Typed | undefined {
  const [link, more] = expression.kind === 'chain' && !expression.root ? expression.links : [];
  const name = link?.kind === 'call' && !more ? link.name.text.toLowerCase() : '';
  cursor.tellsSide ||= name === 'istream';
  if (name === 'istream') return { type: { kind: 'boolean' }, evaluate: () => cursor.inserted };
  if (!grouping.rolled) return undefined;
  const grouped = (index: number): boolean => cursor.group?.uses[index] === true;
  if (name === 'grouping' || name === 'grouping_id') {
    const indexes = (link as Call).args.map((argument) => {
      const index = grouping.indexOf(argument);
      if (index === -1) throw new CompileError(`${name} takes expressions of group by`, argument);
      return index;
    });
    // As in Esper, the order is that of `group by`, and not of the arguments.
    indexes.sort((a, b) => a - b);
    return {
      type: { kind: 'int' },
      evaluate: () => indexes.reduce((id, index) => 2 * id + Number(!grouped(index)), 0),
    };
  }
  // As in Esper, it is properties that are null in a total, and not what is computed from them.
  const indexes = grouping.keysReading(expression);
  if (indexes.length === 0) return undefined;
  const { type, evaluate } = compileExpression(expression, scope);
  const isKept = every(indexes.map((index) => js`${cursor}.group.uses[${literal(index)}]`));
  return { type, evaluate: inline(js`${isKept} ? ${codeOf(evaluate)} : null`) };
}
