import fs from 'node:fs';
import { DEFAULT_SETTINGS, type Scenario } from '../../../base/events/event';
import { approvedTracePath, type ScenarioFile } from '../../../base/events/scenario-files';
import { toJsonLines } from '../../../base/input/json';
import type { WorkerPool } from '../../../kernel/workers/pool';
import { type Script } from './script';

export interface Check {
  /** The first difference between the replay and what was seen live, if there is one. */
  difference?: string;
  /** The logic nodes that the scenario had to play back instead of running. */
  pinned: string[];
}

/** Replays a saved recording. If it differs, finds few nodes to pin that make it agree, and amends the scenario. */
export async function checkRecording(pool: WorkerPool, script: Script, saved: ScenarioFile): Promise<Check> {
  const differenceOf = async (scenario: Scenario): Promise<string | undefined> => {
    const run = await pool.run({
      scenario,
      settings: DEFAULT_SETTINGS,
      expectedTrace: approvedTracePath(saved),
    });
    return run.failures[0]?.reason ?? run.constraints.find((broken) => broken !== null);
  };
  const agreesWith = async (pinned: string[]): Promise<boolean> =>
    (await differenceOf({ name: saved.name, text: toJsonLines(script.scenario(pinned)) })) === undefined;

  const difference = await differenceOf(saved);
  let pinned = [...script.spareNodes.keys()];
  if (difference === undefined || pinned.length === 0 || !(await agreesWith(pinned)))
    return { difference, pinned: [] };
  const release = async (group: string[]): Promise<void> => {
    const fewer = pinned.filter((id) => !group.includes(id));
    if (fewer.length > 0 && (await agreesWith(fewer))) pinned = fewer;
    else if (group.length > 1) {
      await release(group.slice(0, group.length >> 1));
      await release(group.slice(group.length >> 1));
    }
  };
  await release(pinned);
  fs.writeFileSync(saved.file, toJsonLines(script.scenario(pinned)));
  return { pinned };
}
