// Tells a change of behaviour from another draw of random numbers.
import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../../base/input/json';
import { countBy } from '../../base/structures/groups';
import type { Change, Outcome } from '../../kernel/comparison/changes';
import { both, otherVersion, VERSIONS, type Both } from '../../kernel/comparison/versions';
import { fieldsOf, numberIn } from '../inputs/fields';
import type { Script } from '../inputs/script';
import type { PairRunner, PairTrial } from './pair-runner';

/** If this many seeds give the same, chance has no hand in it. */
const SEEDS_TO_AGREE = { usual: 2, withChance: 10 };
const SEEDS = 24;
/** By luck, so many of one version's runs lie beyond all of the other's about 4 times in a million. */
const BEYOND = 14;

type Features = Map<string, Json>;

/** What a part did in a run, by names that mean the same in every run. */
function featuresOf(
  { events = [], mishaps }: Outcome,
  element: string,
  channel: string | undefined,
): Features {
  const own = events.filter((event) => event.channel === channel);
  const ends = [own[0], own.at(-1)].flatMap((event, end): [string, Json][] =>
    event
      ? [
          [`${end} time`, event.time],
          ...fieldsOf(event.data).map(({ path, value }): [string, Json] => [
            `${end} .${path.join('.')}`,
            value,
          ]),
        ]
      : [],
  );
  const mishapCount = mishaps.filter((mishap) => mishap.element === element).length;
  return new Map([['events', own.length], ['mishaps', mishapCount], ...ends]);
}

function areApart(samples: Both<(Json | undefined)[]>): boolean {
  return VERSIONS.some((version) => {
    const [own, others] = [samples[version], samples[otherVersion(version)]];
    const [numbers, range] = [own, others].map((all) => all.flatMap((value) => numberIn(value) ?? [])) as [
      number[],
      number[],
    ];
    const [least, most] = [Math.min(...range), Math.max(...range)];
    const beyond = [numbers.filter((each) => each < least), numbers.filter((each) => each > most)];
    const seen = new Set(others.map((value) => JSON.stringify(value)));
    const unseen = [...countBy(own, (value) => JSON.stringify(value))].filter(([value]) => !seen.has(value));
    return beyond.some(({ length }) => length >= BEYOND) || unseen.some(([, count]) => count >= BEYOND);
  });
}

/** Those of the trial's changes that other seeds bear out. `trial` is a plain run of `script`. */
export async function beyondChance(
  runner: PairRunner,
  script: Script,
  trial: PairTrial,
  changes: Change[],
): Promise<Change[]> {
  const first = script.settings?.seed ?? runner.settings.seed;
  const trials = [trial];
  const playUpTo = async (count: number): Promise<void> => {
    const seeds = Array.from({ length: count - trials.length }, (_, at) => first + trials.length + at);
    const played = seeds.map((seed) =>
      runner.play({ ...script, settings: { ...script.settings, seed } }, { isPlain: true }),
    );
    trials.push(...(await Promise.all(played)).filter((each) => each !== undefined));
  };
  const channelOf = ({ element }: Change): string | undefined =>
    runner.versions.parts.get(element)?.channels.new;
  const isSteady = (change: Change): boolean =>
    VERSIONS.every((version) => {
      const [one, ...others] = trials.map(({ outcomes: { [version]: outcome } }) => [
        outcome.events?.filter(({ channel }) => channel === channelOf(change)),
        featuresOf(outcome, change.element, undefined),
      ]);
      return others.every((other) => isDeepStrictEqual(one, other));
    });
  await playUpTo(SEEDS_TO_AGREE[runner.versions.usesChance ? 'withChance' : 'usual']);
  if (changes.every(isSteady)) return changes;
  await playUpTo(SEEDS);
  return changes.flatMap((change) => {
    if (isSteady(change)) return change;
    const runs = both((version) =>
      trials.map(({ outcomes }) => featuresOf(outcomes[version], change.element, channelOf(change))),
    );
    const names = new Set([...runs.old, ...runs.new].flatMap((features) => [...features.keys()]));
    const apart = [...names].filter((name) =>
      areApart(both((version) => runs[version].map((run) => run.get(name)))),
    );
    if (change.mishap) return apart.includes('mishaps') ? change : [];
    if (!change.fields) return apart.some((name) => /^(events|\d time)$/.test(name)) ? change : [];
    const fields = change.fields.filter(({ path }) =>
      apart.some((name) => name.slice(2).startsWith(`.${path.join('.')}`)),
    );
    return fields.length > 0 ? { ...change, fields } : [];
  });
}
