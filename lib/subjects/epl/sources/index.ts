import { startsWithAggregate } from '../syntax/aggregate-names';
import { CompileError } from '../errors';
import { compileCondition } from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import { compileMatchRecognize } from '../match';
import type { CompiledSource, Compiler } from '../runtime/contracts';
import type { MatchRecognize } from '../syntax/pattern-tree';
import { printExpression } from '../syntax/print';
import type { Select, Stream } from '../syntax/statement-tree';
import { Join } from './join';
import { planJoin } from './join-plan';
import { checkPrev, LookBack } from './look-back';
import type { Expression } from '../syntax/expression-tree';
import { conjunctsOf, contains } from '../syntax/walk';
import { type CompiledStream, compileStream, slotFor } from './stream';
import { withWhereAsFilter } from './where-as-filter';
import { allOf } from '../runtime/filter-index';
import { filterOf } from './filtering';
import { eventOpener, openFrames } from './single';
import { js } from '../values/code';
import { Route } from './join-route';

const MOST_STREAMS = 16;

function recognizing(stream: CompiledStream, clause: MatchRecognize, compiler: Compiler): CompiledStream {
  if (stream.table) throw new CompileError('match_recognize cannot read a table', clause);
  const stage = compileMatchRecognize(clause, stream.type, compiler, stream.removes);
  return {
    ...stream,
    type: stage.type,
    views: undefined,
    onEach: undefined,
    named: false,
    removes: false,
    open(host, update) {
      const matcher = stage.open(host, update);
      const input = stream.open(host, matcher.update);
      return {
        contents: () => matcher.contents(),
        cancel() {
          input.cancel();
          matcher.cancel();
        },
        persist(archive) {
          input.persist(archive);
          matcher.persist(archive);
        },
      };
    },
  };
}

function filterText({ origin }: Stream): string | undefined {
  if (origin.kind !== 'filter') return undefined;
  return JSON.stringify([
    origin.filter.type.text,
    origin.filter.conditions.map((each) => printExpression(each)),
  ]);
}

function checkJoin(streams: CompiledStream[]): void {
  const trees = streams.map((stream) => stream.tree);
  const oneWay = trees.filter((tree) => tree.unidirectional);
  const allFull = trees.slice(1).every((tree) => tree.join?.kind === 'full');
  if (oneWay[1] && !(allFull && oneWay.length === trees.length)) {
    throw new CompileError(
      'only one stream can be unidirectional, or all those of a full outer join',
      oneWay[1],
    );
  }
  // A stream with no window can still be joined to the very same event.
  const driver = filterText(oneWay[0] ?? (trees[0] as Stream));
  const same = (tree: Stream): boolean => driver !== undefined && filterText(tree) === driver;
  const selfJoin = oneWay.length > 0 || streams.every((stream) => !stream.removes && same(stream.tree));
  const others = streams.filter(({ table }) => !table);
  for (const { tree, removes, table } of streams) {
    if (table && tree.origin.kind === 'filter' && tree.origin.filter.conditions[0])
      throw new CompileError('a joined table takes no filter: use where', tree);
    if (table && tree.unidirectional) throw new CompileError('a table cannot be unidirectional', tree);
    if (tree.unidirectional && tree.views[0]) {
      throw new CompileError('a unidirectional stream cannot have a window', tree.views[0]);
    }
    if (!removes && others.length > 1 && !tree.unidirectional && !(selfJoin && same(tree))) {
      throw new CompileError(
        'a joined stream needs a window, such as #lastevent, or to be unidirectional',
        tree,
      );
    }
  }
}

/** Whether no event can reach two of them. A named window tells of its changes later, and a table never does. */
function areDisjoint(streams: CompiledStream[], { types }: Compiler): boolean {
  const origins = streams.filter(({ named }) => !named).map(({ tree }) => tree.origin);
  const read = origins.flatMap((origin) =>
    origin.kind === 'filter' && !origin.filter.contained ? origin.filter.type.text : [],
  );
  const reachesOne = (name: string): boolean => {
    const family = [name, ...(types.get(name)?.supertypes ?? []).map((type) => type.name)];
    return read.filter((each) => family.includes(each)).length <= 1;
  };
  return read.length === origins.length && types.names().every(reachesOne);
}

/** In a join, `group by` alone does not make Esper work them out. */
function usesLeavingRows(select: Select): boolean {
  const expressions = [...select.columns, ...select.orderBy].map((column) => column.expression);
  return (
    select.streams !== 'istream' ||
    (select.insertInto?.streams ?? 'istream') !== 'istream' ||
    select.output !== undefined ||
    (select.groupBy.length > 0 && select.from.length === 1) ||
    expressions.concat(select.having ?? []).some((expression) => contains(expression, startsWithAggregate))
  );
}

/** With `nullsMatch`, Esper leaves `on` to the indexes, as it does in an outer join. */
function givesRowsOnArrival({ removes, views, named }: CompiledStream, select: Select): boolean {
  if (select.output || select.orderBy.length > 0) return false;
  if (!removes) return true;
  const [window, other] = views?.windows ?? [];
  return window?.swaps === true && !other && !views?.derived && !named && !usesLeavingRows(select);
}

function compileJoinFilter(
  { from, where }: Select,
  scope: Scope,
  nullsMatch: boolean,
): ((frame: Frame) => boolean) | undefined {
  const inner = from.every(({ join }) => !join || join.kind === 'inner');
  const ties = inner ? from.flatMap(({ join }) => join?.on ?? []) : [];
  const orBothNull = (equal: Expression): Expression =>
    equal.kind === 'binary'
      ? { ...equal, operator: 'or', left: equal, right: { ...equal, operator: 'is' } }
      : equal;
  const conditions = [
    ...(where ? [where] : []),
    ...(nullsMatch ? ties.flatMap(conjunctsOf).map(orBothNull) : ties),
  ];
  return allOf(conditions.map((condition) => compileCondition(condition, scope)));
}

/** The clock of `output` starts with the first update, and a table never gives one. */
function startingAtOnce(open: CompiledSource['open']): CompiledSource['open'] {
  return (host, update) => {
    update([], []);
    return open(host, update);
  };
}

function readsTable({ from: [stream] }: Select, { windows }: Compiler): boolean {
  return stream?.origin.kind === 'filter' && windows.get(stream.origin.filter.type.text)?.isTable === true;
}

export function compileSource(written: Select, compiler: Compiler): CompiledSource {
  const select = readsTable(written, compiler) ? written : withWhereAsFilter(written);
  checkPrev(select);
  const { from, matchRecognize } = select;
  const excess = from[MOST_STREAMS];
  if (excess) throw new CompileError(`a join can have at most ${MOST_STREAMS} streams`, excess);
  if (matchRecognize && from.length > 1)
    throw new CompileError('match_recognize cannot read a join', matchRecognize);
  const streams = from
    .map((tree) => compileStream(tree, compiler))
    .map((stream) => (matchRecognize ? recognizing(stream, matchRecognize, compiler) : stream));
  const lookBack = new LookBack(new Map(streams.entries()), compiler, {
    marksLeaving: usesLeavingRows(select),
    fleeting: streams.length === 1 && givesRowsOnArrival(streams[0] as CompiledStream, select),
  });
  const scope: Scope = {
    slots: streams.map((stream, slot) => slotFor(slot, stream.names, stream.type)),
    outer: compiler.scope,
    special: lookBack.special,
    environment: compiler.scope.environment,
  };
  if (streams.length === 1) {
    const where = select.where && compileCondition(select.where, scope);
    const { removes, onEach, table } = streams[0] as CompiledStream;
    const gathers = select.orderBy.length > 0 && !select.output;
    const single = { lookBack, where, reportsLeaving: usesLeavingRows(select), gathers };
    const open: CompiledSource['open'] = (host, update) => openFrames(single, host, update);
    if (table)
      return {
        scope,
        removes,
        unidirectional: false,
        isTable: true,
        open: select.output?.rows === 'snapshot' ? startingAtOnce(open) : open,
      };
    return {
      scope,
      removes,
      unidirectional: false,
      open,
      get bare() {
        if (lookBack.marks) return undefined;
        return {
          open: eventOpener(single),
          onEach: lookBack.isUsed || gathers ? undefined : onEach,
          where,
        };
      },
    };
  }
  checkJoin(streams);
  // One stream with no window, beside nothing but tables, is unidirectional without saying so.
  const [lone, second] = streams.filter(({ table }) => !table);
  const unidirectional = from.some((tree) => tree.unidirectional) || (!second && lone?.removes === false);
  const reportsLeaving = !unidirectional && usesLeavingRows(select);
  let isDisjoint: boolean | undefined;
  const nullsMatch =
    streams.every(({ table }) => !table) && (unidirectional || streams.every(({ removes }) => !removes));
  const [plans, where] = [planJoin(select, scope), compileJoinFilter(select, scope, nullsMatch)];
  const join = {
    streams,
    routes: plans.map((steps, slot) => new Route(slot, steps, where)),
    passing: where && reportsLeaving ? filterOf<Frame>(where, js`const f = item;`) : undefined,
    lookBack,
    reportsLeaving,
    // A later statement may yet declare a type that inherits from two of them.
    isDisjoint: () => (isDisjoint ??= !lookBack.isUsed && areDisjoint(streams, compiler)),
  };
  return {
    scope,
    removes: !unidirectional,
    unidirectional,
    wildcard: streams.map(({ tree, type }, slot) =>
      slotFor(slot, [tree.alias?.text ?? `stream_${slot}`], type),
    ),
    open: (host, update) => new Join(join, host, update),
  };
}
