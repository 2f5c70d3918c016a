import type { TimeUnit } from './expression-tree';

const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** From the largest to the smallest, as a period has to name them. */
const SPELLINGS: [TimeUnit, ...string[]][] = [
  ['year'],
  ['month'],
  ['week'],
  ['day'],
  ['hour'],
  ['minute', 'min'],
  ['second', 'sec'],
  ['millisecond', 'msec'],
  ['microsecond', 'usec'],
];

export const UNIT_ORDER: readonly TimeUnit[] = SPELLINGS.map(([unit]) => unit);
export const UNITS: ReadonlyMap<string, TimeUnit> = new Map(
  SPELLINGS.flatMap(([unit, ...short]) => [unit, `${unit}s`, ...short].map((word) => [word, unit] as const)),
);

/** Keywords that may still name a property, a function or a column, though not a type, a tag or a schema's field. */
export const SOFT_KEYWORDS = words(`
  after at avedev avg between cast coalesce context count define escape events every first for full index instanceof
  join last lastweekday left matched matches max median merge metadatasql min outer partition pattern prev prevtail
  prior retain-intersection retain-union right schema set snapshot sql stddev sum table typeof unidirectional until
  using variable weekday where while window
`);

/** Keywords that name nothing but their own function. */
export const FUNCTION_KEYWORDS = words(
  'current_timestamp exists grouping grouping_id istream prevcount prevwindow',
);

export const KEYWORDS = new Set([
  ...SOFT_KEYWORDS,
  ...FUNCTION_KEYWORDS,
  ...UNITS.keys(),
  ...words(`
    all and any as asc by case create cube dataflow delete desc distinct else end event-precedence every-distinct
    expression false from group having in initiated inlined_class inner insert into irstream is like limit
    match_recognize match_recognize_permute measures new not null offset on or order output regexp rollup rstream
    select sets some start terminated then true update values when
  `),
]);
