export const DEFAULT_BUFFER = 100_000;
export const MAX_BUFFER = 1_000_000;

/** How many events may wait for a service, if the setting is valid. Empty is the default. */
export function bufferLimit(typed: number | string | undefined): number | undefined {
  const events = Number(String(typed ?? '').trim() || DEFAULT_BUFFER);
  return Number.isInteger(events) && events >= 1 && events <= MAX_BUFFER ? events : undefined;
}
