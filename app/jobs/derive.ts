import path from 'node:path';
import { deriveCases, type Derivation } from '../../lib/subjects/classes/derive';
import { writeCases, type WrittenCases } from '../../lib/subjects/classes/derive/files';
import { readRequirements } from '../../lib/subjects/classes/derive/requirements';
import { withImports } from '../../lib/subjects/classes/imports';
import { loadModel } from '../../lib/subjects/classes/model';
import { readSource, type Source } from '../../lib/base/input/files';
import type { OptionsOf } from '../options/commands';

export interface DerivationOptions extends Omit<OptionsOf<'derive'>, 'model'> {
  /** In place of the one that the requirements name. */
  model?: string | Source;
}

export function runDerivation(
  source: Source,
  { model, out, partial, requirementsOnly }: DerivationOptions,
): Derivation & Partial<WrittenCases> & { model?: string } {
  const requirements = readRequirements(source);
  const named = requirements.model;
  const chosen =
    model ??
    (named === undefined || path.isAbsolute(named) ? named : path.join(path.dirname(source.name), named));
  const modelSource = typeof chosen === 'string' ? readSource(chosen) : chosen;
  const derivation = deriveCases(requirements, {
    partial,
    requirementsOnly,
    model: modelSource && loadModel(withImports(modelSource)),
  });
  return {
    ...derivation,
    model: modelSource?.name,
    ...(out !== undefined && writeCases(derivation.cases, source.name, out)),
  };
}
