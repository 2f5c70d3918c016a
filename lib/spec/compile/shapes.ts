import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type Json } from '../../base/input/json';
import { typeKey, type Declaration, type Parent, type Pattern } from '../syntax/tree';

/** A key of an object, a position in a list, or a level of a topic. */
export type Path = (string | number | { level: number })[];

/** What an event must hold to match one alternative of a type. It may hold all this and still not match. */
export interface Shape {
  constants: { path: Path; value: Json }[];
  /** Where the value of a parameter must stand. */
  keys: { path: Path; parameter: number }[];
}

export const ANY_SHAPE: Shape = { constants: [], keys: [] };
const MAX_SHAPES = 256;
const MAX_KEYS = 8;

/** `known` must hold the shapes of the type's parents. */
export function shapesOf(declarations: Declaration[], known: Map<string, Shape[]>): Shape[] {
  const shapes = declarations.flatMap(({ alternatives, negated, parameters }) =>
    negated ? [ANY_SHAPE] : alternatives.flatMap((part) => shapesOfPart(part, parameters, known)),
  );
  return shapes.length > MAX_SHAPES ? [ANY_SHAPE] : shapes;
}

function shapesOfPart(part: Pattern | Parent, parameters: string[], known: Map<string, Shape[]>): Shape[] {
  const gather = (pattern: Pattern, path: Path, into: Shape): Shape => {
    if (pattern.kind === 'literal') into.constants.push({ path, value: pattern.value });
    const parameter = pattern.kind === 'variable' ? parameters.indexOf(pattern.name) : -1;
    if (parameter >= 0 && into.keys.length < MAX_KEYS) into.keys.push({ path, parameter });
    if (!('parts' in pattern) || pattern.kind === 'choice') return into;
    for (const [index, inner] of pattern.parts.entries()) {
      const position = pattern.kind === 'topic' ? { level: index } : index;
      gather(inner, [...path, pattern.kind === 'object' ? (pattern.keys[index] as string) : position], into);
    }
    return into;
  };
  if (part.kind === 'choice') return part.parts.flatMap((inner) => shapesOfPart(inner, parameters, known));
  if (part.kind !== 'parent') return [gather(part, [], { constants: [], keys: [] })];
  return (known.get(typeKey(part.name, part.parts.length)) ?? []).map(({ constants, keys }) =>
    keys.reduce<Shape>(
      (shape, { path, parameter }) => gather(part.parts[parameter] as Pattern, path, shape),
      {
        constants: [...constants],
        keys: [],
      },
    ),
  );
}

/** One shape for alternatives that have their keys in the same places. With the keys known, it is as telling as they. */
export function commonShape(shapes: Shape[]): Shape | undefined {
  const [first, ...others] = shapes;
  if (!first?.keys.length || others.length === 0) return undefined;
  if (!others.every(({ keys }) => isDeepStrictEqual(keys, first.keys))) return undefined;
  const isShared = (constant: Shape['constants'][number]): boolean =>
    others.every(({ constants }) => constants.some((other) => isDeepStrictEqual(other, constant)));
  return { constants: first.constants.filter(isShared), keys: first.keys };
}

export function valueAt(event: Json, path: Path): Json | undefined {
  let value: Json | undefined = event;
  for (const step of path) {
    if (typeof step === 'string') value = isJsonObject(value) ? value[step] : undefined;
    else if (typeof step === 'number') value = Array.isArray(value) ? value[step] : undefined;
    else value = typeof value === 'string' ? value.split('/', step.level + 1)[step.level] : undefined;
  }
  return value;
}
