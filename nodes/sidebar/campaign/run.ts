import { runCampaign } from '../../../app/subjects';
import { CACHE_FOLDER, cacheIn } from '../../../app/project/cache';
import { runImprovement } from '../../../app/jobs/improve';
import { readMarks } from '../../../app/jobs/mark';
import { writeImprovement } from '../../../lib/search/improve/files';
import type { CampaignOptions } from '../../../lib/mutation/campaign';
import { tally } from '../../../lib/mutation/results';
import type { Workbench, Work } from '../workbench';
import { runScenarios } from '../scenarios/run';
import { Stamps } from '../stamps';
import type { TabProject } from '../tab-project';

function optionsOf(tab: TabProject, command: 'mutate' | 'improve', signal: AbortSignal): CampaignOptions {
  const project = tab.load(command);
  const { cache = true, cacheDir = CACHE_FOLDER } = tab.options(command);
  return {
    ...project,
    scenarios: tab.scenarios(),
    marks: readMarks(tab.marksFile, project.subject),
    cache: cache && tab.isWritable ? cacheIn(tab.confine(cacheDir)) : undefined,
    signal,
  };
}

/** Runs the campaign that `shakedown mutate` would. */
export async function mutate(
  tab: TabProject,
  bench: Workbench,
  work: Work,
  phase: 'campaign' | 'rescore' = 'campaign',
): Promise<void> {
  const stamps = new Stamps(tab);
  const testsStamp = stamps.ofTests();
  // If the original fails one, its row then shows why there is no score.
  const scenarios = tab
    .scenarios()
    .filter((each) => bench.verdicts.get(each.file)?.stamp !== stamps.ofScenario(each));
  if (scenarios.length > 0) {
    await runScenarios(tab, bench, work, { scenarios });
    bench.changed();
  }
  work.report({ phase });
  const { strategy, budget, fullMatrix, oracle, narrow } = tab.options('mutate');
  const result = await runCampaign({
    ...optionsOf(tab, 'mutate', work.signal),
    ...{ strategy, budget, fullMatrix, oracle, narrow },
    onProgress: (progress) => work.report({ phase, ...progress }),
  });
  const previousScore = bench.campaign && tally(bench.campaign.result.results).score;
  bench.campaign = { result, previousScore, flowStamp: stamps.flow, testsStamp };
}

/** Writes scenarios that kill one survivor, or all. The new score comes from a campaign, as they may kill others too. */
export async function improve(tab: TabProject, bench: Workbench, work: Work, mutant?: string): Promise<void> {
  const { oracle, time, tries, input, definition } = tab.options('improve');
  const improvement = await runImprovement({
    ...optionsOf(tab, 'improve', work.signal),
    ...{ oracle, time, tries, inputs: input, definitions: definition?.map((file) => tab.confine(file)) },
    mutants: mutant === undefined ? undefined : [mutant],
    onProgress: work.report,
  });
  const { scenarios, bugs, holes } = improvement;
  const folder = scenarios.length + bugs.length > 0 ? tab.makeScenarioFolder() : tab.scenarioFolder;
  tab.confine(`${folder}/bugs`);
  const files = writeImprovement(improvement, folder);
  const written = new Set(files.values());
  bench.written = {
    mutant,
    scenarios: tab.scenarios().flatMap(({ name, file }) => (written.has(file) ? name : [])),
    bugs: bugs.map(({ name, reason }) => ({ file: tab.relative(files.get(name) ?? name), reason })),
    holes: holes.length,
    tries: improvement.tries,
  };
  if (scenarios.length > 0) await mutate(tab, bench, work, 'rescore');
}
