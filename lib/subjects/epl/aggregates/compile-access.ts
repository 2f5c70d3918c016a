import { CompileError } from '../errors';
import { slotsRead } from '../expressions/analysis';
import { asKind, asSortable } from '../expressions/coercion';
import { compileExpression } from '../expressions/compile';
import { scopesOf, wildcardSlot } from '../expressions/names';
import type { Slot } from '../expressions/scope';
import { arrayOf } from '../expressions/typing';
import { listComparison, preference } from '../expressions/values';
import type { Expression } from '../syntax/expression-tree';
import {
  Arrivals,
  FirstOrLastEver,
  FirstSortedEver,
  OncePerEvent,
  Sorted,
  type Ordering,
  type Pick,
} from './access';
import type { Accumulator, Aggregate, Site } from './contracts';
import type { SortKey } from '../types';
import { direct, ofEvent } from '../expressions/inline';
import { listOf } from '../expressions/properties';
import { rankOrder } from '../values/sorted-list';

/** The one stream whose events the aggregate keeps. */
function streamOf(argument: Expression, { name, scope }: Site): Slot {
  if (argument.kind === 'wildcard') return wildcardSlot(argument, scope);
  const read = slotsRead(argument, scope);
  const [slot, other] = scopesOf(scope).flatMap(({ slots }) => slots.filter((each) => read.has(each.slot)));
  if (slot && (!other || other.slot === slot.slot)) return slot;
  throw new CompileError(`the argument of ${name} must read the properties of exactly one stream`, argument);
}

function checkWindowed({ name, call, removes, windowed = removes }: Site): void {
  if (!windowed) throw new CompileError(`${name} needs a window on its stream, such as #time(5 min)`, call);
}

function countedOnce(create: () => Accumulator, { slot }: Slot, { scope }: Site): () => Accumulator {
  return scope.slots.length > 1 ? () => new OncePerEvent(create(), slot) : create;
}

function picker({ name, args: [, position], scope }: Site): Pick {
  if (name === 'window') return (values, head) => values.slice(head);
  if (position && slotsRead(position, scope).size > 0) {
    throw new CompileError(`the position in ${name} must be a constant or a variable`, position);
  }
  if (!position)
    return name === 'first'
      ? (values, head) => values[head] ?? null
      : (values) => values[values.length - 1] ?? null;
  const offset = asKind(compileExpression(position, scope), 'int', position, scope).evaluate;
  return (values, head) => {
    const skipped = (offset([]) as number | null) ?? -1;
    const index = name === 'first' ? head + skipped : values.length - 1 - skipped;
    return index < head ? null : (values[index] ?? null);
  };
}

/** `first`, `last` and `window`. */
export function compileArrivals(site: Site): Aggregate {
  const { name, args, call, scope, removes, windowed = removes } = site;
  const argument = args[0] ?? { kind: 'wildcard', start: call.start, end: call.end };
  const stream = streamOf(argument, site);
  const { type, evaluate } = compileExpression(argument, scope);
  if (name === 'window') checkWindowed(site);
  else if (!windowed) {
    if (args[1]) scope.environment.warn(`with no window, ${name} ignores its position, as in Esper`, args[1]);
    return { type, create: () => new FirstOrLastEver(evaluate, name === 'first') };
  }
  const pick = picker(site);
  const create = countedOnce(() => new Arrivals(stream.slot, evaluate, pick), stream, site);
  const list = { ...arrayOf(type), ...(type.kind === 'event' && { sortKeys: [] }) };
  return { type: name === 'window' ? list : type, create };
}

/** `sorted`, `minby`, `maxby` and their `…ever` forms. */
export function compileSorted(site: Site): Aggregate {
  const { name, args, scope, removes } = site;
  const criteria = args.map((arg) => (arg.kind === 'sorted' ? arg : { operand: arg, descending: false }));
  const stream = streamOf(criteria[0]?.operand as Expression, site);
  const keys = criteria.map(({ operand, descending }) => {
    const { type, evaluate } = asSortable(compileExpression(operand, scope));
    return {
      type,
      evaluate,
      descending,
      of: ofEvent(evaluate, stream.slot) as SortKey['of'],
      sign: -1,
      compare: preference(type, descending === name.startsWith('max') ? -1 : 1),
    };
  });
  const compare = listComparison(keys);
  const ordering: Ordering = {
    keysOf: direct(listOf(keys)),
    compare,
    ofEntries: rankOrder(compare, 'oldest first'),
  };
  const [ever, givesAll] = [name.endsWith('ever'), name === 'sorted'];
  if (givesAll) checkWindowed(site);
  else if (ever || !removes)
    return { type: stream.type, create: () => new FirstSortedEver(stream.slot, ordering, ever) };
  const create = countedOnce(() => new Sorted(stream.slot, ordering, givesAll), stream, site);
  return { type: givesAll ? { kind: 'array', element: stream.type, sortKeys: keys } : stream.type, create };
}
