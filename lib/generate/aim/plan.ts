import { addTo } from '../../base/structures/groups';
import { pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Json } from '../../base/input/json';
import type { Comparison, Condition } from '../../kernel/subject/hints';
import { ITEM, shapesAt, type Aim, type Shape } from '../shape';
import { boundariesOf, candidatesFor } from './candidates';
import { describe, meets, order } from './compare';

export type Aimer = (random: Random) => Aim;

/** The ways to aim at one condition. */
export interface Goal {
  /** Meets it, as far as the definition allows. */
  meet: Aimer;
  /** Each puts one field on a boundary or next to it, while the other fields meet the condition. */
  boundaries: Aimer[];
}

export interface Plan {
  goals: Goal[];
  warnings: string[];
}

/** `prefix` is where the event stands in a scenario line's `data`. */
export function planGoals(root: Shape, conditions: Condition[], prefix: string[], random: Random): Plan {
  const paths = leafPaths(root);
  const goals: Goal[] = [];
  const warnings: string[] = [];
  const unknown = new Set<string>();
  const distinct = new Map(conditions.map(({ terms }) => [describe(terms), terms]));
  for (const terms of distinct.values()) {
    const byShape = new Map<Shape, Comparison[]>();
    for (const term of terms) {
      const shapes = shapesFor(root, paths, prefix, term.path);
      const shape = shapes.find((one) => shapes.length > 1 && canMeet(one, term, random)) ?? shapes[0];
      if (!shape) unknown.add(term.path.join('.'));
      // A test for null asks whether the field is there, and the unaimed events already vary that.
      else if (term.value !== null || shape.allows(null)) addTo(byShape, shape, term);
    }
    if (byShape.size > 0) goals.push(goalFor(byShape, random, warnings));
  }
  if (unknown.size > 0)
    warnings.push(`nothing is aimed at ${[...unknown].join(', ')}: the definition has no such field`);
  return { goals, warnings };
}

const canMeet = (shape: Shape, term: Comparison, random: Random): boolean =>
  candidatesFor(shape, [term], random).some((value) => meets(value, term));

function goalFor(byShape: Map<Shape, Comparison[]>, random: Random, warnings: string[]): Goal {
  const fields = [...byShape].map(([shape, terms]) => {
    const candidates = candidatesFor(shape, terms, random);
    const meetsAll = (value: Json): boolean => terms.every((term) => meets(value, term));
    const good = candidates.filter(meetsAll);
    if (good.length === 0) warnings.push(`found no value in the definition that meets ${describe(terms)}`);
    const edges = [...new Set(terms.flatMap((term) => boundariesOf(candidates, term)))];
    return { shape, edges, meet: good.length === 0 ? undefined : meeting(shape, good, meetsAll) };
  });
  const meet = (draws: Random): Map<Shape, Json> =>
    new Map(
      fields.flatMap((field): [Shape, Json][] => (field.meet ? [[field.shape, field.meet(draws)]] : [])),
    );
  const boundaries = fields.flatMap(({ shape, edges }) =>
    edges.map(
      (edge): Aimer =>
        (draws) =>
          meet(draws).set(shape, edge),
    ),
  );
  return { meet, boundaries };
}

/** Spreads numbers over the whole stretch that meets the comparisons. */
function meeting(shape: Shape, good: Json[], meetsAll: (value: Json) => boolean): (random: Random) => Json {
  const sorted = good.toSorted(order);
  return (random) => {
    const spread = shape.between?.(sorted[0] as Json, sorted.at(-1) as Json, random);
    return spread !== undefined && meetsAll(spread) ? spread : pick(random, good);
  };
}

function leafPaths({ fields }: Shape): string[][] {
  return fields?.flatMap(({ name, shape }) => leafPaths(shape).map((path) => [name, ...path])) ?? [[]];
}

/** A subject may know only the last names of a path, or see the event inside a wrapper of its own. */
function shapesFor(root: Shape, paths: string[][], prefix: string[], wanted: string[]): Shape[] {
  const inside = prefix.every((name, index) => wanted[index] === name) ? wanted.slice(prefix.length) : wanted;
  const exact = shapesAt(root, inside).filter((shape) => !shape.isRecord);
  if (exact.length > 0 || inside.length === 0) return exact;
  const endsAlike = (path: string[]): boolean =>
    path.length > 0 &&
    path.slice(-inside.length).every((name, index, tail) => name === inside.at(index - tail.length));
  const [path] = paths.filter(endsAlike).sort((a, b) => a.length - b.length);
  return path
    ? shapesAt(
        root,
        path.map((name) => (name === ITEM ? 0 : name)),
      )
    : [];
}
