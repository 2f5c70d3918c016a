import { datePattern } from '../../base/text/date-pattern';
import { fromUnits, toUnits } from '../shapes/decimal';
import { MAX_DISTINCT, type Numbers, type Texts } from './observations';

/** A type as a definition states it. */
export interface Typed {
  attributes: Record<string, string | number | boolean>;
  children?: Tag[];
}

export interface Tag extends Typed {
  name: string;
}

/** Fewer equal steps than these may be chance. */
const MIN_SEQUENCE = 5;
const DATE_FORMATS = [
  ...["'T'HH:mm:ss.SSSX", "'T'HH:mm:ssX", "'T'HH:mm:ss", ' HH:mm:ss', ' HH:mm', ''].map(
    (time) => `yyyy-MM-dd${time}`,
  ),
  'HH:mm:ss',
];

const text = (value: string): Typed => ({ attributes: { type: 'String', value } });

export function complex(parts: Typed[], chooseone: boolean): Typed {
  if (parts.length === 1) return parts[0] as Typed;
  const children = parts.map((part) => ({ name: 'attribute', ...part }));
  return { attributes: { type: 'ComplexType', ...(chooseone && { chooseone }) }, children };
}

export function numberType({ count, places, first, step, ...range }: Numbers): Typed {
  const type =
    places > 0
      ? 'Float'
      : [range.min, range.max].some((end) => Math.abs(Number(end)) >= 2 ** 31)
        ? 'Long'
        : 'Integer';
  const [min = '', max = ''] = [range.min, range.max].map((end) =>
    fromUnits(toUnits(end, places, 'nearest'), places),
  );
  if (min === max) return { attributes: { type, value: min } };
  if (places > 0) return { attributes: { type, min, max, precision: places } };
  return {
    attributes:
      step && count >= MIN_SEQUENCE ? { type, begin: first, step: String(step) } : { type, min, max },
  };
}

/** Dates, a choice among a few words, or texts of the same build as those seen. */
export function textType(texts: Texts): Typed {
  const { count, distinct, earliest, latest, lengths, columns } = texts;
  const format = DATE_FORMATS.find((one) => {
    const pattern = datePattern(one, (reason) => {
      throw new Error(reason);
    });
    return [earliest, latest, ...distinct].every((sample) => pattern.parse(sample) !== undefined);
  });
  if (format && distinct.size > 1)
    return { attributes: { type: 'Date', format, min: earliest, max: latest } };
  const [length = 0] = lengths;
  const repeats = distinct.size <= MAX_DISTINCT && (distinct.size < count || count < MIN_SEQUENCE);
  if (repeats || lengths.size > 1 || length > columns.length)
    return complex([...distinct].slice(0, MAX_DISTINCT).sort().map(text), true);
  return complex(columns.map(characterType).reduce(joinRuns, []), false);
}

function characterType(seen: Set<string>): Typed {
  const all = [...seen].sort().join('');
  if (all.length === 1) return text(all);
  const isLow = /^[\da-z]+$/.test(all) && /[a-z]/.test(all);
  if (!isLow && !/^[\dA-Z]+$/.test(all)) return complex(all.split('').map(text), true);
  const last = /^\d+$/.test(all) ? '9' : /^[\da-f]+$/i.test(all) ? 'F' : undefined;
  const type = last || /\d/.test(all) ? 'Alphanumeric' : 'String';
  return {
    attributes: { type, length: 1, ...(last && { endcharacter: last }), ...(isLow && { case: 'low' }) },
  };
}

function joinRuns(runs: Typed[], next: Typed): Typed[] {
  const [before, after] = [runs.at(-1)?.attributes ?? {}, next.attributes];
  if ('value' in before && 'value' in after) before.value = `${before.value}${after.value}`;
  else if (JSON.stringify({ ...before, length: 1 }) === JSON.stringify(after))
    before.length = Number(before.length) + 1;
  else runs.push(next);
  return runs;
}
