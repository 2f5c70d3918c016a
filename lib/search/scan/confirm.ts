// From a suspicion to a finding: a fresh run must show it again, and then its script is made short.

import { shrink, withoutSpareSteps } from '../engine/shrink';
import type { Trial } from '../engine/trial-runner';

import type { Observed } from './observed';
import { Player } from './player';
import { idOf, type Case } from './suspects';

const MOST_CHECKS = 60;

/** The case as this run shows it, if it does so as well as before. */
async function shownIn(run: Observed | undefined, known: Case, player: Player): Promise<Case | undefined> {
  const { element, severity, output, isLasting } = known.suspicion;
  const suspicions = (run && (await known.judge?.(run, player.play))) ?? [];
  const suspicion = suspicions.find(
    (each) =>
      idOf(each) === idOf(known.suspicion) &&
      each.element === element &&
      each.severity === severity &&
      each.isLasting === isLasting &&
      each.output?.role === output?.role,
  );
  return suspicion && { ...known, suspicion, run };
}

/** Nothing, if a fresh run of its script does not show it. The case then has just the script that was run. */
export async function confirmed(found: Case): Promise<Case | undefined> {
  if (!found.run) return found;
  const { script, rough, trial } = found.run;
  const player = new Player(found.scope);
  // Most nodes take an answer with nothing in it for granted.
  const telling = script.scene?.filter(({ data }) => JSON.stringify(data) !== '{"reply":{}}');
  const scripts = [
    ...(telling?.length === script.scene?.length ? [] : [{ ...script, scene: telling }]),
    script,
  ];
  for (const each of [...scripts, found.scope.search.parts.complete(script)]) {
    const run = await player.playAsItIs(each, rough);
    const shown = run?.trial.isWhole === trial.isWhole && (await shownIn(run, found, player));
    if (shown) return { ...shown, confirmed: each };
  }
  return undefined;
}

export async function shortened(found: Case, hasTime: () => boolean): Promise<Case> {
  const { run, shrinks, scope } = found;
  if (!run || !shrinks) return found;
  const player = new Player(scope);
  let shortest = found;
  const holds = async (trial: Trial): Promise<boolean> => {
    const shown = await shownIn(player.observe(trial, run.rough), found, player);
    shortest = shown ?? shortest;
    return shown !== undefined;
  };
  const options = { evidence: true, holds, hasTime, mostChecks: MOST_CHECKS };
  await (shrinks === 'freely' ? shrink : withoutSpareSteps)(scope.search, run.trial, options);
  return shortest === found ? found : ((await confirmed(shortest)) ?? found);
}
