import type { Dice } from './dice';
import { term, type Term, type Type } from './expressions';

const TEXTS_BY_TYPE: Record<Type, string[]> = {
  int: [
    'home.kg',
    'loads[0]',
    'loads[2]',
    'stops[1].kg',
    'cast(digits, int)',
    'tag.length()',
    'loads.size()',
    'loads.countOf()',
    'loads.sumOf()',
    'loads.max()',
    'loads.firstOf()',
    'loads.distinctOf().countOf()',
    'stops.countOf(s => s.kg > 1)',
    'stops.where(s => s.kg > 0).sumOf(s => s.kg)',
    'stops.selectFrom(s => s.kg).min()',
  ],
  long: ['cast(digits, long)', 'cast(f, long)'],
  double: ['cast(f, double)', '(f * 2.0)', 'cast(f + f, double)', 'cast(digits, double)', 'loads.average()'],
  string: [
    'tag',
    'home.bin',
    'stops[0].bin',
    'cast(loose?, string)',
    'cast(f, string)',
    'digits.substring(1)',
  ],
  boolean: [
    'exists(loose?)',
    'exists(home.other?)',
    'instanceof(loose?, int, double)',
    'instanceof(loose?, string)',
    'tag.isEmpty()',
    '(2 in (loads))',
    '(1 < all (loads))',
    '(loose? is null)',
    'loads.anyOf(v => v > 2)',
    "stops.allOf(s => s.bin = 'a')",
  ],
};

/** What can be read from type T, with its nested events, arrays, a float and an undeclared property. */
export const nestedTerms = (dice: Dice): Term[] =>
  Object.entries(TEXTS_BY_TYPE).flatMap(([type, texts]) =>
    dice.some(2, 2, texts).map((text) => term(type as Type, text)),
  );

export const NESTED_COLUMNS = [
  'home',
  'loads',
  'stops',
  'stops[0]',
  'loose?',
  'f',
  '{1, home.kg}',
  'loads.take(2)',
  'loads.reverse()',
  'loads.orderBy()',
];
