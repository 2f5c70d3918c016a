import type { RunSettings, Scenario } from '../../base/events/event';
import type { WorkerPool } from '../../kernel/workers/pool';
import { scriptOf, type Script } from './script';

/** A user's scenario as a search starts from it. What is written from it must not copy its secrets. */
export async function seedOf(pool: WorkerPool, given: Scenario, settings: RunSettings): Promise<Script> {
  const scenario = await pool.withApproval(given, settings);
  const script = scriptOf(scenario, settings);
  const { lines, env } = await pool.conceal(
    { scenario, settings },
    script.steps.map(({ data, control }) => data ?? control ?? null),
  );
  const steps = script.steps.map((step, at) => ({
    ...step,
    ...(step.data !== undefined && { data: lines[at] }),
    ...(step.control !== undefined && { control: lines[at] }),
  }));
  // The other variables come from the options again.
  const own = Object.entries(env).filter(([name]) => script.settings?.env?.[name] !== settings.env?.[name]);
  return {
    ...script,
    steps,
    settings: script.settings?.env ? { ...script.settings, env: Object.fromEntries(own) } : script.settings,
  };
}
