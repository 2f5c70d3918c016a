// A subquery's stream is kept up to date as events come. Its rows are worked out when the outer statement asks.
import { startsWithAggregate } from '../syntax/aggregate-names';
import { CompileError } from '../errors';
import { compileCondition, compileKey, plainProperty, slotsRead } from '../expressions';
import { compileBoolean } from '../expressions/compile';
import { scopesOf } from '../expressions/names';
import type { Frame, Scope, Slot } from '../expressions/scope';
import type { Compiler, Host, Update } from '../runtime/contracts';
import { LookBack, lookBackCall } from '../sources/look-back';
import { conjunctsOf, contains, isSubquery, childrenOf } from '../syntax/walk';
import { constraintsOn, type Equality, type Lookup, lookupFor } from '../sources/lookup';
import { type CompiledStream, compileStream, slotFor } from '../sources/stream';
import type { Expression } from '../syntax/expression-tree';
import type { Select, Stream } from '../syntax/statement-tree';
import type { EplEvent, EplType } from '../types';
import { Aggregation } from '../windows/aggregation';
import type { Events } from '../windows/window';
import { Grouping, type Groups } from './groups';
import { type Archive, persistNothing, type Stateful } from '../state/archive';
import { codeOf, inline, ofEvent } from '../expressions/inline';
import { EventIndex } from '../sources/event-index';
import { type Code, js, NOTHING } from '../values/code';
import { NONE } from '../values/lists';
import { withOne } from '../values/updates';

export interface Rows {
  /** For the `select` list. */
  scope: Scope;
  own: Slot;
  /** Whether there is at most one row, of aggregates. */
  summary: boolean;
  /** Statements that run `body` with each row in the frame `f`. To be asked for once the `select` list is compiled. */
  each(body: Code): Code;
  /** Statements that run `body` if the indexes give any event for `where` to test. */
  ifCandidates(body: Code): Code;
  /** Set if `each` gives only the rows that may equal `left`, and those that are null. */
  isEmpty?: Code | undefined;
}

export interface Use {
  /** An event that the indexes find is a row unless `where` is false for it: Esper lets null pass. */
  lenient?: boolean;
  /** Set if it only matters whether a row equals the variable `left`, which has this type. */
  sought?: EplType | undefined;
}

type Test = (frame: Frame) => boolean;
const always: Test = inline(js`true`);

/** An outer stream's properties have to be named with the stream, as in `t.room`. */
function qualifiedOnly(scope: Scope | undefined): Scope | undefined {
  const slots =
    scope?.slots.map((slot) => (slot.names.length > 0 ? { ...slot, implicit: false } : slot)) ?? [];
  return scope && { ...scope, slots, outer: qualifiedOnly(scope.outer) };
}

function checkClauses({ from, insertInto, matchRecognize, output, orderBy, limit, where }: Select): void {
  const excess = from[1] ?? insertInto ?? matchRecognize ?? output ?? orderBy[0] ?? limit;
  if (excess)
    throw new CompileError('a subquery reads one stream, with only where, group by and having', excess);
  if (from[0]?.origin.kind === 'pattern') throw new CompileError('a subquery cannot read a pattern', from[0]);
  if (where && contains(where, startsWithAggregate)) {
    throw new CompileError("a subquery's where cannot hold an aggregate: use having", where);
  }
}

/** In a subquery that aggregates, no single event is at hand. */
function checkAggregated(select: Select, scope: Scope, slot: number): void {
  const grouped = new Set<string | undefined>();
  const note = (expression: Expression): void => {
    grouped.add(plainProperty(expression, scope)?.property);
    childrenOf(expression).forEach(note);
  };
  const check = (expression: Expression): void => {
    if (expression.kind === 'outer') return;
    if (startsWithAggregate(expression)) {
      if ([...slotsRead(expression, scope)].every((read) => read === slot)) return;
      throw new CompileError("a subquery can aggregate only its own stream's properties", expression);
    }
    const plain = plainProperty(expression, scope);
    if (plain?.slot === slot && !grouped.has(plain.property)) {
      throw new CompileError(
        `in this subquery, ${plain.property} has to be aggregated or in group by`,
        expression,
      );
    }
    childrenOf(expression).forEach(check);
  };
  select.groupBy.forEach(note);
  for (const { expression } of select.columns) check(expression);
  if (select.having) check(select.having);
}

/** Unlike a condition, it lets null through. */
function compileNotFalse(condition: Expression, scope: Scope): Test {
  const { evaluate } = compileBoolean(condition, scope);
  return inline(js`${codeOf(evaluate)} !== false`);
}

function searching(table: NonNullable<CompiledStream['table']>, lookup: Lookup, compiler: Compiler): Code {
  return js`${compiler.local((host) => ({ ...table(host, lookup), cancel() {}, persist: persistNothing }))}()`;
}

/** The equality by which a subquery of one bare property can be searched for a value. */
function membership(
  { columns: [only], where, having }: Select,
  scope: Scope,
  slot: number,
  sought: EplType,
): Equality | undefined {
  const plain = only && !where && !having ? plainProperty(only.expression, scope) : undefined;
  if (plain?.slot !== slot || scope.environment.instrument) return undefined;
  const loose = sought.kind === 'untyped' || plain.type.kind === 'untyped';
  const hasSameKeys =
    loose || (sought.kind === plain.type.kind && !['array', 'event', 'object'].includes(sought.kind));
  return hasSameKeys ? { property: plain.property, loose, value: inline(js`sought`) } : undefined;
}

export function compileRows(
  select: Select,
  outer: Scope,
  compiler: Compiler,
  { lenient, sought }: Use = {},
): Rows {
  checkClauses(select);
  const stream = compileStream(select.from[0] as Stream, compiler);
  const slot = Math.max(-1, ...scopesOf(outer).flatMap(({ slots }) => slots.map((each) => each.slot))) + 1;
  const own = slotFor(slot, stream.names, stream.type);
  const lookBack = new LookBack(new Map([[slot, stream]]), compiler);
  const { environment } = outer;
  const scope: Scope = {
    slots: [own],
    outer: qualifiedOnly(outer),
    around: outer,
    special: lookBack.special,
    environment,
  };
  const results = select.columns.map((column) => column.expression).concat(select.having ?? []);
  const aggregated = results.some((result) => contains(result, startsWithAggregate));
  if (results.some((result) => contains(result, lookBackCall))) lookBack.prepare();
  const nested = results.concat(select.where ?? []).find((part) => contains(part, isSubquery));
  if (nested) throw new CompileError('a subquery cannot hold another', nested);
  const compileTest = lenient && !aggregated ? compileNotFalse : compileCondition;
  const where = select.where ? compileTest(select.where, scope) : always;
  // A table tells of no change, so its rows too are gone through each time.
  const correlated =
    stream.table !== undefined ||
    (select.where !== undefined && [...slotsRead(select.where, scope)].some((read) => read < slot));
  const wildcard = results.every((result) => result.kind === 'wildcard');
  if (!stream.removes && (correlated || !(aggregated || wildcard))) {
    throw new CompileError(
      'this subquery needs a window, such as #lastevent, to limit what it keeps',
      stream.tree,
    );
  }
  /** Keeps `create`'s state up to date with the stream, in each partition. It gives code for that of the current one. */
  const follow = <State extends Stateful>(create: (host: Host) => [State, Update<EplEvent>]): Code => {
    const local = compiler.local((host) => {
      const [state, update] = create(host);
      const input = lookBack.open(slot, host.early, update);
      if (stream.named && !stream.views) update(input.contents(), NONE);
      const persist = (archive: Archive): void => {
        input.persist(archive);
        state.persist(archive);
      };
      return { state, persist, cancel: () => input.cancel() };
    });
    return js`${local}().state`;
  };

  let ifCandidates: Rows['ifCandidates'] = () => NOTHING;
  let isEmpty: Code | undefined;
  const eachEvent = (): Rows['each'] => {
    const conditions = stream.removes ? conjunctsOf(select.where) : [];
    const member =
      sought && !aggregated && stream.removes ? membership(select, scope, slot, sought) : undefined;
    const lookup = lookupFor(
      slot,
      member
        ? { equalities: [member], bounds: [] }
        : constraintsOn(slot, (read) => read < slot, conditions, scope),
    );
    const passes = stream.removes ? undefined : ofEvent(where, slot);
    const index = stream.table
      ? searching(stream.table, lookup, compiler)
      : follow(() => {
          const events = new EventIndex(lookup.columns);
          if (!passes) {
            const lists: Update<EplEvent> = (inserted, removed) => events.update(inserted, removed);
            return [events, withOne(lists, (entering, leaving) => events.updateOne(entering, leaving))];
          }
          // With no window, it only matters whether there were no events, one, or more.
          const update = (inserted: Events): void => {
            for (const event of inserted)
              if (events.bucket(null).size < 2 && passes(event)) events.update([event], NONE);
          };
          return [events, update];
        });
    if (member) {
      isEmpty = js`${index}.isEmpty()`;
      return (body) =>
        js`for (let sought = left; ; sought = null) { ${lookup.each(index, body)} if (sought === null) break; }`;
    }
    ifCandidates = (body) =>
      lookup.columns.length > 0
        ? js`if (${index}.bucket(${codeOf(lookup.key)}).size > 0) { ${body} }`
        : lookup.each(index, body);
    return (body) => lookup.each(index, js`if (${codeOf(where)}) { ${body} }`);
  };

  const aggregation = new Aggregation(scope, {
    removes: stream.removes && !correlated,
    windowed: stream.removes,
  });
  const eachGroup = (): Rows['each'] => {
    checkAggregated(select, scope, slot);
    const grouping = new Grouping(
      aggregation,
      slot,
      select.groupBy.length > 0 ? compileKey(select.groupBy, scope) : undefined,
    );
    if (correlated) {
      const events = eachEvent();
      return (body) =>
        js`const groups = ${grouping}.open(); ${events(grouping.change('enter', false))} ${grouping.each(body)}`;
    }
    let updaterOf: ((groups: Groups) => Update<EplEvent>) | undefined;
    const running = follow((host) => {
      const groups = grouping.open(host);
      return [groups, (updaterOf ??= grouping.updater(where))(groups)];
    });
    return (body) => js`const groups = ${running}; ${grouping.each(body)}`;
  };

  const resultScope: Scope = { slots: [], outer: scope, special: aggregation.special, environment };
  const having = select.having ? compileCondition(select.having, resultScope) : always;
  const each = aggregated ? eachGroup() : eachEvent();
  return {
    scope: resultScope,
    own,
    ifCandidates,
    isEmpty,
    summary: aggregated && select.groupBy.length === 0,
    each: (body) => js`{ ${each(js`if (${codeOf(having)}) { ${body} }`)} }`,
  };
}
