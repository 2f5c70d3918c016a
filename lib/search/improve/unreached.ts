// Says why each part of a subject was not reached.
import { addTo, groupBy } from '../../base/structures/groups';
import type { Search } from '../engine/search';

/** Parts that one cause kept the search from. */
export interface Unreached {
  /** Where the search stopped. */
  place: string;
  reason: string;
  /** The places of the parts. */
  parts: string[];
}

const MOST_CONDITIONS_TOLD = 2;

/** The largest group comes first. `reached` has the points that the whole suite reaches. */
export function explainUnreached(
  { map, corpus, parts, isGuessing }: Search,
  reached: ReadonlySet<string>,
): Unreached[] {
  const own = map.goals.flatMap(({ elements: [element, other] = [], ...goal }) =>
    element !== undefined && other === undefined ? { element, ...goal } : [],
  );
  const places = new Map(own.map(({ element, place }) => [element, place]));
  const missed = own.filter(({ reachedBy }) => !reachedBy.some((point) => reached.has(point)));
  const isMissed = new Set(missed.map(({ element }) => element));
  const feeders = new Map<string, string[]>();
  for (const [from, targets] of map.successors) for (const target of targets) addTo(feeders, target, from);
  const leads = groupBy(corpus.leads.values(), ({ clue }) => clue.element);
  const obstacles = new Map(Object.entries(parts.catalogue.world.obstacles ?? {}));

  /** The nearest part before it that was reached, or else the one that its way begins at. */
  const stopOf = (element: string): string => {
    const way = new Set([element]);
    for (const each of way) {
      if (places.has(each) && !isMissed.has(each)) return each;
      for (const feeder of feeders.get(each) ?? []) way.add(feeder);
    }
    return (
      [...way].findLast((each) => obstacles.has(each)) ??
      [...way].findLast((each) => places.has(each)) ??
      element
    );
  };
  const reasonAt = (stop: string): string => {
    const trials = corpus.allAt(stop);
    const errors = trials.map(({ baseline }) => baseline.errors.find(({ element }) => element === stop));
    if (errors[0] && errors.every((error) => error))
      return `it failed on every input that was tried (${errors[0].message}). Give it a sample message in a scenario`;
    const conditions = (leads.get(stop) ?? [])
      .map(({ clue }) => clue)
      .sort(
        (one, other) => Number(other.need.kind === 'comparison') - Number(one.need.kind === 'comparison'),
      );
    if (obstacles.has(stop)) return obstacles.get(stop) as string;
    if (conditions.length > 0)
      return conditions
        .slice(0, MOST_CONDITIONS_TOLD)
        .map(({ text }) => text)
        .join('; ');
    if (!isMissed.has(stop))
      return 'no try made it send a message that way. Give it a sample message in a scenario';
    if (trials.some((trial) => map.mayBeAmong(trial.reached, stop)))
      return 'a try reached it, but no test could be made of that try';
    if (parts.entriesReaching(stop).length === 0) return 'no input leads to it';
    return isGuessing
      ? 'no try made it send. Give it a sample message in a scenario'
      : 'the search ended before it got there';
  };
  return [...groupBy(missed, ({ element }) => stopOf(element))]
    .map(([stop, goals]) => ({
      place: places.get(stop) ?? stop,
      reason: reasonAt(stop),
      parts: goals.map(({ place }) => place),
    }))
    .sort((one, other) => other.parts.length - one.parts.length);
}
