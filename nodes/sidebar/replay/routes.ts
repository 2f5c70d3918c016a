import type { NodeAPI } from 'node-red';
import { isMoment } from '../../../lib/kernel/replay/model';
import { Refusal, tabRoute } from '../tab/routes';

/** Each replay is a process, and Node-RED's machine may be small. */
const MOST_AT_ONCE = 2;

export function replayRoutes(RED: NodeAPI): void {
  const running = new Set<AbortSignal>();
  tabRoute(RED, 'post', 'replay', async (tab, { input, signal }) => {
    const { mutant, around } = input;
    if (mutant !== undefined && typeof mutant !== 'string')
      throw new Refusal(400, 'bad_input', '"mutant" must be the id of a mutant.');
    if (around !== undefined && !isMoment(around))
      throw new Refusal(
        400,
        'bad_input',
        '"around" must be a time and a count of events, such as [5000, 3].',
      );
    if ([...running].filter(({ aborted }) => !aborted).length >= MOST_AT_ONCE)
      throw new Refusal(429, 'busy', `${MOST_AT_ONCE} replays are running. Try again when one has ended.`);
    running.add(signal);
    try {
      const { runReplay } = await import('../../../app/jobs/replay.js');
      const project = tab.load(mutant === undefined ? 'test' : 'mutate');
      return await runReplay({ ...project, scenario: tab.scenario(input.scenario), mutant, around, signal });
    } finally {
      running.delete(signal);
    }
  });
}
