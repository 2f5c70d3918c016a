// Whether the events that a rule is about ever came. If they did not, the rule has checked nothing.
import { distance } from 'fastest-levenshtein';
import type { Json } from '../../base/input/json';
import { eitherOf } from '../../base/text/words';
import { addTo } from '../../base/structures/groups';
import { excerpt } from '../report';

export const MOST_VALUES = 5;
const MOST_NAMES_SHOWN = 3;

/** What one run showed of events that a rule needs. Plain JSON. */
export interface Trigger {
  /** Such as `the rule "rooms stay mild"`. */
  owner: string;
  /** Tells it from the other triggers of the run. */
  key: string;
  /** The names or topics that it waits for, and their values. */
  names: string[];
  values: Json[];
  came: boolean;
  /** It need not come, as long as its name is right. */
  mayStayAway: boolean;
  isKnown: boolean;
  /** A few of the values that came under its name, and the names of the run's events. */
  valuesSeen: Json[];
  namesSeen: string[];
}

/** A failure for each rule that none of these runs triggered. */
export function untriggered(runs: Trigger[][]): string[] {
  const byKey = new Map<string, Trigger[]>();
  for (const trigger of runs.flat()) addTo(byKey, trigger.key, trigger);
  return [...byKey.values()].flatMap((all) => {
    const { owner, names, values, mayStayAway } = all[0] as Trigger;
    if (all.some(({ came }) => came)) return [];
    const valuesSeen = [...new Set(all.flatMap((trigger) => trigger.valuesSeen))];
    const isMisspelt = valuesSeen.some((seen) => values.some((value) => looksLike(value, seen)));
    if (mayStayAway && !isMisspelt && all.some(({ isKnown }) => isKnown)) return [];
    const wanted =
      (names.length > 0 ? `the event ${quoted(names)}` : 'an event that it is about') +
      (values.length > 0 ? ` with the value ${eitherOf(values.map(excerpt))}` : '');
    const hint =
      valuesSeen.length > 0
        ? `The values that came are ${valuesSeen.slice(0, MOST_VALUES).map(excerpt).join(', ')}`
        : nearest(names, [...new Set(all.flatMap(({ namesSeen }) => namesSeen))]);
    return `${owner} checked nothing: no scenario has ${wanted}. ${hint}`;
  });
}

const looksLike = (value: Json, seen: Json): boolean =>
  value !== seen && String(value).toLowerCase() === String(seen).toLowerCase();

const quoted = (names: string[]): string => eitherOf(names.slice(0, MOST_VALUES).map(excerpt));

function nearest(wanted: string[], seen: string[]): string {
  if (seen.length === 0) return 'No event came at all';
  const gapTo = (name: string): number =>
    Math.min(1000, ...wanted.map((other) => distance(other.toLowerCase(), name.toLowerCase())));
  const sorted = seen.map((name) => ({ name, gap: gapTo(name) })).sort((one, other) => one.gap - other.gap);
  const names = sorted.slice(0, MOST_NAMES_SHOWN).map(({ name }) => excerpt(name));
  return `The nearest names that did occur are ${names.join(', ')}`;
}
