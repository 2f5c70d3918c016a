import { subqueryOf, type Term } from '../../syntax/parts';
import type { ModuleText } from '../text';
import {
  between,
  fitted,
  insert,
  namesItself,
  others,
  replace,
  variants,
  type Mutation,
  type Operator,
} from './operator';

const QUANTIFIERS = ['all', 'any', 'some'];
const MEMBERSHIPS = ['in', 'not in'];

/** The comparison goes, and only the subquery is left. */
function asExistence(term: Term, text: ModuleText): Mutation[] {
  const { node } = term;
  const select = subqueryOf(node);
  if (!select) return [];
  const exists = `exists ${text.of(between(text.before(select).start, node.end))}`;
  return variants(node, node, [exists, fitted(`not ${exists}`, term)]);
}

export const RSR1: Operator = function* ({ terms }, text) {
  for (const term of terms) {
    const { node } = term;
    if (node.kind !== 'quantified' || !subqueryOf(node)) continue;
    for (const word of others(QUANTIFIERS, text.of(node.quantifierAt).toLowerCase())) {
      const isSynonym = node.quantifier === 'any' && word !== 'all' && !namesItself(term);
      const equivalent = isSynonym ? '`some` is another word for `any`' : undefined;
      yield { site: node, edits: [replace(node.quantifierAt, word)], equivalent };
    }
    yield* variants(node, between(node.operatorAt.start, node.quantifierAt.end), MEMBERSHIPS);
    yield* asExistence(term, text);
  }
};

export const RSR2: Operator = function* ({ terms }, text) {
  for (const term of terms) {
    const { node } = term;
    if (node.kind !== 'in' || !subqueryOf(node)) continue;
    const comparisons = QUANTIFIERS.map((word) => `${node.negated ? '!=' : '='} ${word}`);
    yield* variants(node, node.operatorAt, [node.negated ? 'in' : 'not in', ...comparisons]);
    yield* asExistence(term, text);
  }
};

export const RSR3: Operator = function* ({ terms }) {
  for (const term of terms) {
    const { node, parent } = term;
    if (node.kind !== 'exists') continue;
    if (parent?.kind === 'not') yield* variants(parent, between(parent.start, node.start), ['']);
    else if (fitted('', term) === '') yield { site: node, edits: [insert(node.start, 'not ')] };
    else yield { site: node, edits: [insert(node.start, '(not '), insert(node.end, ')')] };
  }
};
