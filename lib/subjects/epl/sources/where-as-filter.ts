import type { Select } from '../syntax/statement-tree';
import { rewritten } from '../syntax/rewrite';
import { lookBackCall } from './look-back';
import { contains, isSubquery } from '../syntax/walk';

/**
 * As in Esper, the `where` of one stream with no window is part of its filter. It is then indexed, follows the rules
 * of filters, and hides events from `prior`.
 */
export function withWhereAsFilter(select: Select): Select {
  const { from, where, matchRecognize } = select;
  const [stream, other] = from;
  if (!where || other || matchRecognize || stream?.origin.kind !== 'filter' || stream.views[0]) return select;
  if (select.keepsWhere || contains(where, (part) => isSubquery(part) || lookBackCall(part))) return select;
  const { origin } = stream;
  if (origin.filter.contained) return select;
  const filter = { ...origin.filter, conditions: [...origin.filter.conditions, where] };
  return { ...select, where: undefined, from: [{ ...stream, origin: { ...origin, filter } }] };
}

/** A table is read in the statement's turn, and not before every statement as a filter is. So `where` stays by it. */
export function accessesTable(tree: object, isTable: (name: string) => boolean): boolean {
  let found = false;
  rewritten(tree, (node) => {
    const [first] = node.kind === 'chain' && !node.root ? node.links : [];
    found ||= (first?.kind === 'property' && isTable(first.name.text)) || accessesTable(node, isTable);
    return node;
  });
  return found;
}
