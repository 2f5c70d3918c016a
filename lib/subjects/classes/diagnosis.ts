// A kill says only that some trace differs. This runs the killed mutants on, until a test names their fault.
import { DEFAULT_SETTINGS, type RunSettings, type Scenario } from '../../base/events/event';
import { scenarioLabel, scenarioSettings } from '../../base/events/scenario';
import { isScriptFile } from '../../base/events/scenario-files';
import type { Source } from '../../base/input/files';
import type { MutantResult } from '../../mutation/results';
import { spliced } from '../../base/text/splice';
import type { RunObserver } from '../../kernel/subject';
import type { FaultType } from './faults';
import { loadModel } from './model';
import { OPERATORS, type OperatorCode } from './mutants/catalogue';
import { ScenarioRun } from './run/scenario-run';

const IGNORED = (): void => undefined;
const DEAF: RunObserver = {
  stopped: false,
  output: IGNORED,
  observe: IGNORED,
  advance: IGNORED,
  error: IGNORED,
  progress: IGNORED,
};
/** In thousands of steps. A mutant that needs more reports no fault. */
const WORK_LIMIT = 30_000;

/** The ids of the mutants on which a script fails with the type of fault that their operator injects. */
export function diagnose(
  source: Source,
  results: MutantResult[],
  scenarios: Scenario[],
  settings: RunSettings = DEFAULT_SETTINGS,
): string[] {
  // Events expect nothing, so they name no fault.
  const scripts = scenarios.filter((scenario) => isScriptFile(scenarioLabel(scenario)));
  const isNamed = ({ mutant, status, detections, coveredBy }: MutantResult): boolean => {
    if (status !== 'Killed') return false;
    const model = loadModel({ ...source, text: spliced(source.text, mutant) });
    const injected: FaultType[] = OPERATORS[mutant.operator as OperatorCode];
    const reaching = new Set(coveredBy);
    const isKiller = ({ name }: Scenario): number =>
      Number(detections.some(({ scenario }) => scenario === name));
    return scripts
      .filter(({ name }) => reaching.has(name))
      .sort((one, other) => isKiller(other) - isKiller(one))
      .some((scenario) => {
        const job = {
          scenario,
          mutant,
          settings: scenarioSettings(scenario, settings),
          workLimit: WORK_LIMIT,
        };
        const { faults = [] } = new ScenarioRun(model, job, DEAF).play();
        return faults.some(({ type, inFixture }) => !inFixture && injected.includes(type as FaultType));
      });
  };
  return results.filter(isNamed).map(({ mutant }) => mutant.id);
}
