import type { Json } from '../../base/input/json';
import { exactNumber, longDigits } from '../../base/input/long-integer';
import { numberIn } from '../values/numbers';

/** A Prolog term as data. A string is an atom, whatever its characters. */
export type Term = string | number | Term[] | Compound | { variable: string };

export interface Compound {
  functor: string;
  args: Term[];
}

export function compound(functor: string, ...args: Term[]): Compound {
  return { functor, args };
}

export function termOf(value: Json): Term {
  if (typeof value === 'number') return value;
  if (typeof value === 'string') {
    const number = numberIn(value);
    return number === undefined ? compound('string', value) : compound('string', value, number);
  }
  if (typeof value !== 'object' || value === null) return String(value);
  const digits = longDigits(value);
  if (digits)
    return compound('long', digits, Number(digits), Number(BigInt(digits) - BigInt(Number(digits))));
  if (Array.isArray(value)) return value.map(termOf);
  return compound(
    'json',
    Object.entries(value).map(([key, part]) => compound('=', key, termOf(part))),
  );
}

/** Undoes `termOf`. */
export function jsonOf(term: Term): Json {
  if (typeof term === 'number') return term;
  if (typeof term === 'string') return term === 'null' ? null : term === 'true';
  if (Array.isArray(term)) return term.map(jsonOf);
  const [content] = (term as Compound).args;
  // The atom [] is the empty list.
  const text = (atom: Term | undefined): string => (typeof atom === 'string' ? atom : '[]');
  if ((term as Compound).functor === 'string') return text(content);
  if ((term as Compound).functor === 'long') return exactNumber(text(content));
  return Object.fromEntries(
    (content as Compound[]).map(({ args }) => [text(args[0]), jsonOf(args[1] as Term)]),
  );
}
