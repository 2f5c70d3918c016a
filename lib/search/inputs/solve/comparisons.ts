// Gives a script the value that a comparison wanted.
import { fieldOf, type Json } from '../../../base/input/json';
import { ANY_NAME, type Need } from '../../../kernel/subject/clues';
import { MIRRORED } from '../../../kernel/subject/hints';
import { byNames } from './members';
import { LIKENESS, originsOf, type Origin } from './origins';
import type { Proposal, Scene } from './scene';
import { targetsFor } from './targets';
import { PAUSE, repeating, solveClock, solveCount } from './time';

const MOST_ORIGINS = 8;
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

export function solveComparison(scene: Scene, need: Extract<Need, { kind: 'comparison' }>): Proposal[] {
  const { operator, actual, wanted, path = [] } = need;
  const targets = targetsFor(operator, actual, wanted, scene);
  const values = targets.filter((target) => target !== undefined);
  const [first = null] = values;
  const { last } = scene;
  const proposals = [
    ...writing(scene, originsOf(scene, actual, path), targets),
    ...solveClock(scene, actual, values, path),
    ...solveCount(scene, actual, values),
    ...(scene.clue.keys && actual === undefined ? [] : guessing(scene, first)),
  ];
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
