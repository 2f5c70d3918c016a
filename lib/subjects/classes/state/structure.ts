// The rules that associations bring: multiplicities, subsets, and wholes with their parts.
import { countBy } from '../../../base/structures/groups';
import { plural } from '../../../base/text/words';
import {
  allows,
  endName,
  isComputed,
  multiplicityText,
  opposite,
  type Association,
  type End,
} from '../model/elements';
import { spend } from '../ocl/budget';
import { frameOn } from '../ocl/frame';
import { bindEach } from '../ocl/library/iterations';
import { textKey, type Instance } from '../ocl/values';
import { failureOf } from './calls';
import { isPlain, navigate, roleTo } from './navigation';
import type { Finding, Rule } from './rules';
import type { SystemState } from './system-state';

export function structureRules(system: SystemState): Rule[] {
  const all = [...system.model.associations.values()];
  const wholes = all.filter((association) => association.whole && !isComputed(association));
  const limited = (end: End): boolean =>
    !end.node.multiplicity.ranges.some(([low, high]) => low === 0 && high === Infinity);
  return [
    ...all.flatMap(({ ends }) =>
      ends.filter(limited).map((end) => (ends.length > 2 ? manyWayRule : multiplicityRule)(end, system)),
    ),
    ...all.flatMap(({ ends }) =>
      ends.length > 2
        ? []
        : ends.flatMap((end) => end.subsets.map((wider) => subsetRule(end, wider, system))),
    ),
    ...wholes.map((association) => partRule(association, wholes, system)),
  ];
}

function miscount(end: End, count: number): Finding | undefined {
  if (allows(end, count)) return undefined;
  return {
    detail: `it is linked to ${plural(count, `${end.type.name} object`)}, and must be to ${multiplicityText(end)}`,
  };
}

/** What cannot be worked out, as in a derived end, is broken. */
function guarded(test: () => Finding | undefined): Finding | undefined {
  let finding: Finding | undefined;
  return failureOf(() => ((finding = test()), true)) ?? finding;
}

function multiplicityRule(to: End, system: SystemState): Rule {
  const from = opposite(to);
  const plain = isPlain(to.association);
  const counts = (object: Instance): number[] => {
    const links = system.linksAt(object, from);
    if (plain) return [links.size];
    if (from.qualifiers.length === 0) return [new Set(navigate(system, object, roleTo(to))).size];
    if (links.size === 0) return [0];
    return [
      ...countBy(links, ({ qualifiers }) => (qualifiers[from.index] ?? []).map(textKey).join()).values(),
    ];
  };
  return {
    constraint: endName(to),
    kind: 'multiplicity',
    on: from.type,
    test: (object) =>
      guarded(() =>
        counts(object)
          .map((count) => miscount(to, count))
          .find(Boolean),
      ),
  };
}

/** With three ends or more, the multiplicity holds for each choice of objects at the others. */
function manyWayRule(to: End, system: SystemState): Rule {
  const [first, ...rest] = to.association.ends.filter((end) => end !== to) as [End, ...End[]];
  const keyOf = (objects: Instance[]): string => objects.map(({ name }) => name).join(' and ');
  const test = (object: Instance): Finding | undefined => {
    const links = system.linksAt(object, first);
    spend(links.size);
    const counts = countBy(links, ({ objects }) =>
      keyOf(rest.map(({ index }) => objects[index] as Instance)),
    );
    if (!allows(to, 0)) {
      const frame = frameOn(system);
      const [slots, candidates] = [
        [...rest.keys()],
        [...new Set(rest.flatMap(({ type }) => system.instancesOf(type)))],
      ];
      bindEach(slots, candidates, frame, () => {
        const chosen = frame.slots as Instance[];
        spend(slots.length);
        const isLacking =
          rest.every(({ type }, at) => chosen[at]?.type.lineage.has(type)) && !counts.has(keyOf(chosen));
        if (isLacking) counts.set(keyOf(chosen), 0);
        return isLacking;
      });
    }
    const [others, count] = [...counts].find(([, each]) => !allows(to, each)) ?? [];
    return count === undefined ? undefined : { detail: `with ${others}, ${miscount(to, count)?.detail}` };
  };
  return { constraint: endName(to), kind: 'multiplicity', on: first.type, test };
}

function subsetRule(end: End, wider: End, system: SystemState): Rule {
  const test = (object: Instance): Finding | undefined => {
    const allowed = new Set(navigate(system, object, roleTo(wider)));
    const stray = navigate(system, object, roleTo(end)).find((other) => !allowed.has(other));
    return stray && { detail: `${stray.name} is in its ${end.role}, and not in its ${wider.role}` };
  };
  return {
    constraint: endName(end),
    kind: 'structure',
    on: opposite(end).type,
    test: (object) => guarded(() => test(object)),
  };
}

/** One refines the other, so a link in both is one link. */
function areRelated(one: Association, other: Association): boolean {
  const refines = (narrow: Association, wide: Association): boolean => {
    const above = new Set([narrow]);
    for (const { ends } of above)
      for (const end of ends.flatMap(({ subsets, redefines }) => [...subsets, ...redefines]))
        above.add(end.association);
    spend(above.size);
    return above.has(wide);
  };
  return refines(one, other) || refines(other, one);
}

/** No object is a part of itself, and none is a part of two composites. */
function partRule(association: Association, all: Association[], system: SystemState): Rule {
  const [whole, part] = association.ends as [End, End];
  const wholesOf = (object: Instance, among: Association[]): Instance[] =>
    among.flatMap(({ ends }) =>
      [...system.linksAt(object, ends[1] as End)].map(({ objects }) => objects[0] as Instance),
    );
  let rivals: Association[] | undefined;
  const isRival = (other: Association): boolean =>
    other !== association && other.whole === 'composition' && !areRelated(association, other);
  const test = (object: Instance): Finding | undefined => {
    const own = wholesOf(object, [association]);
    if (own.length === 0) return undefined;
    if (association.whole === 'composition') {
      // Two wholes in one association are left to its multiplicity, if that forbids them.
      const [one, other] = [
        ...(whole.most > 1 ? own : own.slice(0, 1)),
        ...wholesOf(object, (rivals ??= all.filter(isRival))),
      ];
      if (other) return { detail: `it is a part of both ${one?.name} and ${other.name}` };
    }
    const above = new Set(own);
    for (const ancestor of above) {
      spend(all.length);
      for (const next of wholesOf(ancestor, all)) above.add(next);
    }
    return above.has(object) ? { detail: 'it is a part of itself' } : undefined;
  };
  return { constraint: association.name, kind: 'structure', on: part.type, test };
}
