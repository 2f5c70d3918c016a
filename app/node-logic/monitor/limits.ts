export const DEFAULT_BUFFER = 100_000;
export const MAX_BUFFER = 1_000_000;
