import type { NodeAPI } from 'node-red';
import { isMoment } from '../../../lib/kernel/replay/model';
import { inOwnProcess } from '../tab/own-process';
import { Refusal, tabRoute } from '../tab/routes';

export function replayRoutes(RED: NodeAPI): void {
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
    return inOwnProcess(signal, async () => {
      const { runReplay } = await import('../../../app/jobs/replay.js');
      const project = tab.load(mutant === undefined ? 'test' : 'mutate');
      return runReplay({ ...project, scenario: tab.scenario(input.scenario), mutant, around, signal });
    });
  });
}
