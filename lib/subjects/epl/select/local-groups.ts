// An aggregate with groups of its own, as in `sum(level, group_by: ())`. All the groups of its select feed it.
import {
  type Accumulator,
  type Aggregate,
  type AggregateOptions,
  compileAggregate,
  type Way,
} from '../aggregates';
import { CompileError } from '../errors';
import { compileKey } from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import type { Compiler } from '../runtime/contracts';
import { persistNothing } from '../state/archive';
import { aggregateCallOf } from '../syntax/aggregate-names';
import type { Expression, ExpressionOf } from '../syntax/expression-tree';
import { unwrapped } from '../syntax/walk';
import { countCode, FIND_GROUP, Groups, releaseCode } from './groups';
import { codeOf } from '../expressions/inline';
import { type Code, generate, js, NOTHING } from '../values/code';
import { Layout } from './layout';

const isGroupBy = (argument: Expression): argument is ExpressionOf<'named'> =>
  argument.kind === 'named' && argument.name.text.toLowerCase() === 'group_by';

/** What an aggregate's `group_by:` names. */
export function localKeysOf(expression: Expression): Expression[] | undefined {
  const [first, second] = aggregateCallOf(expression)?.args.filter(isGroupBy) ?? [];
  if (second) throw new CompileError('an aggregate can have only one group_by', second);
  return first && (first.value.kind === 'tuple' ? first.value.items : [unwrapped(first.value)]);
}

/** Undefined if the expression is no such aggregate. With `resets`, it starts afresh whenever its select does. */
export function compileLocalAggregate(
  expression: Expression,
  scope: Scope,
  options: AggregateOptions & { resets: boolean },
  compiler: Compiler,
): Aggregate | undefined {
  const [call, keys] = [aggregateCallOf(expression), localKeysOf(expression)];
  if (!call || !keys) return undefined;
  const links = [{ ...call, args: call.args.filter((argument) => !isGroupBy(argument)) }];
  const inner = compileAggregate({ ...expression, kind: 'chain', links }, scope, options) as Aggregate;
  const level = { key: compileKey(keys, scope), uses: keys.map(() => true) };
  const layout = new Layout();
  const value = layout.add(inner, js`group`);
  const state = compiler.local((host) => {
    const groups = new Groups(host, level, layout, true);
    return { groups, cancel() {}, persist: groups.persist.bind(groups) };
  });
  const start = js`const { groups } = ${state}(), input = f, key = ${codeOf(level.key)};`;
  const change = (way: Way, first: Code): ((frame: Frame) => void) =>
    generate(js`f`, js`${start} ${first} ${FIND_GROUP} ${countCode(way)} ${layout.change(way)}`);
  const feeder: Accumulator = {
    enter: change('enter', releaseCode()),
    leave: change('leave', NOTHING),
    value: () => null,
    drop: () => options.resets && state().groups.clear(),
    persist: persistNothing,
  };
  return {
    type: inner.type,
    create: () => feeder,
    valueAt: generate(js`f`, js`${start} const group = groups.peek(key, input); return ${value};`),
  };
}
