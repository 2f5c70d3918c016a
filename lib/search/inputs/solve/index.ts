// Turns a clue into scripts that may meet its goal, by finding where the run's value came from.
import { isDeepStrictEqual } from 'node:util';
import type { Script } from '../script';
import { solveComparison } from './comparisons';
import { solveForm, solveMember } from './members';
import { Scene, type Proposal } from './scene';
import type { Solver } from './solver';

export type { Solver, SolverContext } from './solver';

const MOST_SCRIPTS = 6;
/** Once there is a likely script, one that weighs this much less is not worth a run. */
const FAR_BEHIND = 6;

function proposalsFor(scene: Scene): Proposal[] {
  const { need } = scene.clue;
  switch (need.kind) {
    case 'comparison':
      return solveComparison(scene, need);
    case 'member':
      return solveMember(scene, need);
    case 'form':
      return solveForm(scene, need);
    default:
      return [];
  }
}

export const solve: Solver = (script, clue, context) => {
  const proposals = proposalsFor(new Scene(script, clue, context)).sort(
    (one, other) => other.weight - one.weight,
  );
  const scripts: Script[] = [];
  let least = -Infinity;
  for (const { weight, make } of proposals) {
    if (scripts.length === MOST_SCRIPTS || weight < least) break;
    const made = make();
    if (!made || [script, ...scripts].some((known) => isDeepStrictEqual(known, made))) continue;
    if (scripts.push(made) === 1) least = weight - FAR_BEHIND;
  }
  return scripts;
};
