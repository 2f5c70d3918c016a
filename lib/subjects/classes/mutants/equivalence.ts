// Proofs that a mutant behaves as the original does. Each gives its reason, or nothing.
import { ORDERS } from '../ocl/operators';
import {
  isComputed,
  overlap,
  type Association,
  type Classifier,
  type End,
  type Model,
} from '../model/elements';
import type { Binary, Expression } from '../syntax/tree';
import { bareName, ungrouped } from '../syntax/walk';
import { textAt } from './edit';

const HOLDS: Record<string, (order: number) => boolean> = {
  ...ORDERS,
  '=': (order) => order === 0,
  '<>': (order) => order !== 0,
};

const KEEP_DEFINED = [
  'select',
  'reject',
  'collect',
  'asSet',
  'asBag',
  'asSequence',
  'asOrderedSet',
  'selectByKind',
  'selectByType',
];

/** `=` is false for an undefined value, where `<=` is undefined, so a proof has to rule that out. */
function isAlwaysDefined(node: Expression, model: Model): boolean {
  const bare = ungrouped(node);
  if (bare.kind !== 'property') return false;
  if (bare.name.text === 'allInstances') return true;
  if (bare.arrow)
    return KEEP_DEFINED.includes(bare.name.text) && isAlwaysDefined(bare.source as Expression, model);
  return model.references.get(bare)?.kind === 'role' && bareName(bare.source) === 'self';
}

export function sameRelation(
  node: Binary,
  other: string,
  ancestors: readonly Expression[],
  model: Model,
): string | undefined {
  const [left, right] = [ungrouped(node.left), ungrouped(node.right)];
  const agreeOn = (...orders: number[]): boolean =>
    orders.every((order) => HOLDS[node.operator.text]?.(order) === HOLDS[other]?.(order));
  const isZero = (each: Expression): boolean => each.kind === 'literal' && each.value === 0;
  const isSize = (each: Expression): boolean =>
    each.kind === 'property' &&
    each.arrow === true &&
    each.name.text === 'size' &&
    isAlwaysDefined(each.source as Expression, model);
  if ((isSize(left) && isZero(right) && agreeOn(0, 1)) || (isZero(left) && isSize(right) && agreeOn(0, -1)))
    return 'a size is never below zero';

  const choice = ancestors.findLast(({ kind }) => kind !== 'group');
  if (choice?.kind !== 'if' || ungrouped(choice.test) !== node || !agreeOn(-1, 1)) return undefined;
  const spelled = (...nodes: Expression[]): string =>
    nodes
      .map((each) => textAt(model.source.text, ungrouped(each)))
      .sort()
      .join('\n');
  return spelled(left, right) === spelled(choice.then, choice.otherwise)
    ? 'where the two sides are equal, so are the two branches'
    : undefined;
}

/** Whether a composition here can forbid no state that an association allows. */
export function compositionIsIdle(association: Association, { associations }: Model): string | undefined {
  if (isComputed(association)) return 'its links are derived, and only stored links make parts';
  const [whole, part] = association.ends as [End, End];
  const others = [...associations.values()].filter((other) => other !== association && other.whole);
  const hasRival = others.some(
    (other) => other.whole === 'composition' && overlap((other.ends[1] as End).type, part.type),
  );
  if (whole.most > 1 || whole.qualifiers.length + part.qualifiers.length > 0 || hasRival) return undefined;
  const below = new Set<Classifier>([part.type]);
  for (const type of below)
    for (const { ends } of others) if (overlap((ends[0] as End).type, type)) below.add((ends[1] as End).type);
  if ([...below].some((type) => overlap(type, whole.type))) return undefined;
  return `each ${part.type.name} has at most one ${whole.role} already, is a part of nothing else, and cannot hold its own whole`;
}
