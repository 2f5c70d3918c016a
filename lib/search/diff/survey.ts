// The worlds of two versions as one, so that a search can give either all that it listens for.
import { valueAt } from '../../base/input/json';
import { groupBy } from '../../base/structures/groups';
import type { Both } from '../../kernel/comparison/versions';
import type { Entry, World, WorldInput } from '../../kernel/subject/world';
import type { Survey } from '../engine/survey';

const union = <Item>(...lists: (Item[] | undefined)[]): Item[] => [
  ...new Map(lists.flatMap((list) => list ?? []).map((item) => [JSON.stringify(item), item])).values(),
];
const ascending = (numbers: number[]): number[] => numbers.sort((one, other) => one - other);

/** The same for an input in both versions. */
export const identityOf = ({ kind = 'event', channel, key, example }: WorldInput): string =>
  JSON.stringify([kind, channel, key, ...['topic', 'tab', 'url'].map((name) => valueAt(example, [name]))]);

/** A line that one version's source could give is one that the world could give. */
function joinInputs(now: WorldInput, old: WorldInput): WorldInput {
  return {
    ...now,
    others: union([now.example, old.example], now.others, old.others).slice(1),
    rough: union(now.rough, old.rough),
    slots: now.slots && old.slots && union(now.slots, old.slots),
    fires: union(now.fires, old.fires),
    readBy: union(now.readBy, old.readBy),
  };
}

function joinWorlds({ old, new: now }: Both<World>): World {
  const inputs = [...now.inputs];
  const unpaired = groupBy(inputs.keys(), (at) => identityOf(inputs[at] as WorldInput));
  const places = old.inputs.map((input) => {
    const at = unpaired.get(identityOf(input))?.shift();
    if (at === undefined) return inputs.push(input) - 1;
    inputs[at] = joinInputs(inputs[at] as WorldInput, input);
    return at;
  });
  const oldConditions = old.conditions.map(({ input, terms }) => ({ input: places[input ?? -1], terms }));
  return {
    ...now,
    inputs,
    conditions: union(now.conditions, oldConditions),
    constants: union(now.constants, old.constants),
    durations: ascending(union(now.durations, old.durations)),
    counts: ascending(union(now.counts, old.counts)),
    wholes: union(now.wholes, old.wholes),
    moments: union(now.moments, old.moments),
    restarts: now.restarts === true || old.restarts === true,
    obstacles: { ...old.obstacles, ...now.obstacles },
  };
}

function joinEntries([now, old = now]: [Entry, ...Entry[]]): Entry {
  return {
    ...now,
    startsItself: now.startsItself ?? old.startsItself,
    reaches: union(now.reaches, old.reaches),
    supports: union(now.supports, old.supports),
    related: union(now.related, old.related),
    durations: ascending(union(now.durations, old.durations)),
  };
}

export function joinSurveys({ old, new: now }: Both<Survey>): Survey {
  const goals = groupBy(
    [...now.goals, ...old.goals],
    ({ elements, reachedBy }) => `${elements} ${reachedBy}`,
  );
  return {
    ...now,
    world: joinWorlds({ old: old.world, new: now.world }),
    entries: [...groupBy([...now.entries, ...old.entries], ({ element }) => element).values()].map(
      joinEntries,
    ),
    goals: [...goals.values()].map(([goal]) => goal),
    hasConstraints: false,
  };
}
