// Says every way in which a trace differs from the approved one.
import type { TraceEvent } from '../../base/events/event';
import { plural } from '../../base/text/words';
import { alignTraces, holdTheSame, type Pair } from './alignment';
import { describeDifference } from './difference';
import type { FieldRules } from './field-rules';

const MOST_OF_A_CHANNEL = 5;
const MOST_CHANNELS = 10;
const MOST_FIELDS = 4;
/** How many missing events an extra one is tried against, on each side of it. */
const NEAREST_TRIED = 20;

export interface Naming {
  placeOf(event: TraceEvent): string;
  isDebug(channel: string): boolean;
}

/** A line for each difference, with real outputs first and long lists shortened. */
export function explainDifferences(
  expected: Iterable<TraceEvent>,
  actual: Iterable<TraceEvent>,
  rules: FieldRules,
  { placeOf, isDebug }: Naming,
): string[] {
  const channels = [...alignTraces(expected, actual, rules)]
    .map(([channel, pairs]) => ({
      debug: Number(isDebug(channel)),
      pairs: withMoves(
        pairs.filter(({ same }) => !same),
        rules,
      ),
    }))
    .filter(({ pairs }) => pairs.length > 0)
    .sort(
      (one, other) =>
        one.debug - other.debug || timeOf(one.pairs[0] as Pair) - timeOf(other.pairs[0] as Pair),
    );

  const describe = (pair: Pair): string => {
    const { expected: due, actual: came } = pair;
    const [field, ...others] =
      due && came ? rules.differences(came.channel, due.data, came.data, MOST_FIELDS + 1) : [];
    const line = describeDifference(
      { ...pair, field },
      placeOf(eventOf(pair)),
      others.slice(0, MOST_FIELDS - 1),
    );
    return others.length < MOST_FIELDS ? line : `${line}; and more fields`;
  };
  const lines = channels.slice(0, MOST_CHANNELS).flatMap(({ pairs }) => {
    const rest = pairs.length - MOST_OF_A_CHANNEL;
    return [
      ...pairs.slice(0, MOST_OF_A_CHANNEL).map(describe),
      ...(rest > 0 ? [`  … and ${plural(rest, 'more difference')} there`] : []),
    ];
  });
  const hidden = channels.slice(MOST_CHANNELS);
  if (hidden.length === 0) return lines;
  const count = hidden.reduce((sum, { pairs }) => sum + pairs.length, 0);
  return [...lines, `… and ${plural(count, 'difference')} at ${plural(hidden.length, 'other output')}`];
}

const eventOf = ({ expected, actual }: Pair): TraceEvent => (actual ?? expected) as TraceEvent;
const timeOf = ({ expected, actual }: Pair): number =>
  Math.min(expected?.time ?? Infinity, actual?.time ?? Infinity);

/** Joins each extra event to the nearest missing one that holds the same: it came at another time. */
function withMoves(pairs: Pair[], rules: FieldRules): Pair[] {
  const missing = pairs.filter(({ actual }) => !actual);
  const taken = new Set<Pair>();
  let passed = 0;
  const joined = pairs.map((pair): Pair => {
    const { expected, actual } = pair;
    if (!actual) passed += 1;
    if (!actual || expected) return pair;
    const distance = (other: Pair): number => Math.abs(timeOf(other) - actual.time);
    const [nearest] = missing
      .slice(Math.max(0, passed - NEAREST_TRIED), passed + NEAREST_TRIED)
      .filter((other) => !taken.has(other) && holdTheSame(eventOf(other), actual, rules))
      .sort((one, other) => distance(one) - distance(other));
    if (!nearest) return pair;
    taken.add(nearest);
    return { expected: nearest.expected, actual };
  });
  return joined.filter((pair) => !taken.has(pair)).sort((one, other) => timeOf(one) - timeOf(other));
}
