import type { RunSettings, Scenario } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import type { WorkerPool } from '../workers/pool';

const MOST_NAMED = 5;

/** From here on a test is its text alone, which is what digests and queues take. Its file holds other tests too. */
export async function withApproval(
  pool: WorkerPool,
  given: Scenario,
  settings: RunSettings,
): Promise<Scenario> {
  const scenario = await pool.withApproval(given, settings);
  if (!scenario.test || !('text' in scenario)) return scenario;
  const { name, text, test, approval } = scenario;
  return { name, text, test, approval };
}

/** The scenarios with their approvals, but for those that are about a tab that does not run. `notes` says which. */
export async function selectScenarios(
  pool: WorkerPool,
  given: Scenario[],
  settings: RunSettings,
): Promise<{ scenarios: Scenario[]; notes: string[] }> {
  const all = await pool.map(given, (scenario) => withApproval(pool, scenario, settings));
  const names = all.flatMap(({ name, approval }) => (approval?.isElsewhere ? `"${name}"` : []));
  if (names.length === 0) return { scenarios: all, notes: [] };
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : '';
  return {
    scenarios: all.filter(({ approval }) => !approval?.isElsewhere),
    notes: [`skipped, as they need another tab: ${names.slice(0, MOST_NAMED).join(', ')}${more}`],
  };
}

/** A suite that has checked nothing must not pass. */
export function checkAnyLeft({
  scenarios,
  notes: [skipped],
}: {
  scenarios: Scenario[];
  notes: string[];
}): void {
  if (scenarios.length === 0 && skipped)
    throw new InputError(`no scenario is about this tab; all were ${skipped}`);
}
