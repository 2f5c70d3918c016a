import fs from 'node:fs';
import { improve, timeFor } from '../../app/jobs/improve';
import { loadProject } from '../../app/project';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { type WrittenFiles, writeImprovement } from '../../lib/search/improve/files';
import type { Improvement } from '../../lib/search/improve/result';
import { isMarkedEquivalent } from '../../lib/mutation/results/marks';
import { writeReports } from '../../lib/report';
import { formatImprovement } from '../../lib/report/terminal/improvement';
import { reuseLines } from '../../lib/report/terminal/summary';
import { EXIT } from '../shared/exit-codes';
import { interruption, timeLeftOf } from '../shared/budget';
import { clearProgress, note, noteRun, notify, phaseReporter, warn } from '../shared/output';
import { subjectOf, suiteOf, type Invocation } from '../shared/invocation';

export async function execute({ args, options }: Invocation<'improve'>): Promise<void> {
  const { subject, scenarios: paths } = options.scenario
    ? suiteOf(args[0], options)
    : { subject: subjectOf(args[0], options), scenarios: [] };
  const project = loadProject(subject, options);
  const scenarios = findScenarios(paths);
  const out =
    options.out ??
    paths.find((name) => fs.statSync(name, { throwIfNoEntry: false })?.isDirectory()) ??
    'tests';
  const [time, interrupt] = [timeFor(options), interruption()];
  const improvement = await improve(project, scenarios, {
    ...options,
    out,
    time: time && timeLeftOf(time),
    interrupt,
    onProgress: phaseReporter(),
  })
    .finally(clearProgress)
    .catch((error: unknown) => {
      if (!interrupt.aborted) throw error;
    });
  if (!improvement) return notify('Interrupted before the search began.');
  const files = writeImprovement(improvement, out);
  const reports = writeReports(improvement.before, options.report);
  noteRun(improvement.before);
  note(reuseLines(improvement.before));
  warn([...project.warnings, ...improvement.before.warnings]);
  console.log(
    options.json
      ? JSON.stringify({ ...summaryOf(improvement, files), reports })
      : `${formatImprovement(improvement, files)}\nReport: ${reports.html}`,
  );
  if (improvement.bugs.some(({ by }) => by !== 'error')) process.exitCode = EXIT.failed;
}

function summaryOf(improvement: Improvement, files: WrittenFiles): object {
  const { before, bugs, scenarios, holes, left, tries, reaching, coverage, unreached, score } = improvement;
  const brief = ({ id, place, description, equivalent }: Improvement['left'][number]): object => ({
    id,
    place,
    description,
    equivalent,
  });
  return {
    bugs: bugs.map(({ name, by, reason }) => ({ file: files.get(name), by, reason })),
    scenarios: scenarios.map(({ name, kills }) => ({ file: files.get(name), kills })),
    approved: improvement.approved,
    holes: holes.map(({ mutant, scenario }) => ({ ...brief(mutant), file: files.get(scenario) })),
    equivalent: before.results
      .filter(({ status, mark }) => status === 'Ignored' && !mark)
      .map(({ mutant }) => brief(mutant)),
    marked: before.results
      .filter(isMarkedEquivalent)
      .map(({ mutant, mark }) => ({ ...brief(mutant), ...mark })),
    left: left.map(brief),
    coverage,
    unreached,
    tries,
    reaching,
    runtime: before.runtime,
    score,
  };
}
