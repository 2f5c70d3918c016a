import { evolutionaryOrder } from './evolution';
import { listedOrder, randomOrder } from './fixed-orders';
import { InformedOrder } from './informed';
import { possibleKillers, runnable, type KillRow, type SearchSpace, type Strategy } from './strategy';

export interface StrategyKind {
  create(space: SearchSpace, seed: number): Strategy;
  /** A scenario is skipped where this count of its watch result is zero. */
  skipsUnless: 'reached' | 'changed';
  /** Whether it needs every killer of a mutant, and not only the first. */
  wholeRows?: boolean;
}

/** Grades come from watching the original, which also shows the runs that cannot kill. */
const evolutionary = (guided: boolean, graded = false): StrategyKind => ({
  create: (space, seed) => evolutionaryOrder(space, { seed, guided, graded }),
  skipsUnless: graded ? 'changed' : 'reached',
  wholeRows: true,
});

export const STRATEGIES = {
  all: { create: listedOrder, skipsUnless: 'reached' },
  random: { create: randomOrder, skipsUnless: 'reached' },
  emt: evolutionary(false),
  guided: evolutionary(true),
  informed: { create: (space, seed) => new InformedOrder(space, seed), skipsUnless: 'changed' },
} satisfies Record<string, StrategyKind>;

export type StrategyName = keyof typeof STRATEGIES;

export const FITNESS_NAMES = ['kills', 'graded'] as const;
export type FitnessName = (typeof FITNESS_NAMES)[number];

export function strategyKind(name: StrategyName, fitness?: FitnessName): StrategyKind {
  const isGraded = fitness === 'graded' && (name === 'emt' || name === 'guided');
  return isGraded ? evolutionary(name === 'guided', true) : STRATEGIES[name];
}

/** A mutant, and the scenarios that might kill it. With none it survives, and costs nothing. */
export interface Trial {
  mutant: number;
  scenarios: readonly number[];
}

/** Turns proposals into trials for as long as there are runs left. */
export class Budget {
  /** Whether a proposal has been turned down, which ends a search. */
  exhausted = false;
  spent = 0;

  constructor(
    private readonly space: SearchSpace,
    private readonly kind: StrategyKind,
    /** The most mutants to run. */
    readonly limit = Infinity,
  ) {}

  /** How many mutants a search will run in all. */
  mostRuns(): number {
    const costly = runnable(this.space).filter((mutant) => this.scenariosFor(mutant).length > 0);
    return Math.min(this.limit, costly.length);
  }

  admit(mutants: number[]): Trial[] {
    const trials: Trial[] = [];
    for (const mutant of mutants) {
      const scenarios = this.scenariosFor(mutant);
      this.exhausted ||= scenarios.length > 0 && this.spent >= this.limit;
      if (this.exhausted) break;
      if (scenarios.length > 0) this.spent += 1;
      trials.push({ mutant, scenarios });
    }
    return trials;
  }

  scenariosFor(mutant: number): readonly number[] {
    return possibleKillers(this.space, mutant, this.kind.skipsUnless);
  }
}

/**
 * The trials of a search, in order, with a stored matrix in place of workers.
 * In a space without watch results every mutant costs a run, which is how the EMT paper counts.
 */
export function replay(
  kind: StrategyKind,
  space: SearchSpace,
  matrix: readonly KillRow[],
  { seed, limit }: { seed: number; limit?: number },
): Trial[] {
  const strategy = kind.create(space, seed);
  const budget = new Budget(space, kind, limit);
  const rounds: Trial[][] = [];
  do {
    const trials = budget.admit(strategy.propose());
    for (const { mutant, scenarios } of trials) {
      const killers = scenarios.filter((scenario) => matrix[mutant]?.includes(scenario));
      strategy.learn(mutant, killers);
    }
    rounds.push(trials);
  } while (rounds.at(-1)?.length);
  return rounds.flat();
}
