import path from 'node:path';
import { openPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { errorKey } from '../../lib/kernel/judge';
import { folderWith } from './paths';

/**
 * Watches every mutant on each scenario, and then really runs those said to be unchanged.
 * `wrong` lists each of them that a run told from the original, and each watching run that differed.
 */
export async function checkWatchResults(subject, scenarios, { settings = {}, runAll = false } = {}) {
  const pool = openPool({ subject, concurrency: 1 });
  try {
    const mutants = (await pool.mutants()).mutants.filter(({ invalid }) => !invalid);
    const found = { wrong: [], rows: [], compared: [] };
    for (const scenario of scenarios) {
      const request = { scenario, settings: { ...DEFAULT_SETTINGS, ...settings } };
      const expectedTrace = path.join(folderWith(), 'trace');
      const plain = await pool.run({ ...request, saveTrace: expectedTrace });
      const judged = { ...request, expectedTrace, knownErrors: plain.errors.map(errorKey) };
      const watching = await pool.run({ ...judged, watch: mutants.map(({ id }) => id) });
      found.wrong.push(...watching.failures.map(({ reason }) => `watching: ${reason}`));
      found.compared.push(...watching.compared);
      for (const mutant of mutants) {
        const watchResult = watching.watchResults[mutant.id];
        const label = `${mutant.place}: ${mutant.description}`;
        const isFree = watchResult?.changed === 0;
        const request = {
          ...judged,
          variant: mutant,
          stopAtFailure: true,
          workLimit: plain.work * 10 + 1000,
        };
        const mustRun = runAll || (isFree && watchResult.reached > 0);
        const [failure] = mustRun ? (await pool.run(request)).failures : [];
        if (isFree && failure) found.wrong.push(`${label}: ${failure.reason}`);
        found.rows.push({ label, operator: mutant.operator, ...watchResult, killed: failure !== undefined });
      }
    }
    return found;
  } finally {
    await pool.close();
  }
}
