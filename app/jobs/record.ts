import type { NodeAPI } from 'node-red';
import { checkRecording } from '../../lib/subjects/flow/record/check';
import { Recorder, type RecordOptions, type SavedRecording } from '../../lib/subjects/flow/record/recorder';
import { reportOn, type RecordingReport } from '../../lib/subjects/flow/record/report';
import { messageOf } from '../../lib/base/input/input-error';
import type { PoolOptions } from '../../lib/kernel/workers/pool';
import { commandName } from '../command-name';
import { nodePack } from '../node-logic/pack';
import { describeFlow, withPool } from '../subjects';

/** Starts to record a tab of the live Node-RED. Throws if the tab, folder or name is wrong. */
export function startRecording(RED: NodeAPI, options: RecordOptions): Recorder {
  return new Recorder(RED, nodePack, options);
}

/** Replays a recording in a child process, by default on the flows as they were, and says what the user should know. */
export async function reviewRecording(
  saved: SavedRecording,
  project?: PoolOptions,
): Promise<RecordingReport> {
  const { RED, source, selector } = saved.tab;
  const { coreNodesDir } = RED.settings as { coreNodesDir?: string };
  try {
    const subject = project?.subject ?? describeFlow(source, { tab: selector, nodeRedNear: coreNodesDir });
    const check = await withPool({ ...project, subject, concurrency: 1 }, (pool) =>
      checkRecording(pool, saved.script, saved.scenario),
    );
    return reportOn(saved, check, commandName);
  } catch (error) {
    return reportOn(
      saved,
      { difference: `the replay did not run: ${messageOf(error)}`, pinned: [] },
      commandName,
    );
  }
}
