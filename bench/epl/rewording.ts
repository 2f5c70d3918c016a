// Ways to tell that a disagreement has one known cause.
import type { Span } from '../../lib/base/text/splice';
import type { Expression } from '../../lib/subjects/epl/syntax/expression-tree';
import { parseModule } from '../../lib/subjects/epl/syntax/parse';
import type { Disagreement } from './differences';

const splitAt = (operators: string[]) =>
  function split(condition: Expression): Expression[] {
    if (condition.kind === 'parentheses') return split(condition.inner);
    const joins = condition.kind === 'binary' && operators.includes(condition.operator);
    return joins ? [condition.left, condition.right].flatMap(split) : [condition];
  };
export const conjuncts = splitAt(['and']);
export const leaves = splitAt(['and', 'or']);

/** The conditions of each filter and each `where` in a syntax tree. */
function filtersIn(node: unknown): Expression[][] {
  if (typeof node !== 'object' || node === null) return [];
  const { conditions, where } = node as { conditions?: Expression[]; where?: Expression };
  if (conditions) return [conditions];
  return [...(where ? [[where]] : []), ...Object.values(node).flatMap(filtersIn)];
}

type Edit = Span & { text: string };

/** Whether Esper agrees once its filters are edited, in a way that keeps their meaning. */
export async function agreesAfter(
  { epl, ours, esper, agreesOn }: Disagreement,
  editsOf: (conditions: Expression[], textOf: (span: Span) => string) => Edit[],
): Promise<boolean> {
  if (ours.error || esper.error) return false;
  const edits = filtersIn(parseModule(epl)).flatMap((conditions) =>
    editsOf(conditions, ({ start, end }) => epl.slice(start, end)),
  );
  const reworded = edits
    .sort((one, other) => other.start - one.start)
    .reduce((whole, { start, end, text }) => whole.slice(0, start) + text + whole.slice(end), epl);
  return edits.length > 0 && agreesOn(reworded);
}

export const refusal =
  (message: RegExp, query: RegExp) =>
  ({ epl, ours, esper }: Disagreement): boolean =>
    esper.error === true && !ours.error && message.test(esper.message) && query.test(epl);
