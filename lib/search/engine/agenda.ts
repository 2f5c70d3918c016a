// The tries that need no luck: each input as the world has it, and each condition that the subject's text shows.
import type { Random } from '../../base/random/seeded';
import type { Entry } from '../../kernel/subject/world';
import { startingBefore } from '../inputs/clock';
import type { InputKind } from '../inputs/kind';
import type { Parts } from '../inputs/parts';
import { inputOf, SECOND, type Script, type Step } from '../inputs/script';
import { meetingAll } from '../inputs/values';

const MOST_STEPS_OF_A_SEED = 12;
const MOST_CONDITIONS = 40;
const MOST_WAITS = 3;

const stepOf = (kind: InputKind, data = kind.usual): Step => ({ ...inputOf(kind, data), gap: SECOND });

/** Long enough for the short timers, and then for all. */
export function waitsOf(entries: readonly Entry[] = []): number[] {
  const lengths = [...new Set(entries.flatMap(({ durations }) => durations))].sort((a, b) => a - b);
  const [middle, longest] = [lengths[lengths.length >> 1], lengths.at(-1)];
  if (middle === undefined || longest === undefined) return [];
  const all = lengths.reduce((sum, length) => sum + length, 0);
  return [...new Set([middle, longest, all])]
    .slice(0, MOST_WAITS)
    .map((length) => Math.ceil(length) + SECOND);
}

/** Each of a kind's other lines. */
export function* alternativesOf(step: Step, random: Random): Generator<Step> {
  const { kind } = step;
  for (const data of kind?.ordinary.slice(0, MOST_CONDITIONS) ?? [])
    if (data !== step.data) yield { ...step, data };
  for (const terms of kind?.conditions.slice(0, MOST_CONDITIONS) ?? [])
    yield meetingAll(random, step, terms, true);
}

/** The user's own lines for one source. */
function excerpts(parts: Parts, entry: Entry): Script[] {
  return parts.catalogue.seeds.flatMap((seed) => {
    if (seed.settings?.focus) return [];
    const steps = seed.steps.filter((step) => parts.entriesFiredBy(step).includes(entry));
    const scene = seed.scene?.filter(({ kind }) => !kind);
    return steps.length > 1
      ? { ...seed, scene, steps: steps.slice(0, MOST_STEPS_OF_A_SEED), tail: 0, entries: [entry] }
      : [];
  });
}

/** The plainest of every source come first, so that a search with little time has been everywhere once. */
export function* firstTries(parts: Parts, entries: Entry[], random: Random): Generator<Script> {
  const { catalogue } = parts;
  const plain: Script[] = [
    ...entries.flatMap((entry) => {
      const kinds = parts.kindsFiring(entry);
      // A state fires by changing.
      const steps = kinds.map((kind) => stepOf(kind, kind.isStanding ? kind.ordinary[1] : undefined));
      const idle = entry.startsItself || kinds.length === 0 ? [[]] : [];
      return [...steps.map((step) => [step]), ...idle].map((some) => ({
        steps: some,
        tail: SECOND,
        entries: [entry],
      }));
    }),
    ...catalogue.kinds
      .filter(
        (kind) =>
          !kind.isStanding && catalogue.isWanted(kind) && parts.entriesFiredBy(stepOf(kind)).length === 0,
      )
      .map((kind) => ({ steps: [stepOf(kind)], tail: SECOND })),
  ];
  yield* plain;
  yield* catalogue.seeds.filter(({ settings }) => !parts.isFocused || settings?.focus);
  if (parts.isFocused) for (const entry of entries) yield* excerpts(parts, entry);
  for (const entry of entries.filter(({ startsItself }) => startsItself))
    for (const length of entry.durations.slice(0, MOST_WAITS))
      yield { steps: [], tail: Math.ceil(length) + SECOND, entries: [entry] };
  for (const script of plain) {
    const [step] = script.steps;
    for (const other of step ? alternativesOf(step, random) : []) {
      yield { ...script, steps: [other] };
      // From that state back to the usual one.
      if (other.kind?.isStanding) yield { ...script, scene: [other], steps: [stepOf(other.kind)] };
    }
  }
  for (const { element, ...moment } of catalogue.world.moments ?? []) {
    const entry = entries.find((each) => each.element === element);
    if (entry) yield startingBefore({ steps: [], tail: 90 * SECOND, entries: [entry] }, moment, 30 * SECOND);
  }
}
