// Gives a script the value that a comparison wanted.
import { fieldOf, type Json } from '../../../base/input/json';
import { ANY_NAME, type Need } from '../../../kernel/subject/clues';
import { MIRRORED } from '../../../kernel/subject/hints';
import type { Script } from '../script';
import { renewed } from './collections';
import { byNames } from './members';
import { originsOf, type Origin } from './origins';
import { asText, LIKENESS } from './relation';
import { sharedEnding, type Proposal, type Scene } from './scene';
import { targetsFor } from './targets';
import { lengthened, withPair } from './texts';
import { PAUSE, repeating, solveAge, solveClock, solveCount } from './time';

const MOST_ORIGINS = 8;
const MOST_TEXTS = 2;
const FEW_ITEMS = 4;
/** How much less likely each further value for the same part is. */
const NEXT_TARGET = 1.2;

const isNoNumber = (value: Json | undefined): boolean => fieldOf(value, '$number') !== undefined;

function writing(scene: Scene, origins: Origin[], targets: (Json | undefined)[]): Proposal[] {
  return origins.slice(0, MOST_ORIGINS).flatMap(({ part, weight, write }) =>
    targets.flatMap((target, rank): Proposal[] => {
      const value = target === undefined ? undefined : write(target);
      if (value === undefined && target !== undefined) return [];
      const { need } = scene.clue;
      const isSought =
        need.kind === 'comparison' && need.operator === '=' && need.path?.includes(ANY_NAME, 1);
      return [
        ...(isSought && typeof value === 'string'
          ? [{ weight: weight + 0.1, make: () => scene.withAnother(part, value) }]
          : []),
        { weight: weight - rank * NEXT_TARGET, make: () => scene.with(part, value) },
        ...(rank === 0 ? [{ weight: weight - 3, make: () => scene.withBefore(part, value, PAUSE) }] : []),
      ];
    }),
  );
}

/** With no trace of the value, any plain field of a late step may be what the flow made it of, or stored. */
function guessing(scene: Scene, target: Json): Proposal[] {
  return scene.parts
    .filter(({ value, path }) => typeof value !== 'object' && path.at(-1) !== 'topic')
    .slice(0, MOST_ORIGINS)
    .map((part) => ({
      weight: scene.recency(part.index) / 2 + (typeof part.value === typeof target ? 0.2 : 0),
      make: () => scene.with(part, target),
    }));
}

/** A sum, a mean or a spread may be of a list's items. */
function growing(scene: Scene): Proposal[] {
  const part = scene.parts.find(({ value }) => Array.isArray(value) && value.length < FEW_ITEMS);
  const items = (part?.value ?? []) as Json[];
  const make = (): Script | undefined => part && scene.with(part, [...items, renewed(items.at(-1), scene)]);
  return part ? [{ weight: LIKENESS.computed + scene.recency(part.index) + 0.2, make }] : [];
}

/** The run got nothing, as it would by looking in a text for more than that has. */
function extending(scene: Scene, path: string[], target: Json): Proposal[] {
  const name = path.at(-1) ?? ANY_NAME;
  return scene.parts
    .filter((part) => typeof part.value === 'string' && part.path.at(-1) !== 'topic')
    .slice(0, MOST_TEXTS)
    .flatMap((part) => {
      const weight = scene.recency(part.index) + (sharedEnding(part.path, path) > 0 ? 3 : 0.5);
      const paired =
        /^[a-z]/i.test(name) && path[0] === ANY_NAME ? withPair(part.value, name, target) : undefined;
      return [
        ...(paired ? [{ weight: weight + 3, make: () => scene.with(part, paired) }] : []),
        ...lengthened(part.value).map((text) => ({ weight, make: () => scene.with(part, text) })),
      ];
    });
}

export function solveComparison(scene: Scene, need: Extract<Need, { kind: 'comparison' }>): Proposal[] {
  const { operator, actual, wanted, path = [] } = need;
  const targets = targetsFor(operator, actual, wanted, scene);
  // What the text has already may be what an earlier condition asked for.
  if (need.isSample && typeof actual === 'string') targets.push(actual + asText(wanted));
  const values = targets.filter((target) => target !== undefined);
  const [first = null] = values;
  const { last } = scene;
  const proposals = [
    ...writing(scene, originsOf(scene, actual, path), targets),
    ...solveClock(scene, actual, values, path),
    ...solveAge(scene, actual, values),
    ...solveCount(scene, actual, values),
    ...(typeof actual === 'number' ? growing(scene) : []),
    ...(scene.clue.keys && actual === undefined ? [] : guessing(scene, first)),
  ];
  if (!scene.clue.keys && (actual === undefined || actual === '' || isNoNumber(actual)))
    proposals.push(...extending(scene, path, first));
  if (actual === undefined && first !== null && path.at(-1) !== 'length')
    proposals.push(...byNames(scene, path, () => first));
  // A flow that remembers has nothing to compare its first event with.
  if (last !== undefined && (path[0] === ANY_NAME || wanted === null || [actual, wanted].some(isNoNumber)))
    proposals.push({ weight: 2, make: () => repeating(scene, last, 1, PAUSE) });
  // The other side may come from the script too.
  if (actual !== undefined && /^[=!<>]/.test(operator)) {
    const others = originsOf(scene, wanted)
      .filter(({ weight }) => weight >= LIKENESS.respelled)
      .map((origin) => ({ ...origin, weight: origin.weight - 2.5 }));
    const mirrored = targetsFor(MIRRORED[operator] ?? operator, wanted, actual, scene).slice(0, 1);
    const clock = solveClock(
      scene,
      wanted,
      mirrored.filter((target) => target !== undefined),
    );
    proposals.push(...writing(scene, others, mirrored), ...clock.filter(({ weight }) => weight > 7));
  }
  return proposals;
}
