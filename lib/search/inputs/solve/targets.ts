// The values that meet a comparison.
import { isJsonObject, type Json } from '../../../base/input/json';
import type { Comparison } from '../../../kernel/subject/hints';
import { numberIn, spelledLike } from '../fields';
import type { Scene } from './scene';

const OPPOSITES = [
  ['on', 'off'],
  ['ON', 'OFF'],
  ['On', 'Off'],
  ['true', 'false'],
  ['open', 'closed'],
  ['home', 'not_home'],
];

/** One in the last place that the number is written with. */
const stepOf = (number: number): number => 10 ** -(/\.(\d{1,6})/.exec(String(number))?.[1]?.length ?? 0);

export const minutesIn = (value: Json | undefined): number | undefined => {
  const [, hours, minutes] = (typeof value === 'string' && /^(\d\d?):(\d\d)(:\d\d)?$/.exec(value)) || [];
  return hours === undefined ? undefined : Number(hours) * 60 + Number(minutes);
};

const asTime = (minutes: number): string => new Date(minutes * 60_000).toISOString().slice(11, 16);

function unlike(value: Json, scene: Scene): Json[] {
  if (typeof value === 'boolean') return [!value];
  const number = numberIn(value);
  if (number !== undefined)
    return [
      spelledLike(value, number === 1 ? 0 : number + stepOf(number)),
      spelledLike(value, scene.freshNumber()),
    ];
  if (typeof value !== 'string') return [scene.freshNumber(), scene.freshText()];
  const pair = OPPOSITES.find((each) => each.includes(value)) ?? [];
  return [...pair.filter((other) => other !== value), scene.freshText()];
}

function beyond(wanted: Json, sign: number, isInclusive: boolean): Json[] {
  const number = numberIn(wanted);
  const minutes = minutesIn(wanted);
  const date = isJsonObject(wanted) ? wanted.$date : /^\d{4}-\d\d-\d\dT/.test(String(wanted)) && wanted;
  const instant = typeof date === 'string' ? Date.parse(date) : NaN;
  let past: Json[];
  if (number !== undefined) {
    const far = Math.max(2 * stepOf(number), Math.round(Math.abs(number) / 10));
    past = [stepOf(number), far].map((step) => spelledLike(wanted, number + sign * step));
  } else if (minutes !== undefined) past = [asTime(minutes + sign)];
  else if (Number.isFinite(instant)) past = [new Date(instant + sign * 60_000).toISOString()];
  else past = typeof wanted === 'string' ? [sign > 0 ? `${wanted}z` : wanted.slice(0, -1)] : [];
  // The boundary itself is worth a try even where it fails: it tells `>` from `>=`.
  return isInclusive ? [wanted, ...past] : past.toSpliced(1, 0, wanted);
}

/** The likeliest first. Undefined stands for leaving the value out. */
export function targetsFor(
  operator: Comparison['operator'],
  actual: Json | undefined,
  wanted: Json,
  scene: Scene,
): (Json | undefined)[] {
  const text = typeof actual === 'string' ? actual : '';
  const part = typeof wanted === 'string' ? wanted : JSON.stringify(wanted);
  switch (operator) {
    case '=':
      if (wanted === null) return [undefined, null];
      // A key of a table is text, even where the run looks it up by a number.
      return typeof actual === 'number' && typeof wanted === 'string' && numberIn(wanted) !== undefined
        ? [wanted, Number(wanted)]
        : [wanted];
    case '!=':
      return unlike(wanted, scene);
    case 'contains':
      return Array.isArray(actual) ? [[...actual, wanted]] : [part, text + part, part + text];
    case 'starts':
      return [part + text, part];
    case 'ends':
      return [text + part, part];
    default:
      return beyond(wanted, operator.startsWith('>') ? 1 : -1, operator.endsWith('='));
  }
}
