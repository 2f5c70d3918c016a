export const BYTES = { slot: 8, text: 16, object: 32 };
/** Below this depth the data may be circular, so each object there counts once. */
const USUAL_DEPTH = 32;
/** Bounds the recursion. Our readers refuse deeper data. */
const DEEPEST = 200;
/** Bounds the time for a huge or circular value, whose weight is then too low. */
const MAX_PARTS = 100_000;

let parts = 0;
let deepObjects: Set<object> | undefined;

/**
 * Roughly the bytes of memory that some data holds. Counting stops once it is past `enough`. An instance of a class,
 * such as a socket, is not looked into.
 */
export function weightOf(value: unknown, enough = Infinity): number {
  parts = 0;
  const weight = weigh(value, enough, 0);
  deepObjects = undefined;
  return weight;
}

function weigh(value: unknown, enough: number, depth: number): number {
  parts += 1;
  if (typeof value === 'string') return BYTES.text + value.length;
  if (typeof value !== 'object' || value === null) return BYTES.slot;
  if (ArrayBuffer.isView(value)) return BYTES.object + value.byteLength;
  let total = BYTES.object;
  if (parts > MAX_PARTS || (depth >= USUAL_DEPTH && !isNewlyMet(value, depth))) return total;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && total <= enough; at++)
      total += BYTES.slot + weigh(value[at], enough - total, depth + 1);
  } else if (isRecord(value)) {
    for (const key in value) {
      total += BYTES.slot + key.length + weigh(value[key], enough - total, depth + 1);
      if (total > enough) break;
    }
  }
  return total;
}

function isNewlyMet(value: object, depth: number): boolean {
  const { size } = (deepObjects ??= new Set());
  return depth <= DEEPEST && deepObjects.add(value).size > size;
}

/** Also if a function node made it, in another realm. */
function isRecord(value: object): value is Record<string, unknown> {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}
