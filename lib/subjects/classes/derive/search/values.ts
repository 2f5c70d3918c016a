// The values worth giving a variation, worked out from how the comparisons in a constraint respond to it.
import { addTo } from '../../../../base/structures/groups';
import type { Constraint, Site } from '../../model/elements';
import { BOOLEAN, isNumeric, REAL, STRING } from '../../model/types';
import { walk } from '../../syntax/walk';
import type { Observation } from './observer';
import type { Datum } from '../requirements';
import { MOST_COPIES } from '../required-cases';
import type { Variation } from './trial';
import { datumOf, ofLength, REAL_STEP, tidy } from '../wording';

const LONGEST_TEXT = 2000;
const MOST_ROOTS = 6;

/** By site, in the order that they came: how far each comparison's left side was above its right. */
function gapsIn(observations: Observation[]): Map<Site, number[]> {
  const gaps = new Map<Site, number[]>();
  for (const { site, left, right } of observations) {
    if (site.kind !== 'comparison') continue;
    addTo(gaps, site, typeof left === 'number' && typeof right === 'number' ? left - right : NaN);
  }
  return gaps;
}

/** Where a comparison's sides would meet if they kept moving as they do from `at` to `at + 1`, each with the least move that counts. */
function rootsOf(at: number, here: Observation[], next: Observation[]): { root: number; slope: number }[] {
  const further = gapsIn(next);
  const roots = [...gapsIn(here)].flatMap(([site, gaps]) =>
    gaps.flatMap((gap, index) => {
      const slope = (further.get(site)?.[index] ?? NaN) - gap;
      return Math.abs(slope) > 1e-9 ? { root: tidy(at - gap / slope), slope } : [];
    }),
  );
  return [...new Map(roots.map((each) => [each.root, each])).values()].slice(0, MOST_ROOTS);
}

function textsIn(constraints: Iterable<Constraint>): string[] {
  const texts: string[] = [];
  for (const { expression } of constraints)
    walk(
      expression,
      (node) => node.kind === 'literal' && typeof node.value === 'string' && texts.push(node.value),
    );
  return texts;
}

/** `look` tries a value, and tells how the constraint's sites came out with it. */
export function valuesFor(
  variation: Variation,
  here: Observation[],
  uses: Iterable<Constraint>,
  look: (value: Datum) => Observation[] | undefined,
): Datum[] {
  const { type, value, others = [] } = variation;
  if (variation.isSwitch) return value ? [] : [true];
  if (type === BOOLEAN) return [true, false];
  if (type.kind === 'enum') return [...type.literals.values()].map((literal) => datumOf(literal));
  if (!isNumeric(type) && type !== STRING) return [...others, null];

  const text = typeof value === 'string' ? value : '';
  const sized = (size: number): Datum => (type === STRING ? ofLength(text, size) : tidy(size));
  const at = type === STRING ? text.length : typeof value === 'number' ? value : 0;
  const start = sized(at) === value ? here : (look(sized(at)) ?? []);
  const most = variation.isCount ? MOST_COPIES : type === STRING ? LONGEST_TEXT : Number.MAX_SAFE_INTEGER;
  const least = variation.isCount || type === STRING ? 0 : -most;
  const near = rootsOf(at, start, look(sized(at + 1)) ?? []).flatMap(({ root, slope }) => {
    if (type !== REAL) return [Math.floor(root), Math.ceil(root), Math.ceil(root) - 1, Math.floor(root) + 1];
    const step = REAL_STEP / Math.max(1, Math.abs(slope));
    return [root, root - step, root + step];
  });
  const sizes = [
    ...near,
    ...(variation.isCount ? [at + 2] : type === STRING ? [0] : [at - 1, at + 3, 0, -at]),
  ];
  const values = sizes.filter((size) => size >= least && size <= most).map(sized);
  if (variation.isCount) return values;
  if (type !== STRING) return [...values, ...others, null];
  const compared = here
    .flatMap(({ left, right }) => [left, right])
    .filter((side) => typeof side === 'string');
  const texts = textsIn(uses).slice(0, MOST_ROOTS);
  const joined = texts.flatMap((part) => [part, text + part, part + text, text.replaceAll(part, '')]);
  return [
    ...values,
    ...others,
    ...[...new Set(compared)].slice(0, MOST_ROOTS),
    ...joined,
    text.toUpperCase(),
    text.toLowerCase(),
    null,
  ];
}
