import { createHash, hash as hashAtOnce } from 'node:crypto';

export function digest(text: string): string {
  // Twice as fast for a short text, but Node.js has it only since 20.12.
  return ((hashAtOnce as typeof hashAtOnce | undefined)?.('sha256', text) ?? longDigest([text])).slice(0, 10);
}

/** Of the texts end to end, and long enough to stand for them. */
export function longDigest(texts: Iterable<string>): string {
  const hash = createHash('sha256');
  for (const text of texts) hash.update(text);
  return hash.digest('hex');
}

/** Hands out `variant(seed, 0)`, or the first later variant that is still free. */
export function disambiguator(variant: (seed: string, count: number) => string): (seed: string) => string {
  const counts = new Map<string, number>();
  const taken = new Set<string>();
  return (seed) => {
    for (let count = counts.get(seed) ?? 0; ; count += 1) {
      const candidate = variant(seed, count);
      if (taken.has(candidate)) continue;
      counts.set(seed, count + 1);
      taken.add(candidate);
      return candidate;
    }
  };
}
