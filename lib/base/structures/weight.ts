const SLOT = 16;
const OBJECT = 48;
const MAX_DEPTH = 32;
/** Bounds the time for a huge or circular value, whose weight is then too low. */
const MAX_PARTS = 100_000;

/** Roughly the bytes of memory that some data holds. An instance of a class, such as a socket, is not looked into. */
export function weightOf(value: unknown): number {
  let parts = 0;
  const weigh = (part: unknown, depth: number): number => {
    parts += 1;
    if (typeof part === 'string') return SLOT + part.length;
    if (typeof part !== 'object' || part === null) return SLOT;
    if (ArrayBuffer.isView(part)) return OBJECT + part.byteLength;
    if (depth >= MAX_DEPTH || !isData(part)) return OBJECT;
    let weight = OBJECT;
    for (const child of Array.isArray(part) ? part : Object.values(part))
      weight += parts < MAX_PARTS ? weigh(child, depth + 1) : SLOT;
    return weight;
  };
  return weigh(value, 0);
}

/** Also if a function node made it, in another realm. */
function isData(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
}
