// `into table`: a select whose aggregates are those of a table's rows.
import { type Accumulator, type Aggregate, sampleOf } from '../aggregates';
import { compileGrouping, rollerOf } from '../select/levels';
import { CompileError, unsupported } from '../errors';
import { compileCondition, compileExpression, converter } from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import { sameType, typeText } from '../expressions/typing';
import type { CompiledSource, Compiler } from '../runtime/contracts';
import { persistNothing } from '../state/archive';
import { aggregateCallOf, isAggregate } from '../syntax/aggregate-names';
import type { Call, Expression, Name } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import type { Select } from '../syntax/statement-tree';
import { contains, unwrapped } from '../syntax/walk';
import type { Way } from '../aggregates/contracts';
import { codeOf, inline } from '../expressions/inline';
import {
  type Code,
  commas,
  declareFrame,
  generate,
  js,
  lines,
  literal,
  Local,
  NOTHING,
} from '../values/code';
import { compileKeys, rowCode } from './access';
import type { AggregateColumn } from './contracts';
import { KEEPS_EVENTS, storeOf, type Table, tableNamed } from './index';
import { accumulatingCode, valueCode } from '../aggregates/code';

/** How one of the select's aggregates gets into its column. */
interface Feed {
  expression: Expression;
  place: number;
  read: Code;
  passes: ((frame: Frame) => boolean) | undefined;
}

const IDLE: Accumulator = {
  enter() {},
  leave() {},
  value: () => null,
  code: () => NOTHING,
  persist: persistNothing,
};

/** Gives the source, with the table's aggregates. */
export function compileIntoTable(
  name: Name,
  select: Select,
  source: CompiledSource,
  compiler: Compiler,
): CompiledSource {
  const table = tableNamed(name, compiler);
  if (!table) throw new CompileError(`there is no table called ${name.text}`, name);
  if (source.unidirectional) throw new CompileError('into table cannot read a unidirectional join', name);
  const grouping = select.groupBy.some(rollerOf) ? compileGrouping(select.groupBy, source.scope) : undefined;
  if (grouping && select.streams !== 'istream')
    throw unsupported(`${select.streams} with into table and a rollup`, select.streamsAt ?? name);
  const keysIn = (scope: Scope): Code[] =>
    compileKeys(table, grouping?.keys ?? select.groupBy, scope, select.groupBy[0] ?? name);
  const allKeys = keysIn(source.scope);
  // The row of a total has null for the keys that it leaves out.
  const levels = grouping?.levels.map(({ uses }) =>
    allKeys.map((key, index) => (uses[index] ? key : js`null`)),
  ) ?? [allKeys];
  const feeds = feedsOf(select, table, source);
  const store = storeOf(table, compiler);
  const rowAt = (keys: Code[]): Code => rowCode(table, js`${store}()`, keys);
  const feeding = (way: Way): Code => {
    const steps = feeds.map(({ place, read, passes }) => {
      const state = js`row.totals[${literal(place)}]`;
      const { aggregate } = table.shape.columns[place] as AggregateColumn;
      const change = accumulatingCode(sampleOf(aggregate, true), state, way);
      return js`if (${passes ? codeOf(passes) : js`true`}) { const value = ${read}; { ${declareFrame([js`value`])} ${change} } }`;
    });
    return lines(
      levels.map(
        (keys) =>
          js`{ const row = ${rowAt(keys)} ?? ${store}().begin([${commas(keys)}]); row.whole = undefined; ${lines(steps)} }`,
      ),
    );
  };
  const [enter, leave] = [
    generate<Accumulator['enter']>(js`f`, feeding('enter')),
    generate<Accumulator['leave']>(js`f`, feeding('leave')),
  ];
  // The first aggregate that is compiled feeds them all.
  const feeders: Accumulator[] = grouping
    ? []
    : [{ ...IDLE, enter, leave, code: (_, way) => js`${way === 'enter' ? enter : leave}(f);` }];
  const aggregateOf = (expression: Expression, scope: Scope): Aggregate | undefined => {
    if (!isAggregate(expression)) return undefined;
    const feed =
      feeds.find((each) => each.expression === expression) ??
      feeds.find((each) => printExpression(each.expression) === printExpression(expression));
    if (!feed)
      throw new CompileError('with into table, each aggregate must be a column of its own', expression);
    const { aggregate } = table.shape.columns[feed.place] as AggregateColumn;
    const accumulator = feeders.pop() ?? IDLE;
    const [state, sample] = [new Local(), sampleOf(aggregate, true)];
    const found = rowAt(grouping ? keysIn(scope) : allKeys);
    return {
      type: aggregate.type,
      create: () => accumulator,
      valueAt: inline(
        js`(${state} = ${found}?.totals[${literal(feed.place)}] ?? ${sample}, ${valueCode(sample, js`${state}`)})`,
      ),
    };
  };
  if (!grouping) return Object.assign(source, { aggregate: aggregateOf });
  // An aggregate would be fed once for each level, so the source feeds the table.
  return {
    ...source,
    bare: undefined,
    aggregate: aggregateOf,
    open: (host, update) =>
      source.open(host, (inserted, removed) => {
        for (const frame of inserted) enter(frame);
        for (const frame of removed) leave(frame);
        update(inserted, removed);
      }),
  };
}

function feedsOf(select: Select, { shape }: Table, source: CompiledSource): Feed[] {
  const feeds = select.columns.flatMap((column): Feed[] => {
    const expression = unwrapped(column.expression);
    const call = aggregateCallOf(expression);
    if (!call) return [];
    const name = column.alias?.text ?? printExpression(column.expression).replace(/\(.*/s, '');
    const place = shape.columns.findIndex((each) => each.name === name);
    const target = shape.columns[place];
    if (!target)
      throw new CompileError(`the table ${shape.type.name} has no aggregate called ${name}`, column);
    checkFunction(call, target, source.removes);
    return [{ expression, place, ...compileInput(call, target, source.scope) }];
  });
  if (feeds.length === 0) throw new CompileError('into table needs a column that is an aggregate', select);
  return feeds;
}

/** With no window, `max` is `maxever`. */
function checkFunction(call: Call, { call: declared, name }: AggregateColumn, removes: boolean): void {
  const plainName = (each: Call): string => each.name.text.toLowerCase().replace(/^f(m..)/, '$1');
  const [given, wanted] = [plainName(call), plainName(declared)];
  const actual = !removes && /^(first|last|(min|max)(by)?)$/.test(given) ? `${given}ever` : given;
  if (actual === wanted && call.distinct === declared.distinct) return;
  const advice =
    given === wanted && actual !== wanted ? `: declare it as ${actual}, or give the stream a window` : '';
  const text = printExpression({ ...declared, kind: 'chain', links: [declared] });
  throw new CompileError(
    `the column ${name} is declared as ${text}, and this is another aggregate${advice}`,
    call,
  );
}

function compileInput(call: Call, target: AggregateColumn, scope: Scope): Pick<Feed, 'read' | 'passes'> {
  const kind = call.name.text.toLowerCase();
  const [first, second] = call.args.filter((argument) => argument.kind !== 'named');
  const named = call.args.find((argument) => argument.kind === 'named');
  if (named && named.name.text.toLowerCase() !== 'filter')
    throw new CompileError(`${named.name.text} cannot be used with into table`, named);
  const takesEvents = KEEPS_EVENTS.test(kind);
  if (takesEvents && kind !== 'window' && first && first.kind !== 'wildcard')
    throw new CompileError(`write ${kind}() here: the table says what to sort by`, first);
  const filter = named?.value ?? (kind === 'nth' || kind === 'rate' ? undefined : second);
  if (target.filtered ? !filter : second && filter === second)
    throw new CompileError(
      `the column ${target.name} is declared ${filter ? 'without' : 'with'} a filter`,
      call,
    );
  const passes = filter && compileCondition(filter, scope);
  const { input } = target;
  if (!input) {
    if (kind.startsWith('count') && first && first.kind !== 'wildcard')
      throw new CompileError(`the column ${target.name} counts events: write ${kind}(*)`, first);
    return { read: js`null`, passes };
  }
  const argument = first ?? { kind: 'wildcard', start: call.start, end: call.end };
  if (contains(argument, isAggregate)) throw new CompileError('into table cannot nest aggregates', argument);
  const { type, evaluate } = compileExpression(argument, scope);
  const isSubtype =
    type.kind === 'event' && input.kind === 'event' && type.event.supertypes.includes(input.event);
  if (!sameType(type, input) && !isSubtype && type.kind !== 'untyped' && input.kind !== 'object')
    throw new CompileError(
      `the column ${target.name} takes ${typeText(input)}, but this is ${typeText(type)}`,
      argument,
    );
  const convert = converter(type, input, argument);
  return { read: js`${convert}(${codeOf(evaluate)})`, passes };
}
