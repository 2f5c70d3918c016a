// The suspects that a fresh run has confirmed, as findings.
import { contains } from '../../base/input/json';
import { eachInOrder } from '../engine/pipeline';
import { textOf } from '../inputs/text';
import type { Suspicion } from './check';
import { confirmed, shortened } from './confirm';
import type { Finding, Requirement } from './finding';
import type { Observed } from './observed';
import { byWeight, idOf, type Case, type Suspects } from './suspects';

export class Verdicts {
  /** Undefined for a case that its fresh run did not show. */
  private readonly results = new Map<Case, Case | undefined>();
  /** By id, the last that was confirmed. A better case may have come since, and had no time. */
  private readonly shown = new Map<string, Case>();

  constructor(private readonly suspects: Suspects) {}

  /** The weightiest first. */
  get findings(): Finding[] {
    const standing = this.suspects.standing().flatMap((cases) => {
      const found = this.shown.get(idOf(cases[0].suspicion));
      return found && this.suspects.stands(found) ? { found, cases } : [];
    });
    return standing
      .sort((one, other) => byWeight(one.found, other.found))
      .map(({ found, cases }) => findingOf(found, cases));
  }

  /** For each cause, tries the best case that has not failed. */
  async confirm(hasTime: () => boolean): Promise<void> {
    const best = this.suspects
      .standing()
      .flatMap((cases) => cases.find((each) => !this.results.has(each) || this.results.get(each)) ?? []);
    const untried = best.filter((each) => !this.results.has(each));
    await eachInOrder(untried, hasTime, confirmed, (result, found) => {
      this.results.set(found, result);
      if (result) this.shown.set(idOf(result.suspicion), result);
    });
    // A case that was better may no longer stand.
    for (const result of best.flatMap((each) => this.results.get(each) ?? []))
      this.shown.set(idOf(result.suspicion), result);
  }

  shorten(hasTime: () => boolean): Promise<void> {
    const cases = [...this.shown.values()].filter((each) => this.suspects.stands(each)).sort(byWeight);
    return eachInOrder(
      cases,
      hasTime,
      (found) => shortened(found, hasTime),
      (short) => this.shown.set(idOf(short.suspicion), short),
    );
  }
}

function requirementOf({ expectation, element }: Suspicion, run: Observed): Requirement | undefined {
  if (!expectation) return undefined;
  const { errors, hops } = run.evidence;
  if (!('channel' in expectation)) {
    const requests = hops.filter((hop) => hop.starts && run.traitsOf(hop.element).sort === 'route');
    if (expectation.type === 'answer') return { type: 'answer', count: requests.length };
    const error = errors.find((each) => each.element === element) ?? errors.at(-1);
    return { type: 'no error', channel: error && run.traitsOf(error.element).channel };
  }
  const { channel, data } = expectation;
  const same = run.effects.filter(
    (effect) => !effect.isLost && effect.channel === channel && contains(effect.data, data ?? {}),
  );
  if (expectation.type === 'comes') return { type: 'count', channel, data, min: same.length + 1 };
  return { type: 'count', channel, data, max: same.filter(({ time }) => time < expectation.since).length };
}

/** `others` have the same cause. */
function findingOf({ suspicion, run, confirmed: script, scope: { reading } }: Case, others: Case[]): Finding {
  const { kind, severity, element, output, message, cure } = suspicion;
  const placeOf = (id: string): string => reading.parts[id]?.place ?? id;
  const nodes = [...new Set([element, output?.element ?? ''])].filter(Boolean);
  return {
    id: idOf(suspicion),
    kind,
    severity,
    nodes,
    places: nodes.map(placeOf),
    message,
    rough: suspicion.rough ?? run?.rough ?? null,
    cure,
    others: [...new Set(others.map((other) => other.suspicion.element))]
      .filter((id) => id !== element)
      .map(placeOf),
    text: script ? textOf(script, message) : null,
    requirement: run && requirementOf(suspicion, run),
  };
}
