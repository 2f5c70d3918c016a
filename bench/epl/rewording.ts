// Ways to tell that a disagreement has one known cause.
import type { Span } from '../../lib/base/text/splice';
import type { Expression } from '../../lib/subjects/epl/syntax/expression-tree';
import { parseModule } from '../../lib/subjects/epl/syntax/parse';
import type { Difference, Disagreement } from './differences';

const splitAt = (operators: string[]) =>
  function split(condition: Expression): Expression[] {
    if (condition.kind === 'parentheses') return split(condition.inner);
    const joins = condition.kind === 'binary' && operators.includes(condition.operator);
    return joins ? [condition.left, condition.right].flatMap(split) : [condition];
  };
export const conjuncts = splitAt(['and']);
export const leaves = splitAt(['and', 'or']);

/** Every object in a module's syntax tree, the outer ones first. */
export function nodesOf(epl: string): object[] {
  const within = (node: unknown): object[] =>
    typeof node === 'object' && node !== null ? [node, ...Object.values(node).flatMap(within)] : [];
  return within(parseModule(epl));
}

/** The conditions of each filter and each `where`. */
export const filtersIn = (epl: string): Expression[][] =>
  nodesOf(epl).flatMap(({ conditions, where }: { conditions?: Expression[]; where?: Expression }) =>
    conditions ? [conditions] : where ? [[where]] : [],
  );

export type Edit = Span & { text: string };

/** An edit inside another is left out. */
export const edited = (epl: string, edits: Edit[]): string =>
  edits
    .filter((edit) => !edits.some((other) => other.start < edit.start && edit.end < other.end))
    .sort((one, other) => other.start - one.start)
    .reduce((whole, { start, end, text }) => whole.slice(0, start) + text + whole.slice(end), epl);

/** Whether Esper agrees once its filters are edited, in a way that keeps their meaning. */
export async function agreesAfter(
  { epl, ours, esper, agreesOn }: Disagreement,
  editsOf: (conditions: Expression[], textOf: (span: Span) => string) => Edit[],
): Promise<boolean> {
  if (ours.error || esper.error) return false;
  const edits = filtersIn(epl).flatMap((conditions) =>
    editsOf(conditions, ({ start, end }) => epl.slice(start, end)),
  );
  return edits.length > 0 && agreesOn(edited(epl, edits));
}

export const refusal =
  (message: RegExp, query: RegExp) =>
  ({ epl, ours, esper }: Disagreement): boolean =>
    esper.error === true && !ours.error && message.test(esper.message) && query.test(epl);

/** In a module that matches `query`, Esper agrees once a part is put in words that mean the same. */
export const agreesWith =
  (query: RegExp, part: RegExp, replacement: string): Difference['explains'] =>
  ({ epl, ours, esper, agreesOn }) =>
    !ours.error && !esper.error && query.test(epl) && agreesOn(epl.replace(part, replacement));
