// Chooses among the matches that end together.
import type { MatchRecognize } from '../syntax/pattern-tree';
import type { Trail } from './trail';
import { groupBy } from '../../../base/structures/groups';
import { sortFirst } from '../values/lists';

/** In each partition, the best match of each first row or `all` of them, leaving out those that the skip rule forbids. */
export function rank(matches: Trail[], skip: MatchRecognize['skip'], all: boolean): Trail[] {
  if (matches.length < 2) return matches;
  const { partition } = matches[0] as Trail;
  const isOnePartition = matches.every((match) => match.partition === partition);
  const chosen: Trail[] = [];
  for (const rivals of isOnePartition
    ? [matches.slice()]
    : groupBy(matches, (match) => match.partition).values()) {
    let taken = -1;
    const winners = all ? new Set<number>() : undefined;
    for (const match of bestByFirstRow(rivals)) {
      if (match.first <= taken) continue;
      if (winners) winners.add(match.first);
      else chosen.push(match);
      if (skip === 'past last row') taken = match.last;
    }
    if (winners) for (const match of rivals) if (winners.has(match.first)) chosen.push(match);
  }
  return chosen;
}

/** The longest is preferred, but loses to any that gave some greedy variable more rows. */
function bestByFirstRow(rivals: Trail[]): Trail[] {
  const best: Trail[] = [];
  sortFirst(rivals, rivals.length, (a, b) => a.first - b.first || b.last - a.last);
  for (const rival of rivals) {
    const leader = best.at(-1);
    if (leader?.first !== rival.first) best.push(rival);
    else if (rival.tallies.some((rows, index) => rows > (leader.tallies[index] ?? 0)))
      best[best.length - 1] = rival;
  }
  return best;
}
