// Esper goes through some things in the order of a Java hash table, and that order shows in its results.
import type { EplType, Value } from '../types';

const bits = new DataView(new ArrayBuffer(8));

/** `hashCode()` of the value as an object of this type. */
export function javaHash(value: Value, kind: EplType['kind']): number {
  if (typeof value === 'boolean') return value ? 1231 : 1237;
  if (typeof value === 'string') {
    let hash = 0;
    for (let index = 0; index < value.length; index++)
      hash = (Math.imul(hash, 31) + value.charCodeAt(index)) | 0;
    return hash;
  }
  if (typeof value === 'object') return 0;
  if (kind === 'long') bits.setBigInt64(0, BigInt(value));
  else if (kind === 'double') bits.setFloat64(0, Number(value));
  else return Number(value) | 0;
  return bits.getInt32(0) ^ bits.getInt32(4);
}

/** Its place in a table that has not grown past its first 16 places. */
export function bucketOf(hash: number): number {
  return (hash ^ (hash >>> 16)) & 15;
}
