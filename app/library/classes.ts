// The library's functions for class models. `run`, `test`, `mutate` and `improve` take a .use file as they take any subject.
import type { OptionsOf } from '../options/commands';
import type { Derivation } from '../../lib/subjects/classes/derive';
import { rateFaults, type FaultRates } from '../../lib/subjects/classes/rates';
import { InputError } from '../../lib/base/input/input-error';
import type { CampaignResult } from '../../lib/mutation/results';
import { toJsonSource, toScenarios, type ScenarioInput } from './inputs';
import type { WrittenCases } from '../../lib/subjects/classes/derive/files';

export type { Derivation, DerivedCase } from '../../lib/subjects/classes/derive';
export type { FaultRates, Rates } from '../../lib/subjects/classes/rates';
export type { Fault } from '../../lib/kernel/subject/faults';

export type DeriveOptions = OptionsOf<'derive'>;

/** Takes a requirements file, or what it would hold. */
export async function derive(
  requirements: string | object,
  options: DeriveOptions = {},
): Promise<Derivation & Partial<WrittenCases>> {
  const { runDerivation } = await import('../jobs/derive.js');
  return runDerivation(toJsonSource('requirements', requirements), options);
}

/** Of a campaign on a class model, with the scenarios that it ran. */
export async function faultRates(
  { subject, sources, results }: CampaignResult,
  scenarios: string | ScenarioInput[],
): Promise<FaultRates> {
  const text = /\.use$/i.test(subject) ? sources[subject]?.text : undefined;
  if (text === undefined)
    throw new InputError('fault rates are for a campaign on a class model', { file: subject });
  const { diagnose } = await import('../../lib/subjects/classes/diagnosis.js');
  return rateFaults(results, diagnose({ name: subject, text }, results, toScenarios(scenarios)));
}
