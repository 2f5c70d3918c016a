import type { Dice } from './dice';
import { list, optional, shrinkable } from './draft';
import { COMPARISONS, Expressions, propertiesOf, type Term } from './expressions';

export interface Window {
  text: string;
  /** Esper keeps its events in a hash table, so it lists them in no defined order. */
  hashed?: boolean;
  /** What leaves it, or several of its groups, at one instant comes in no defined order. */
  mixed?: boolean;
  /** Whether `prev` can look into it. */
  indexed?: boolean;
}

export const NO_WINDOW: Window = { text: '' };
const PERIODS = [
  '1 sec',
  '2 sec',
  '2 sec',
  '3 sec',
  '3 seconds',
  '4 sec',
  '5 sec',
  '1500 msec',
  '2 sec 500 milliseconds',
  '0.1 min',
];
export const period = (dice: Dice): string => dice.pick(PERIODS);

function view(dice: Dice, namespace: string, name: string, parameters = ''): string {
  if (dice.chance(0.2)) return `.${namespace}:${name}(${parameters})`;
  return parameters ? `#${name}(${parameters})` : `#${name}`;
}

/** One stream cannot mix the two spellings. */
export const chained = (...views: string[]): string =>
  views.some((text) => text.includes('#'))
    ? views.join('').replace(/\.(win|std|ext|stat):/g, '#')
    : views.join('');

/** The alias goes before `retain-union`. */
export const aliased = (stream: string, alias: string): string =>
  `${stream.replace(' retain-union', '')} ${alias}${stream.includes(' retain-union') ? optional(' retain-union') : ''}`;

export function slidingWindow(dice: Dice): Window {
  const text = dice.oneOf(
    () => view(dice, 'win', 'length', `${dice.between(1, 4)}`),
    () => view(dice, 'win', 'time', dice.chance(0.1) ? `${dice.between(1, 4)}` : period(dice)),
  );
  return { text, indexed: true };
}

function batchWindow(dice: Dice): Window {
  const flow = (): string =>
    dice.maybe(0.2, () => `, '${dice.pick(['FORCE_UPDATE', 'START_EAGER', 'FORCE_UPDATE, START_EAGER'])}'`);
  const anchor = (): string => dice.maybe(0.2, () => `, ${dice.pick([0, 500])}L`);
  const text = dice.oneOf(
    () => view(dice, 'win', 'length_batch', `${dice.between(1, 4)}`),
    () => view(dice, 'win', 'time_batch', period(dice) + anchor() + flow()),
    () => view(dice, 'win', 'time_batch', period(dice)),
    () => view(dice, 'win', 'time_length_batch', `${period(dice)}, ${dice.between(2, 4)}${flow()}`),
    () => view(dice, 'win', 'ext_timed_batch', `ts, ${period(dice)}${anchor()}`),
  );
  return { text, indexed: true };
}

const keys = (dice: Dice): string => dice.pick(['id', 'id', 'id', 'k', 'ok', 'id, ok', 'k % 2', 'x']);

function keepingWindow(dice: Dice): Window {
  const size = dice.between(1, 4);
  const order = (): string =>
    list(dice.some(1, 2, ['k', 'x', 'id', 'n']).map((key) => key + dice.pick(['', ' asc', ' desc'])));
  return dice.oneOf<Window>(
    () => ({ text: view(dice, 'win', 'keepall'), indexed: true }),
    () => ({ text: view(dice, 'win', 'ext_timed', `ts, ${period(dice)}`), indexed: true }),
    () => ({ text: view(dice, 'win', 'time_accum', period(dice)), indexed: true }),
    () => ({ text: view(dice, 'win', 'firstlength', `${size}`) }),
    () => ({ text: view(dice, 'win', 'firsttime', period(dice)) }),
    () => ({ text: view(dice, 'std', dice.pick(['lastevent', 'lastevent', 'firstevent'])) }),
    () => ({ text: view(dice, 'std', 'unique', keys(dice)), hashed: true }),
    () => ({ text: view(dice, 'std', 'firstunique', keys(dice)), hashed: true }),
    () => ({ text: view(dice, 'ext', 'sort', `${size}, ${order()}`), indexed: true }),
    () => ({ text: view(dice, 'ext', 'rank', `id, ${size}, ${order()}`), indexed: true }),
  );
}

/** Never a batch. */
export const continuousWindow = (dice: Dice): Window =>
  dice.chance(0.5) ? slidingWindow(dice) : keepingWindow(dice);

export function anyWindow(dice: Dice): Window {
  const single = (): Window => (dice.chance(0.28) ? batchWindow(dice) : continuousWindow(dice));
  if (dice.chance(0.8)) return single();
  if (dice.chance(0.55)) {
    const inner = dice.chance(0.5) ? slidingWindow(dice) : single();
    const mixed = /time(?!d)/.test(inner.text);
    return {
      ...inner,
      text: chained(optional(view(dice, 'std', 'groupwin', keys(dice))), inner.text),
      mixed,
    };
  }
  const [first, second] = [
    continuousWindow(dice),
    dice.chance(0.15) ? batchWindow(dice) : continuousWindow(dice),
  ];
  const both = chained(...dice.some(2, 2, [first.text, second.text])) + dice.pick(['', '', ' retain-union']);
  return {
    text: shrinkable(both, first.text, second.text),
    hashed: first.hashed ?? second.hashed,
    mixed: true,
  };
}

/** `A` or `A(…)`. Its conditions often compare a property with one of the `outer` terms. */
export function filter(dice: Dice, type: string, probability: number, outer: Term[] = []): string {
  const own = new Expressions(dice, propertiesOf());
  const correlated = (): string => {
    const other = dice.pick(outer);
    const operator = ['string', 'boolean'].includes(other.type)
      ? dice.pick(['=', '=', '=', '!='])
      : dice.pick(COMPARISONS);
    return `${own.leaf(other.type)} ${operator} ${other.text()}`;
  };
  const condition = (): string =>
    outer.length > 0 && dice.chance(0.6) ? correlated() : own.with(outer).condition(dice.chance(0.3) ? 1 : 0);
  return (
    type + dice.maybe(probability, () => `(${list(dice.several(1, dice.chance(0.25) ? 2 : 1, condition))})`)
  );
}
