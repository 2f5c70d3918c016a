import type { Expression, ExpressionOf } from '../../syntax/expression-tree';
import type { View } from '../../syntax/statement-tree';
import type { Parts } from '../../syntax/parts';
import type { ModuleText } from '../text';
import { others, variants, type Mutation, type Operator } from './operator';

const UNITS = ['millisecond', 'second', 'minute', 'hour', 'day'];

/** Which argument of a window is its length in events, and which its length in time. */
const SIZE_AT = new Map(Object.entries({ length: 0, length_batch: 0, firstlength: 0, time_length_batch: 1 }));
const PERIOD_AT = new Map(
  Object.entries({
    ...{ time: 0, time_batch: 0, time_accum: 0, firsttime: 0, time_length_batch: 0 },
    ...{ ext_timed: 1, ext_timed_batch: 1, time_order: 1 },
  }),
);

export const windowName = ({ name }: View): string => name.text.toLowerCase();
export const sizeOf = (view: View): Expression | undefined => view.args[SIZE_AT.get(windowName(view)) ?? -1];
export const periodOf = (view: View): Expression | undefined =>
  view.args[PERIOD_AT.get(windowName(view)) ?? -1];

export function isNumber(node: Expression): node is ExpressionOf<'literal'> & { value: number | bigint } {
  return node.kind === 'literal' && (typeof node.value === 'number' || typeof node.value === 'bigint');
}

/** The arguments of windows and timers that are lengths of time, which may be bare numbers of seconds. */
export function periodArguments({ views, patterns }: Parts): Expression[] {
  const timers = patterns.flatMap(({ node }) =>
    (node.kind === 'guard' || node.kind === 'observer') && node.name.text !== 'at'
      ? node.args.slice(0, 1)
      : [],
  );
  return [...timers, ...views.flatMap((view) => periodOf(view) ?? [])];
}

/** One more and one less, of the same type. For a period, of its last unit. */
export function nudged(node: Expression, text: ModuleText): Mutation[] {
  const amount = node.kind === 'period' ? (node.parts.at(-1)?.amount ?? node) : node;
  const written = text.of(amount);
  const shifted = (step: number): string => {
    if (!isNumber(amount)) return `(${written} ${step > 0 ? '+' : '-'} 1)`;
    if (amount.type === 'int' || amount.type === 'long')
      return `${BigInt(amount.value) + BigInt(step)}${/l$/i.exec(written)?.[0] ?? ''}`;
    // Fifteen digits, so that 0.1 - 1 shows no binary remainder.
    const digits = String(Number((parseFloat(text.words(amount).replace(' ', '')) + step).toPrecision(15)));
    return (/[.e]/.test(digits) ? digits : `${digits}.0`) + (/[fd]$/i.exec(written)?.[0] ?? '');
  };
  return variants(amount, amount, [1, -1].map(shifted));
}

export const RNO: Operator = (parts, text) => {
  const periods = new Set(periodArguments(parts));
  return parts.terms
    .filter(({ node, parent }) => isNumber(node) && parent?.kind !== 'period' && !periods.has(node))
    .flatMap(({ node }) => nudged(node, text));
};

export const RTU: Operator = ({ terms }) =>
  terms
    .flatMap(({ node }) => (node.kind === 'period' ? node.parts : []))
    .flatMap(({ unit, unitAt }) =>
      variants(
        unitAt,
        unitAt,
        others(UNITS, unit).map((other) => `${other}s`),
      ),
    );
