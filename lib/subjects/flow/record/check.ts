import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_SETTINGS, type Scenario } from '../../../base/events/event';
import { approvedTracePath, type ScenarioFile } from '../../../base/events/scenario-files';
import { toJsonLines } from '../../../base/input/json';
import { withScratchFolder } from '../../../base/input/scratch';
import { namesToRecord, recordApprovals } from '../../../kernel/approval/file';
import { errorLinesOf } from '../../../kernel/approval/trace';
import { describeError, type RunRequest, type RunResult } from '../../../kernel/judge';
import type { RunError } from '../../../kernel/subject';
import type { WorkerPool } from '../../../kernel/workers/pool';
import { saveNew } from './files';
import { type Script } from './script';

export interface Check {
  /** Why `test` would fail on the recording, if it would. */
  difference?: string;
  /** The logic nodes that the scenario had to play back instead of running. */
  pinned: string[];
  /** The uncaught errors that came live and in the replay, and are now approved. */
  errors?: RunError[];
  /** A second scenario, in which those of our own nodes that had to be played back run from their first state. */
  fresh?: ScenarioFile;
}

interface Replay {
  run: RunResult;
  difference?: string;
}

/** Replays a saved recording. If it differs, finds few nodes to pin that make it agree, and amends the scenario. */
export async function checkRecording(pool: WorkerPool, script: Script, saved: ScenarioFile): Promise<Check> {
  const replay = async (
    scenario: Scenario,
    trace: Pick<RunRequest, 'expectedTrace' | 'saveTrace'> = { expectedTrace: approvedTracePath(saved) },
  ): Promise<Replay> => {
    const run = await pool.run({ scenario, settings: DEFAULT_SETTINGS, ...trace });
    return { run, difference: objectionTo(run, script.liveErrors) };
  };
  const textWith = (pinned: string[]): string => toJsonLines(script.scenario(pinned));
  const replayWith = (pinned: string[]): Promise<Replay> =>
    replay({ name: saved.name, text: textWith(pinned) });

  let result = await replay(saved);
  const pinned =
    result.difference === undefined
      ? []
      : await fewestOf(
          [...script.spareNodes.keys()],
          async (ids) => (await replayWith(ids)).difference === undefined,
        );
  if (pinned.length > 0) {
    fs.writeFileSync(saved.file, textWith(pinned));
    result = await replay(saved);
  }
  const errors = result.run.errors.filter(({ element }) => script.liveErrors.has(element));
  if (errors.length > 0)
    fs.writeFileSync(approvedTracePath(saved), errorLinesOf(errors) + toJsonLines(script.trace));
  const names = namesToRecord(await pool.ask('names'));
  recordApprovals([[saved.file, { names, work: result.run.work }]]);

  const others = pinned.filter((id) => !script.ownNodes.has(id));
  if (others.length === pinned.length) return { difference: result.difference, pinned, errors };
  const fresh = await withScratchFolder(async (folder) => {
    const [text, saveTrace] = [textWith(others), path.join(folder, 'trace')];
    const { run, difference } = await replay({ name: saved.name, text }, { saveTrace });
    if (difference !== undefined) return undefined;
    const trace = errorLinesOf(run.errors) + fs.readFileSync(saveTrace, 'utf8');
    const file = saveNew(path.dirname(saved.file), `${saved.name}-fresh`, text, trace);
    recordApprovals([[file.file, { names, work: run.work }]]);
    return file;
  });
  return { difference: result.difference, pinned, errors, fresh };
}

/** Whatever `test` would fail on, if only the errors of nodes that had one live are approved. */
function objectionTo(run: RunResult, liveErrors: ReadonlySet<string>): string | undefined {
  return [
    ...(run.unchecked ?? []),
    ...run.errors.filter(({ element }) => !liveErrors.has(element)).map(describeError),
    ...run.failures.map(({ reason }) => reason),
    ...run.constraints.filter((broken) => broken !== null),
  ][0];
}

/** Few of the ids that are still enough. None, if all together are not. */
async function fewestOf(all: string[], areEnough: (ids: string[]) => Promise<boolean>): Promise<string[]> {
  if (all.length === 0 || !(await areEnough(all))) return [];
  let kept = all;
  const release = async (group: string[]): Promise<void> => {
    const fewer = kept.filter((id) => !group.includes(id));
    if (fewer.length > 0 && (await areEnough(fewer))) kept = fewer;
    else if (group.length > 1) {
      await release(group.slice(0, group.length >> 1));
      await release(group.slice(group.length >> 1));
    }
  };
  await release(all);
  return kept;
}
