import { Secrets } from '../../../base/secrets';
import { standsForNumber } from '../../../base/secrets/placeholder';
import type { TypedSecrets } from '../../../base/secrets/scenario';
import type { Condition } from '../../../kernel/subject/hints';

/**
 * Of the real flow's conditions, those that ask for a secret number, with its placeholder.
 * The masked flow cannot show them, as a placeholder does not read as a number.
 */
export function conditionsOnSecretNumbers(
  { found }: TypedSecrets,
  ofRealFlow: () => Condition[],
): Condition[] {
  if (!found.some(({ value }) => /^\d+$/.test(value))) return [];
  const secrets = new Secrets();
  for (const secret of found) secrets.learn(secret, secret.label);
  return ofRealFlow()
    .map(({ input, terms }) => ({
      input,
      terms: terms.map((term) => ({ ...term, value: secrets.conceal(term.value) })),
    }))
    .filter(({ terms }) =>
      terms.some(({ operator, value }) => operator === '=' && standsForNumber(String(value))),
    );
}
