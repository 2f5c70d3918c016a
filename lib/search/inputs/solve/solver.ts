// What a solver is given, and what it gives.
import type { RunSettings } from '../../../base/events/event';
import type { Json, JsonPath } from '../../../base/input/json';
import type { Random } from '../../../base/random/seeded';
import type { Clue } from '../../../kernel/subject/clues';
import type { Script, Step } from '../script';

export interface SolverContext {
  random: Random;
  /** Those of a script that has none of its own. */
  settings: RunSettings;
  /** Whether the real world could give the step with this value at this path of its `data`. */
  allows(step: Step, path: JsonPath, value: Json): boolean;
  /** Whether an element can come to see what the step gives. */
  mayReach(step: Step, element: string): boolean;
}

/** `clue` is from a run of `script`. The likeliest come first. */
export type Solver = (script: Script, clue: Clue, context: SolverContext) => Script[];
