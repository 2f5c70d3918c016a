// Tests a system by its model, and by the paper's method: with the tests of the model's mutants.
import { InputError } from '../../../base/input/input-error';
import { coverOf, testsFor, type CoverOptions, type ModelTest } from '../cover';
import { checkEventCount } from '../cover/postman';
import { listNames, type Model } from '../model';
import { mutantsOf, type ModelMutant } from '../mutants';
import { applied, describeChange, operatorOf } from '../mutants/changes';
import { upperBoundOf } from '../mutants/sample';
import { walk } from '../walk';
import { FailureSearch, placeOfStep, stepsInAgreement, type ModelFailure } from './failures';
import { knownPatterns } from './oracle';
import { outputsOf, type Binding } from './read';
import { Runner, type System } from './runner';

/** Many mutants have an arc that no test can take, and a full search for each would take minutes. */
const MOST_TRIES_FOR_MUTANT = 16_000;

export interface ConformanceOptions extends CoverOptions {
  /** Also runs the tests of at most this many mutants of the model. */
  mutants?: number;
  seed?: number;
}

export interface MutantVerdict {
  operator: string;
  description: string;
  /** A mutant is live if the system passes all its tests, and equivalent if it behaves as an earlier one does. */
  verdict: 'live' | 'killed' | 'equivalent' | 'invalid';
}

export interface Conformance {
  passed: boolean;
  failures: ModelFailure[];
  /** The places, named as in failures, where the system did as the model says. */
  agreed: string[];
  /** Those that can be reached only through a failure. */
  untested: string[];
  /** For each arc that guards keep every test from, a sentence that says so. Any such fails the test. */
  untaken: string[];
  /** How many tests were generated; how many ran, without repeats and with retries; and their events. */
  tests: { generated: number; runs: number; events: number };
  mutants?: { upperBound: number; verdicts: MutantVerdict[] };
  warnings: string[];
}

export async function testConformance(
  model: Model,
  binding: Binding,
  system: System,
  options: ConformanceOptions = {},
): Promise<Conformance> {
  if (knownPatterns(binding).length === 0)
    throw new InputError('nothing would judge the flow; add "outputs" or "refused"', binding.placeOf([]));
  const { length, fewest, seed, mutants: sample } = options;
  const mutants = sample === undefined ? [] : mutantsOf(model, { sample, seed });
  let size = 0;
  function sequences(named: ModelTest[]): string[][] {
    const tests = named.map(({ events }) => events);
    checkEventCount((size += tests.flat().length));
    return tests;
  }
  const suites = new Map(
    mutants
      .filter(({ invalid, sameAs, isEquivalent }) => invalid === undefined && !sameAs && !isEquivalent)
      .map((mutant) => [
        mutant,
        sequences(
          testsFor(applied(model, mutant.change), { length, fewest, mostTries: MOST_TRIES_FOR_MUTANT }),
        ),
      ]),
  );
  const { tests: own, untaken } = coverOf(model, options);
  const tests = [sequences(own), ...suites.values()].flat();
  const runner = new Runner(binding, system);
  const search = new FailureSearch(model, binding, runner);
  await search.judge(tests);

  function verdictOf(mutant: ModelMutant): MutantVerdict['verdict'] {
    const suite = suites.get(mutant);
    if (!suite) return mutant.invalid === undefined ? 'equivalent' : 'invalid';
    const changed = applied(model, mutant.change);
    const passes = (events: string[]): boolean =>
      stepsInAgreement(binding, changed, walk(changed, events), runner.observationOf(events).answers) ===
      events.length;
    return suite.every(passes) ? 'live' : 'killed';
  }
  const verdicts = mutants.map((mutant) => ({
    operator: operatorOf(model, mutant.change),
    description: describeChange(model, mutant.change),
    verdict: verdictOf(mutant),
  }));
  const unchecked = outputsOf(model).filter((output) => !binding.outputs.has(output));
  return {
    passed: search.failures.size === 0 && untaken.length === 0,
    failures: [...search.failures.values()].sort((a, b) => a.events.length - b.events.length),
    agreed: [...search.passed]
      .filter(([slot]) => !search.failures.has(slot))
      .map(([, step]) => placeOfStep(model, step)),
    untested: search.untested.map((step) => placeOfStep(model, step)),
    untaken,
    tests: { generated: tests.length, ...runner.spent },
    ...(sample !== undefined && { mutants: { upperBound: upperBoundOf(model), verdicts } }),
    warnings:
      unchecked.length === 0
        ? []
        : [`${binding.name}: not checked, as "outputs" leaves them out: ${listNames(unchecked)}`],
  };
}
