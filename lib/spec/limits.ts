/** The limits that docs/reference/limits.md states. */
export const LIMITS = {
  characters: 250_000,
  nesting: 200,
  variableNames: 256,
  operatorsInDataExpression: 500,
  valuesInList: 100_000,
  alternativesPerMatch: 100_000,
  unfoldingsPerEvent: 1_000_000,
  stateSize: 2_000_000,
} as const;
