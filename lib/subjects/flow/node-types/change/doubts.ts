// Rules of a change node that undo each other.
import type { Doubt } from '../../../../kernel/subject/evidence';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { nodePoint } from '../../model/points';

export function changeDoubts({ id, rules }: FlowNode): Doubt[] {
  const all = objectsIn(rules);
  return all.flatMap((rule, at): Doubt | [] => {
    const next = all[at + 1];
    const isUndone =
      [rule, next].every((each) => each?.t === 'change' && each.p === rule.p && each.pt === rule.pt) &&
      rule.from !== rule.to &&
      [next?.from, next?.fromt, next?.to, next?.tot].join() ===
        [rule.to, rule.tot, rule.from, rule.fromt].join();
    if (!isUndone) return [];
    const [from, to] = [rule.from, rule.to].map(textIn);
    return {
      kind: 'dead',
      element: id,
      key: `${from} ${to}`,
      text: `changes "${from}" to "${to}", and its next rule changes that back, so it never sends "${to}"`,
      cure: 'Rules run one after another. To swap two values, use one JSONata expression.',
      shownBy: [nodePoint(id)],
    };
  });
}
