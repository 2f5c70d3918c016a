// Values that a run read from the bytes of a part: those of a buffer, of a text, or of hex or base64 in a text.
import { isJsonObject, type Json } from '../../../base/input/json';
import { asText, LIKENESS, LONGEST_LIST, type Relation, type Writer } from './relation';

export const bytesIn = (value: Json | undefined): Buffer | undefined =>
  isJsonObject(value) && typeof value.$buffer === 'string' ? Buffer.from(value.$buffer, 'base64') : undefined;
export const asBytes = (bytes: Buffer): Json => ({ $buffer: bytes.toString('base64') });

export interface ByteView {
  bytes: Buffer;
  /** The part that has these bytes. */
  holding(bytes: Buffer): Json;
}

export const HEX = /^([\da-f]{2})+$/i;
const SPELLINGS = [
  ['hex', HEX],
  ['base64', /^([\w+/]{4})+([\w+/]{2}[\w+/=]=)?$/],
  ['latin1', /^/],
] as const;

export function byteViews(held: Json): ByteView[] {
  const bytes = bytesIn(held);
  if (bytes) return [{ bytes, holding: asBytes }];
  if (typeof held !== 'string') return [];
  return SPELLINGS.filter(([, pattern]) => pattern.test(held)).map(([spelling]) => ({
    bytes: Buffer.from(held, spelling),
    holding: (other) => other.toString(spelling),
  }));
}

const FORMS = (
  [
    'UInt8',
    'Int8',
    'UInt16BE',
    'UInt16LE',
    'Int16BE',
    'Int16LE',
    'Int32BE',
    'Int32LE',
    'UInt32BE',
    'UInt32LE',
    'FloatBE',
    'FloatLE',
  ] as const
).map((name) => ({
  read: `read${name}` as const,
  write: `write${name}` as const,
  size: Number(/\d+/.exec(name)?.[0] ?? 32) / 8,
}));
type Form = (typeof FORMS)[number];

/** Devices send tenths and hundredths as whole numbers. */
const SCALES = [1, 10, 100, 1000];
const MOST_PLACES = 3;

function writerAt({ bytes, holding }: ByteView, { write }: Form, at: number, scale = 1): Writer {
  return (value) => {
    const copy = Buffer.from(bytes);
    try {
      copy[write](scale === 1 ? Number(value) : Math.round(Number(value) * scale), at);
    } catch {
      return undefined;
    }
    return holding(copy);
  };
}

/** `name` is the last by which the run got the number, and may be its index. */
export function byteRelations(held: Json, actual: number, name: string | undefined): Relation[] {
  return byteViews(held).flatMap((view): Relation[] => {
    const { bytes } = view;
    if (bytes[Number(name)] === actual)
      return [[LIKENESS.same, writerAt(view, FORMS[0] as Form, Number(name))]];
    const found: Relation[] = [];
    for (const scale of SCALES) {
      const sought = scale === 1 ? actual : Number((actual * scale).toPrecision(12));
      for (const form of FORMS) {
        // Any text has a letter with the code of some small number.
        const isChance = form.size === 1 && (typeof held === 'string' || scale > 1);
        const last = Math.min(bytes.length, LONGEST_LIST) - form.size;
        for (let at = 0; at <= last && found.length < MOST_PLACES; at += 1)
          if (bytes[form.read](at) === sought)
            found.push([isChance ? LIKENESS.counted : LIKENESS.piece, writerAt(view, form, at, scale)]);
      }
    }
    return found;
  });
}

/** The run has decoded the part's text. */
export function decodedRelations(held: Json, decoded: Buffer): Relation[] {
  const view = byteViews(held).find(({ bytes }) => bytes.equals(decoded));
  const write: Writer = (value) => view?.holding(bytesIn(value) ?? Buffer.from(asText(value)));
  return view ? [[LIKENESS.respelled, write]] : [];
}
