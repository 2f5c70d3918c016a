// Scripts with a restart in them.
import { SECOND, type Script } from '../inputs/script';
import type { Observed } from './observed';
import { isRestart, timesOf, withStepAt } from './steps';

export const ROUGH = 'Node-RED restarts';
export const RESTART = { control: { restart: true } };
/** The one cause of all that is lost for want of a persistent store. */
export const IN_MEMORY = 'settings in memory';
/** Long enough for the subject to set itself up. */
const STARTING = 30 * SECOND;

export const restartTime = (run: Observed): number => {
  const index = run.script.steps.findIndex(isRestart);
  return index === -1 ? Infinity : run.timeOfStep(index);
};

export function restartingAfter(script: Script, time: number): Script {
  const index = timesOf(script).findIndex((each) => each > time);
  const { steps, tail } = script;
  const next = steps[index];
  const longer = next
    ? { ...script, steps: steps.with(index, { ...next, gap: next.gap + STARTING }) }
    : { ...script, tail: 2 * tail + STARTING };
  return withStepAt(longer, time + SECOND, RESTART);
}
