import { mutate } from '../../app/jobs/mutate';
import { loadProject } from '../../app/project';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { interruption, timeLeftOf } from '../shared/budget';
import { suiteOf, type Invocation } from '../shared/invocation';
import { clearProgress, notify, phaseReporter, progressReporter } from '../shared/output';
import { concludeCampaign } from './campaign-report';

export async function execute({ args, options }: Invocation<'mutate'>): Promise<void> {
  const { subject, scenarios } = suiteOf(args[0], options);
  const project = loadProject(subject, options);
  const interrupt = interruption();
  const result = await mutate(project, findScenarios(scenarios), {
    ...options,
    time: options.time && timeLeftOf(options.time),
    interrupt,
    onNotice: notify,
    onProgress: progressReporter('Mutants'),
    onSearchProgress: phaseReporter(),
  })
    .finally(clearProgress)
    .catch((error: unknown) => {
      if (!interrupt.aborted) throw error;
    });
  if (!result) return notify('Interrupted before any mutant ran.');
  if (result.search.stopped) notify(interrupt.aborted ? 'Interrupted.' : 'The time is up.');
  if (result.shard) result.shard.minScore = options.minScore;
  // A part's score says nothing of the whole, so the merge judges it.
  const minScore = result.shard ? undefined : options.minScore;
  await concludeCampaign(result, { ...options, minScore }, project.warnings);
}
