import path from 'node:path';
import type { RunSettings, Scenario } from '../../lib/base/events/event';
import { withTestText } from '../../lib/base/events/scenario-files';
import { withScratchFolder } from '../../lib/base/input/scratch';
import type { RunResult } from '../../lib/kernel/judge';
import type { WorkerPool } from '../../lib/kernel/workers/pool';

/** Plays one scenario, and lends the file of its trace. */
export function runScenario<Result>(
  pool: WorkerPool,
  request: { scenario?: Scenario; settings: RunSettings },
  use: (result: RunResult, traceFile: string) => Result | Promise<Result>,
): Promise<Result> {
  return withScratchFolder(async (folder) => {
    const saveTrace = path.join(folder, 'trace');
    const scenario =
      request.scenario && (await pool.withApproval(withTestText(request.scenario), request.settings));
    return use(await pool.run({ ...request, scenario, saveTrace, savesAtOnce: true }), saveTrace);
  });
}
