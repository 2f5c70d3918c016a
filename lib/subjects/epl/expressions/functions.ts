// The functions that stand alone, as `coalesce(a, b)` does.
import { AGGREGATE_NAMES, isAggregateCall } from '../syntax/aggregate-names';
import { CompileError, unsupported } from '../errors';
import type { Call, Expression } from '../syntax/expression-tree';
import type { Value } from '../types';
import { typeNameOf } from './operators/casts';
import { beginningOf } from './chains';
import { asNumber, mismatch, widened } from './coercion';
import { compileExpression } from './compile';
import { checkArity } from './methods/signatures';
import { isSlipOf, findStart } from './names';
import type { Numeric } from '../values/numbers';
import { hasProperty, slotValue } from './properties';
import type { Scope, Typed } from './scope';
import { arithmeticType, BOOLEAN, commonType, derived, LONG, strict } from './typing';
import { isEvent } from './values';
import { js, lines } from '../values/code';
import { codeOf, inline } from './inline';

function coalesce(call: Call, scope: Scope): Typed {
  checkArity(call, 2, Infinity);
  const given = call.args.map((arg) => compileExpression(arg, scope));
  const type = commonType(
    given.map((arg) => arg.type),
    call,
  );
  const args = given.map((arg) => widened(arg, type));
  const first = args.map(({ evaluate }) => js`${codeOf(evaluate)} ??`);
  return derived(type, args, inline(js`${lines(first)} null`));
}

function extreme(call: Call, scope: Scope, beats: (a: Numeric, b: Numeric) => boolean): Typed {
  checkArity(call, 2, Infinity);
  const given = call.args.map((arg) => asNumber(compileExpression(arg, scope), arg, scope));
  const type = given.map((arg) => arg.type).reduce(arithmeticType);
  const args = given.map((arg) => widened(arg, type));
  return derived(type, args, (frame) => {
    let best: Numeric | null = null;
    for (const arg of args) {
      const value = arg.evaluate(frame) as Numeric | null;
      if (value === null) return null;
      if (best === null || !beats(best, value)) best = value;
    }
    return best;
  });
}

function onlyArgument(call: Call): Expression {
  checkArity(call, 1, 1);
  return call.args[0] as Expression;
}

function exists(call: Call, scope: Scope): Typed {
  const chain = onlyArgument(call);
  const last = chain.kind === 'chain' ? chain.links.at(-1) : undefined;
  if (chain.kind !== 'chain' || !last || last.kind === 'call')
    throw new CompileError('exists takes a property', chain);
  const whole = compileExpression(chain, scope);
  const start = chain.root ? undefined : findStart(chain.links, scope);
  const ownsDirectly = start && chain.links.length - start.used <= 1;
  if (!ownsDirectly && chain.links.length === 1 && !chain.root) return derived(BOOLEAN, [], () => true);
  const owner = ownsDirectly
    ? slotValue(start.slot)
    : compileExpression(beginningOf(chain, chain.links.length - 1), scope);
  const declared = whole.type.kind !== 'object' && whole.type.kind !== 'untyped';
  const index = last.kind === 'index' ? compileExpression(last.index, scope) : undefined;
  const has = (holder: Value, frame: Value[]): boolean => {
    if (last.kind === 'property') return isEvent(holder) && (declared || hasProperty(holder, last.name.text));
    return Array.isArray(holder) && Number(index?.evaluate(frame)) in holder;
  };
  return { type: BOOLEAN, evaluate: (frame) => has(owner.evaluate(frame), frame) };
}

function currentTimestamp(call: Call, { environment }: Scope): Typed {
  checkArity(call, 0, 0);
  return { type: LONG, evaluate: () => environment.now() + environment.calendarOffset() };
}

function isSameEvent(call: Call, scope: Scope): Typed {
  checkArity(call, 2, 2);
  const events = call.args.map((argument) => {
    const event = compileExpression(argument, scope);
    if (event.type.kind !== 'event') throw mismatch('an event', event.type, argument);
    return event;
  });
  return strict(BOOLEAN, events, (one, other) => js`${one} === ${other}`);
}

const FUNCTIONS = new Map<string, (call: Call, scope: Scope) => Typed>([
  ['coalesce', coalesce],
  ['min', (call, scope) => extreme(call, scope, (a, b) => a < b)],
  ['max', (call, scope) => extreme(call, scope, (a, b) => a > b)],
  ['exists', exists],
  ['event_identity_equals', isSameEvent],
  ['typeof', (call, scope) => typeNameOf(compileExpression(onlyArgument(call), scope))],
  ['current_timestamp', currentTimestamp],
]);

const NEED_A_STATEMENT = /^(prev|prevtail|prevwindow|prevcount|prior|grouping|grouping_id|rollup|cube)$/;

export function compileFunction(call: Call, scope: Scope): Typed {
  const name = call.name.text.toLowerCase();
  if (isAggregateCall(call)) {
    throw new CompileError(
      `the aggregate function ${name} cannot be used here; use it in select or having`,
      call,
    );
  }
  if (NEED_A_STATEMENT.test(name)) throw new CompileError(`${name} cannot be used here`, call);
  const compile = FUNCTIONS.get(name);
  if (compile) return compile(call, scope);
  const meant = [...AGGREGATE_NAMES, ...FUNCTIONS.keys()].find((known) => isSlipOf(name, known));
  if (meant)
    throw new CompileError(`unknown function '${call.name.text}'; did you mean '${meant}'?`, call.name);
  const error = unsupported(`the function '${call.name.text}'`, call.name);
  if (/^(abs|round|floor|ceil|sqrt|pow|exp|log)$/.test(name)) error.message += `; write Math.${name}`;
  throw error;
}
