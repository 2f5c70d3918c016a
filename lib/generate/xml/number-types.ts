import { LIMITS } from '../definition';
import type { Shape } from '../shape';
import { behaving, type Behaviour } from '../shapes/behaviour';
import { compareDecimals, placesOf, toJsonNumber, toUnits } from '../shapes/decimal';
import { defaultPlaces, numbers, spell, type Spelling } from '../shapes/numbers';
import { fixed } from '../shapes/text';
import type { Element } from './element';

/** How far a sequence with no end goes. */
const ENDLESS_STEPS = 2n ** 53n;

/** An Integer, a Long or a Float. A fixed value comes first, then a behaviour, a sequence and a range. */
export function readNumber(
  element: Element,
  isFloat: boolean,
  quoted: boolean,
  behaviour: () => Behaviour | undefined,
): Shape {
  const precision = isFloat ? element.whole(element.spelling('precision', 'long'), 0, LIMITS.precision) : 0;
  const spelling = { quoted, trimmed: precision === undefined };
  const read = (name: string): string | undefined => {
    const text = element.decimal(name);
    if (text !== undefined && !isFloat && toUnits(text, 0, 'down') !== toUnits(text, 0, 'up'))
      element.refuse(name, 'is not a whole number; for decimals use type="Float"');
    return text;
  };

  const value = read('value');
  if (value !== undefined) {
    if (isFloat && precision !== undefined)
      return fixed(spell(toUnits(value, precision, 'nearest'), precision, spelling));
    // As written, because definitions build dates from the likes of 05.
    return fixed(quoted ? value : toJsonNumber(value));
  }
  const rules = behaviour();
  if (rules) return behaving(rules, precision, spelling);
  if (['begin', 'end', 'step'].some((name) => element.has(name)))
    return readSequence(element, read, precision, spelling);

  const [min, max] = boundsOf(read('min'), read('max'), isFloat ? 10 : 9);
  if (compareDecimals(min, max) > 0) element.refuse('min', `is above max="${max}"`);
  const places = precision ?? defaultPlaces(min, max);
  const [low, high] = [toUnits(min, places, 'up'), toUnits(max, places, 'down')];
  if (low > high)
    element.fail(`no number from ${min} to ${max} has ${places} decimals; raise "precision"`, 'precision');
  return numbers({ low, high, step: 1n, places }, spelling);
}

/** A bound that is missing is 0 or `width`. Where that leaves no room, it lies `width` from the other. */
function boundsOf(min: string | undefined, max: string | undefined, width: number): [string, string] {
  const moved = (bound: string, by: number): string => `${toUnits(bound, 0, 'nearest') + BigInt(by)}`;
  const low = min ?? (max === undefined || compareDecimals(max, '0') > 0 ? '0' : moved(max, -width));
  return [low, max ?? (compareDecimals(low, `${width}`) < 0 ? `${width}` : moved(low, width))];
}

/** `direction` is the sign of `end - begin`. */
export function checkStep(element: Element, step: number, direction: number): void {
  if (step === 0) element.refuse('step', 'would never move the sequence');
  if (step * direction < 0) element.refuse('step', 'leads away from "end"; change its sign');
}

function readSequence(
  element: Element,
  read: (name: string) => string | undefined,
  precision: number | undefined,
  spelling: Spelling,
): Shape {
  const begin = read('begin') ?? element.fail('a sequence needs "begin"');
  const end = read('end');
  const direction = end === undefined ? 0 : compareDecimals(end, begin);
  const step = read('step') ?? String(direction || 1);
  checkStep(element, Number(step), direction);
  const places = precision ?? Math.min(LIMITS.precision, Math.max(1, placesOf(begin), placesOf(step)));
  const [first, stride] = [toUnits(begin, places, 'nearest'), toUnits(step, places, 'down')];
  if (stride !== toUnits(step, places, 'up'))
    element.refuse('step', `has more than ${places} decimals; raise "precision"`);
  const rising = stride > 0n;
  const steps =
    end === undefined ? ENDLESS_STEPS : (toUnits(end, places, rising ? 'down' : 'up') - first) / stride;
  const last = steps > 0n ? first + steps * stride : first;
  return rising
    ? numbers({ low: first, high: last, step: stride, places }, spelling, 'rising')
    : numbers({ low: last, high: first, step: -stride, places }, spelling, 'falling');
}
