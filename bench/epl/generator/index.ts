import { seededRandom } from '../../../lib/base/random/seeded';
import { Dice } from './dice';
import { list, render } from './draft';
import { worldOf, type Step } from './events';
import { Expressions, propertiesOf } from './expressions';
import {
  contained,
  declared,
  groupings,
  intervals,
  nestedContext,
  schedulesAndConsuming,
  updates,
} from './extensions';
import { context, insertInto, named, namedWindow, pattern, priorities, variables } from './modules';
import { NESTED_COLUMNS, nestedTerms } from './nested';
import { matchRecognize } from './patterns';
import { LIGHT, select, type Mix, type Query, type Source } from './select';
import { join, single, statistics, withHistory, withSubqueries } from './sources';
import { table } from './tables';
import { anyWindow, filter, NO_WINDOW, slidingWindow } from './streams';

export interface Trial {
  name: string;
  feature: string;
  draft: string;
  ordered: boolean;
  scenario: Step[];
}

const plain = (text: string): Query => named({ text, ordered: true });
const selecting =
  (source: (dice: Dice) => Source, mix: Partial<Mix> = {}) =>
  (dice: Dice): Query =>
    named(select(dice, source(dice), { ...LIGHT, ...mix }));
const windowed = (dice: Dice): Source => single(dice, anyWindow(dice));
const usual = (dice: Dice): Source =>
  single(
    dice,
    dice.oneOf(
      () => NO_WINDOW,
      () => slidingWindow(dice),
      () => anyWindow(dice),
    ),
  );

function expressions(dice: Dice): Query {
  const nested = dice.chance(0.3);
  const from = new Expressions(dice, nested ? nestedTerms(dice) : propertiesOf());
  const columns = dice.several(2, 4, (index) => {
    const value =
      nested && dice.chance(0.2)
        ? dice.pick(NESTED_COLUMNS)
        : from.of(from.anyType(), dice.between(nested ? 0 : 1, nested ? 1 : 3));
    // Without an alias, a column is named by printing it.
    return !nested && index === 0 && dice.chance(0.4) ? value : `${value} as c${index}`;
  });
  return plain(`select ${list(columns)} from ${nested ? 'T' : 'A'}`);
}

function filters(dice: Dice): Query {
  const own = new Expressions(dice, propertiesOf());
  const one = (index: number): string => {
    const events = dice.chance(0.5)
      ? filter(dice, 'A', 1)
      : `A${dice.pick([' where ', ''])}(${own.condition(dice.between(0, 2))})`;
    return `@name('q${index}') select * from ${events};`;
  };
  return { text: list(dice.several(1, 3, one), '\n'), ordered: true };
}

function rowPattern(dice: Dice): Query {
  const { text, ordered } = matchRecognize(dice);
  const window = dice.maybe(0.25, () => slidingWindow(dice).text);
  return named({ text: `select * from ${filter(dice, 'A', 0.1)}${window} ${text}`, ordered });
}

/** Each feature's share of the queries, and its generator. */
export const FEATURES: Record<string, [share: number, write: (dice: Dice) => Query]> = {
  expressions: [4, expressions],
  filters: [2, filters],
  windows: [4, selecting(windowed, { streams: 0.8 })],
  uni: [1, selecting(statistics, { aggregate: 0 })],
  aggregation: [4, selecting(usual, { aggregate: 1, group: 0.5, streams: 0.35 })],
  output: [4, selecting(usual, { aggregate: 0.65, group: 0.55, output: 1, order: 0.2 })],
  ordering: [2, selecting(windowed, { aggregate: 0.4, output: 0.5, order: 0.9 })],
  joins: [3, selecting(join)],
  subqueries: [3, selecting(withSubqueries, { aggregate: 0.05, where: 0.3, streams: 0.2 })],
  prev: [2, selecting(withHistory, { aggregate: 0.05 })],
  patterns: [6, pattern],
  match_recognize: [3, rowPattern],
  'insert-into': [2, insertInto],
  'named-windows': [3, namedWindow],
  variables: [1, variables],
  contexts: [2, context],
  priorities: [1, priorities],
  tables: [4, table],
  declared: [1, declared],
  intervals: [1, intervals],
  contained: [1, contained],
  'update-istream': [1, updates],
  groupings: [2, groupings],
  'schedules-and-consume': [1, schedulesAndConsuming],
  'nested-contexts': [2, nestedContext],
};

const ROTA = Object.entries(FEATURES).flatMap(([feature, [share, write]]) =>
  Array.from({ length: share }, () => ({ feature, write })),
);

export function generate(seed: number, index: number): Trial {
  const { feature, write } = ROTA[index % ROTA.length] as (typeof ROTA)[number];
  const { text, ordered, mostEvents } = write(new Dice(seededRandom(seed, `query ${index}`)));
  const { schemas, scenario } = worldOf(render(text), new Dice(seededRandom(seed, `events ${index}`)));
  return {
    name: `${feature}-${seed}-${index}`,
    feature,
    draft: schemas + text,
    ordered,
    scenario: scenario.slice(0, mostEvents),
  };
}
