import { createHash } from 'node:crypto';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

/** Like `Math.random`. */
export type Random = () => number;

/** Each label has a stream of its own, so that extra draws in one place shift nothing elsewhere. */
export function seededRandom(seed: number, label = ''): Random {
  let generator: RandomGenerator | undefined;
  return () => uniformFloat64((generator ??= createGenerator(seed, label)));
}

function createGenerator(seed: number, label: string): RandomGenerator {
  const digest = createHash('sha256').update(`${seed}:${label}`).digest();
  return xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => digest.readInt32LE(offset)));
}
