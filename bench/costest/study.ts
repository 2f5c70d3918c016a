// Derives a suite for one schema, and only then makes the schema's mutants and runs the suite on them.
import path from 'node:path';
import { runCampaign } from '../../app/subjects';
import { runDerivation } from '../../app/jobs/derive';
import { loadProject } from '../../app/project';
import type { DerivedCase } from '../../lib/subjects/classes/derive';
import { diagnose } from '../../lib/subjects/classes/diagnosis';
import { loadModel } from '../../lib/subjects/classes/model';
import { ownAttributes, ownOperations, type Model } from '../../lib/subjects/classes/model/elements';
import { rateFaults, type FaultRates } from '../../lib/subjects/classes/rates';
import { readSource } from '../../lib/base/input/files';
import { tally, type MutantResult } from '../../lib/mutation/results';
import { isFirstOrder, OF_BODIES } from '../../lib/subjects/classes/mutants/catalogue';
import type { SIZES } from './paper';

export interface Study {
  sizes: Record<keyof typeof SIZES, number>;
  cases: DerivedCase[];
  results: MutantResult[];
  rates: FaultRates;
  /** The first-order score of the cases that the requirements alone decide, as CoSTest's are. */
  requiredScore: number;
}

const FOLDER = path.join(__dirname, '..', '..', '..', 'bench', 'costest', 'schemas');

function sizesOf(model: Model): Study['sizes'] {
  const classes = [...model.classes.values()];
  const operations = classes.flatMap(ownOperations);
  return {
    Classes: classes.length,
    Attributes: classes.flatMap(ownAttributes).length,
    Operations: operations.length,
    Parameters: operations.flatMap(({ parameters }) => parameters).length,
    Associations: model.associations.size,
    Constraints: model.constraints.length,
    Generalizations: classes.flatMap(({ parents }) => parents).length,
  };
}

export async function study(file: string): Promise<Study> {
  const source = { ...readSource(path.join(FOLDER, `${file}.use`)), name: `${file}.use` };
  const { cases } = runDerivation(readSource(path.join(FOLDER, `${file}.yaml`)), { model: source });
  const scenariosOf = (chosen: DerivedCase[]): { name: string; text: string }[] =>
    chosen.map(({ name, script }) => ({ name: `${name}.soil`, text: script }));
  // With no budget this strategy settles every mutant, and skips only the runs in which a constraint's value cannot differ.
  const project = { ...loadProject(source, {}), strategy: 'informed' as const };
  const scenarios = scenariosOf(cases);
  const { results } = await runCampaign({ ...project, scenarios });
  const required = await runCampaign({
    ...project,
    scenarios: scenariosOf(cases.filter((each) => each.source === 'requirements')),
  });
  return {
    sizes: sizesOf(loadModel(source)),
    cases,
    results: results.filter(({ mutant }) => !(mutant.operator in OF_BODIES)),
    rates: rateFaults(results, diagnose(source, results, scenarios)),
    requiredScore:
      (tally(required.results.filter(({ mutant }) => isFirstOrder(mutant.operator))).score ?? 0) / 100,
  };
}
