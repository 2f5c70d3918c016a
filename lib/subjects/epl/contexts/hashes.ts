// The bucket that a hash context puts an event in. It is Esper's, so that the same keys share a partition.
import { crc32 } from 'node:zlib';
import { CompileError } from '../errors';
import { compileExpression } from '../expressions';
import type { Frame, Scope, Typed } from '../expressions/scope';
import type { Expression, Name } from '../syntax/expression-tree';
import type { EplType, Value } from '../types';
import { javaHash } from '../values/java-hash';
import { direct } from '../expressions/inline';
import { KeyMap } from '../values/key-map';

const MOST_REMEMBERED = 20_000;
const LONGEST_REMEMBERED = 64;

const WIDTHS = new Map([
  ['int', 4],
  ['float', 4],
  ['long', 8],
  ['double', 8],
]);

export function compileBucket(
  { name, args }: { name: Name; args: Expression[] },
  granularity: number,
  scope: Scope,
): (frame: Frame) => number {
  const hash = HASHES.get(name.text.toLowerCase());
  if (!hash) throw new CompileError('the hash function must be consistent_hash_crc32 or hash_code', name);
  if (args.length === 0) throw new CompileError(`${name.text} needs a value to hash`, name);
  const parts = args.map((arg) => {
    const part = compileExpression(arg, scope);
    if (['array', 'event', 'null'].includes(part.type.kind))
      throw new CompileError('only a number, a string or a boolean can be hashed', arg);
    return part;
  });
  const bucketOf = (frame: Frame): number => Math.abs(hash(parts, frame) % granularity);
  const [only, other] = parts;
  return only && !other ? remembering(direct(only.evaluate), bucketOf) : bucketOf;
}

/** Looking a short text up costs less than hashing it again. */
function remembering(
  read: (frame: Frame) => Value,
  bucketOf: (frame: Frame) => number,
): (frame: Frame) => number {
  const known = new KeyMap<string, number>();
  return (frame) => {
    const value = read(frame);
    if (typeof value !== 'string' || value.length > LONGEST_REMEMBERED) return bucketOf(frame);
    let bucket = known.get(value);
    if (bucket !== undefined) return bucket;
    if (known.size >= MOST_REMEMBERED) known.clear();
    known.set(value, (bucket = bucketOf(frame)));
    return bucket;
  };
}

/** With no schema, the value shows its type. */
function kindOf({ kind }: EplType, value: Value): EplType['kind'] {
  if (kind !== 'untyped' && kind !== 'object') return kind;
  if (typeof value === 'bigint') return 'long';
  return typeof value === 'number' && value !== (value | 0) ? 'double' : 'int';
}

/** As Java's `DataOutputStream` writes it. */
function bytesOf(value: Value, kind: EplType['kind']): Buffer {
  if (typeof value === 'object') return Buffer.alloc(0);
  if (typeof value === 'boolean') return Buffer.of(Number(value));
  if (typeof value === 'string') {
    const text = Buffer.from(value);
    return Buffer.concat([Buffer.of(text.length >> 8, text.length), text]);
  }
  const bytes = Buffer.alloc(WIDTHS.get(kind) ?? 4);
  if (kind === 'long') bytes.writeBigInt64BE(BigInt(value));
  else if (kind === 'double') bytes.writeDoubleBE(Number(value));
  else if (kind === 'float') bytes.writeFloatBE(Number(value));
  else bytes.writeInt32BE(Number(value));
  return bytes;
}

function checksum(parts: Typed[], frame: Frame): number {
  return parts.reduce((sum, { type, evaluate }) => {
    const value = evaluate(frame);
    return crc32(
      parts.length === 1 && typeof value === 'string' ? value : bytesOf(value, kindOf(type, value)),
      sum,
    );
  }, 0);
}

function hashCode(parts: Typed[], frame: Frame): number {
  return parts.reduce((hash, { type, evaluate }) => {
    const value = evaluate(frame);
    if (value === null) return hash;
    const kind = kindOf(type, value);
    return (
      (Math.imul(31, hash) +
        (kind === 'float' ? bytesOf(value, kind).readInt32BE() : javaHash(value, kind))) |
      0
    );
  }, 0);
}

const HASHES = new Map([
  ['consistent_hash_crc32', checksum],
  ['hash_code', hashCode],
]);
