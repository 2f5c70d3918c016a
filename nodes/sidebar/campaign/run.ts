import * as improving from '../../../app/jobs/improve';
import * as mutating from '../../../app/jobs/mutate';
import { CACHE_FOLDER } from '../../../app/options/declaration';
import { writeImprovement } from '../../../lib/search/improve/files';
import type { Improvement } from '../../../lib/search/improve/result';
import { tally } from '../../../lib/mutation/results';
import type { TabSession, Work } from '../tab/tab-session';
import { runScenarios } from '../scenarios/run';
import { Stamps } from '../tab/stamps';
import type { TabProject } from '../tab/tab-project';

/** Where a job keeps marks and results, which must be in the flows' folder. */
function storesOf(
  tab: TabProject,
  command: 'mutate' | 'improve',
): Pick<mutating.MutateOptions, 'marks' | 'cache' | 'cacheDir'> {
  const { cache = true, cacheDir = CACHE_FOLDER } = tab.options(command);
  return {
    marks: tab.marksFile,
    ...(cache && tab.isWritable ? { cache, cacheDir: tab.confine(cacheDir) } : { cache: false }),
  };
}

/** Runs the campaign that `shakedown mutate` would. */
export async function mutate(
  tab: TabProject,
  session: TabSession,
  work: Work,
  phase: 'campaign' | 'rescore' = 'campaign',
): Promise<void> {
  const stamps = new Stamps(tab);
  const testsStamp = stamps.ofTests();
  // If the original fails one, its row then shows why there is no score.
  const scenarios = tab
    .scenarios()
    .filter((each) => session.verdicts.get(each.name)?.stamp !== stamps.ofScenario(each));
  if (scenarios.length > 0) {
    await runScenarios(tab, session, work, { scenarios });
    session.changed();
  }
  work.report({ phase });
  const result = await mutating.mutate(tab.load('mutate'), tab.scenarios(), {
    ...tab.options('mutate'),
    ...storesOf(tab, 'mutate'),
    signal: work.signal,
    onProgress: (progress) => work.report({ phase, ...progress }),
  });
  const previousScore = session.campaign && tally(session.campaign.result.results).score;
  session.campaign = {
    result: { ...result, finishedAt: Date.now() },
    previousScore,
    flowStamp: stamps.flow,
    testsStamp,
  };
}

/** Writes scenarios that kill one survivor, or all. The new score comes from a campaign, as they may kill others too. */
export async function improve(
  tab: TabProject,
  session: TabSession,
  work: Work,
  mutant?: string,
): Promise<void> {
  const options = tab.options('improve');
  const search = (interrupt: AbortSignal): Promise<Improvement> =>
    improving.improve(tab.load('improve'), tab.scenarios(), {
      ...options,
      ...storesOf(tab, 'improve'),
      definitions: options.definitions?.map((file) => tab.confine(file)),
      signal: work.signal,
      interrupt,
      mutants: mutant === undefined ? undefined : [mutant],
      onProgress: work.report,
    });
  const [improvement, wasCancelled] = await work.interruptible(
    async (interrupt) => [await search(interrupt), interrupt.aborted] as const,
  );
  const { scenarios, bugs, holes } = improvement;
  const folder = scenarios.length + bugs.length > 0 ? tab.makeScenarioFolder() : tab.scenarioFolder;
  tab.confine(`${folder}/bugs`);
  const files = writeImprovement({ ...improvement, writeAs: options.writeAs ?? 'yaml' }, folder);
  const written = new Set(files.values());
  session.written = {
    mutant,
    count: scenarios.length,
    scenarios: tab.scenarios().flatMap(({ name, file }) => (written.has(file) ? name : [])),
    bugs: bugs.map(({ name, reason }) => ({ file: tab.relative(files.get(name) ?? name), reason })),
    holes: holes.length,
    tries: improvement.tries,
  };
  if (wasCancelled)
    session.ending = { cause: scenarios.length + bugs.length > 0 ? 'interrupted' : 'cancelled' };
  else if (scenarios.length > 0) await mutate(tab, session, work, 'rescore');
}
