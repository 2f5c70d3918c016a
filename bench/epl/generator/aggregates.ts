import { shrinkable } from './draft';
import { NUMERIC, PROPERTY, TYPES, type Expressions, type Term, type Type } from './expressions';

export interface Aggregated {
  /** Events enter in a defined order, so that `first` and its like have one right answer. */
  inOrder: boolean;
  /** One stream with a data window, which `window` and `sorted` need. */
  windowed: boolean;
  /** Whether properties go by their bare names. */
  bare: boolean;
}

export function aggregateTerms(input: Expressions, { inOrder, windowed, bare }: Aggregated): Term[] {
  const { dice } = input;
  const argument = (type: Type): string => input.of(type, dice.chance(0.2) ? 1 : 0);
  const filter = (named = dice.chance(0.5)): string =>
    dice.maybe(0.12, () => `, ${named ? 'filter: ' : ''}${input.condition(0)}`);
  const call = (name: string, type: Type, named?: boolean): string =>
    `${name}(${dice.maybe(0.12, () => 'distinct ')}${argument(type)}${filter(named)})`;
  const number = (): Type => input.anyType(NUMERIC);
  const terms: Term[] = [
    { type: 'long', text: () => `count(*${filter()})` },
    { type: 'long', text: () => call('count', input.anyType()) },
    {
      type: 'long',
      text: () => `countever(${dice.chance(0.5) && bare ? '*' : argument(number())}${filter()})`,
    },
    { type: 'double', text: () => call('avg', number()) },
    { type: 'double', text: () => call(dice.pick(['median', 'stddev', 'avedev']), number()) },
    ...NUMERIC.map((type) => ({ type, text: () => call('sum', type) })),
    ...TYPES.filter((type) => type !== 'boolean').map((type) => ({
      type,
      text: () => call(dice.pick(['min', 'max', 'min', 'max', 'minever', 'maxever']), type, true),
    })),
  ];
  if (!inOrder) return terms;
  const positional = (type: Type): string =>
    dice.oneOf(
      () => `${dice.pick(['first', 'last'])}(${input.leaf(type)}${filter(true)})`,
      () => `${dice.pick(['firstever', 'lastever'])}(${argument(type)}${filter()})`,
      () => `nth(${argument(type)}, ${dice.between(0, 2)})`,
      ...(windowed
        ? [() => `${dice.pick(['first', 'last'])}(${input.leaf(type)}, ${dice.between(0, 2)})`]
        : []),
      ...(bare
        ? [
            () =>
              `${dice.pick(['maxby', 'minby', 'maxbyever', 'minbyever'])}(${input.leaf(number())}).${PROPERTY[type]}`,
          ]
        : []),
    );
  const timed = (): string =>
    dice.pick(windowed && bare ? ['rate(ts)', 'rate(ts, k)', 'rate(2 sec)'] : ['rate(2)']);
  return [
    ...terms,
    ...TYPES.map((type) => ({ type, text: () => positional(type) })),
    ...(dice.chance(0.3)
      ? [
          { type: 'double' as const, text: timed },
          { type: 'boolean' as const, text: () => 'leaving()' },
        ]
      : []),
  ];
}

/** An aggregate whose value is an array or an event. */
export function collectingAggregate(input: Expressions): string {
  const { dice } = input;
  const key = (): string => input.leaf(input.anyType([...NUMERIC, 'string']));
  const whole = dice.oneOf(
    () => `window(${input.leaf(input.anyType())})`,
    () => `window(${input.leaf('int')}).${dice.pick(['sumOf', 'countOf', 'max', 'lastOf'])}()`,
    () => `${dice.pick(['window', 'first', 'last'])}(*)`,
    () => `sorted(${key()}${dice.pick(['', ' desc'])})`,
    () => `${dice.pick(['maxby', 'minby'])}(${key()})`,
  );
  return shrinkable(whole, 'count(*)');
}
