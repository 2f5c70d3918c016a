// Ordinary tries that the checks need, and a search for coverage has no reason to make.
import { joined, keyOfEntries, SECOND, type Script } from '../inputs/script';
import { inputsOf } from './blame';
import type { CheckMaker, Probe } from './check';
import type { Observed } from './observed';
import { wayOf } from './rough';
import { settled, settlingTime } from './steps';

const MOST_PARTNERS = 6;
const MOST_SLICES = 8;

/** A source that sends by itself only needs the time. */
export const twice = (script: Script): Script =>
  script.steps.length > 0 ? settled(joined(script, script)) : { ...script, tail: 2 * settlingTime(script) };

/** Probes are made of short runs, so each output of a long one is tried with only the steps that led to it. */
function* slicesOf(base: Observed): Generator<Probe> {
  const { script } = base;
  for (const { hop, element } of script.steps.length > 2 ? base.effects.slice(0, MOST_SLICES) : []) {
    const needed = inputsOf(base, base.trailOf(hop));
    const steps = script.steps.filter((step) => needed.includes(step));
    const key = `only ${steps.map(({ kind }) => kind?.label).join()} for ${element}`;
    if (steps.length > 1 && steps.length < script.steps.length)
      yield { key, script: settled({ ...script, steps }) };
  }
}

export const warmUps: CheckMaker = ({ search: { parts, moves } }) => {
  /** By source: a plain script for each way that its messages go. */
  const plain = new Map<string, Map<string, Script>>();
  return {
    *probes(base) {
      const { script, evidence } = base;
      const [entry, other] = script.entries ?? [];
      const stored = new Set(evidence.accesses.flatMap(({ key, isWrite }) => (isWrite ? key : [])));
      const way = `${base.elementsOf(evidence.hops.keys()).join()} ${wayOf(base)} ${base.effects.length} ${[...stored].join()}`;
      const key = `${keyOfEntries(script.entries)} ${way}`;
      if (script.tail < settlingTime(script)) yield { key: `wait ${key}`, script: settled(script) };
      // A default may have met a demand once, and what was stored for it never.
      for (const clue of evidence.accesses.length > 0 ? base.trial.clues : []) {
        const [solved] = clue.need.kind === 'form' && clue.keys ? moves.solutions(script, clue) : [];
        if (solved) yield { key: `${clue.goal} ${keyOfEntries(script.entries)}`, script: settled(solved) };
      }
      yield* slicesOf(base);
      if (!entry || other || script.steps.length > 1) return;
      if (wayOf(base) !== '') yield { key: `twice ${key}`, script: twice(script) };

      const [step] = script.steps;
      // A part that sets things up as the subject starts may take its time.
      const slowest = Math.max(
        0,
        ...parts.relatedTo(entry).flatMap(({ startsItself, durations }) => (startsItself ? durations : [])),
      );
      if (step && slowest >= step.gap && evidence.accesses.some(({ writers }) => writers))
        yield {
          key: `late ${key}`,
          script: { ...script, steps: [{ ...step, gap: Math.ceil(slowest) + SECOND }] },
        };

      const own = plain.get(entry.element) ?? new Map<string, Script>();
      plain.set(entry.element, own.set(way, own.get(way) ?? script));
      const pairs = (entries: typeof parts.entries): [string, Script][] =>
        entries.flatMap(({ element }) => [...(plain.get(element) ?? [])]).slice(0, MOST_PARTNERS);
      for (const [its, first] of pairs(parts.relatedTo(entry)))
        yield { key: `${its} then ${way}`, script: settled(joined({ ...first, tail: 0 }, script)) };
      for (const [its, second] of pairs(parts.affectedBy(entry)))
        yield { key: `${way} then ${its}`, script: settled(joined({ ...script, tail: 0 }, second)) };
    },
  };
};
