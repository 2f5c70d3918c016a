// The library's functions for class models. `run`, `test`, `mutate` and `improve` take a .use file as they take any subject.
import type { DerivationOptions } from '../jobs/derive';
import type { Derivation } from '../../lib/subjects/classes/derive';
import type { WrittenCases } from '../../lib/subjects/classes/derive/files';
import { rateFaults, type FaultRates } from '../../lib/subjects/classes/rates';
import { readSource } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import type { CampaignResult } from '../../lib/mutation/results';
import { toScenarios, type ScenarioInput } from './inputs';

export type { Derivation, DerivedCase } from '../../lib/subjects/classes/derive';
export type { FaultRates, Rates } from '../../lib/subjects/classes/rates';
export type { Fault } from '../../lib/kernel/subject/faults';

export interface DeriveOptions extends Omit<DerivationOptions, 'model'> {
  /** A .use file, in place of the one that the requirements name. */
  model?: string;
}

/** Takes a requirements file, or what it would hold. */
export async function derive(
  requirements: string | object,
  options: DeriveOptions = {},
): Promise<Derivation & Partial<WrittenCases>> {
  const { runDerivation } = await import('../jobs/derive.js');
  const source =
    typeof requirements === 'string'
      ? readSource(requirements)
      : { name: 'requirements', text: JSON.stringify(requirements, null, 2) };
  return runDerivation(source, options);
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
