import { shuffled } from '../../base/random/draws';
import { seededRandom } from '../../base/random/seeded';
import { possibleKillers, runnable, siteKey } from './strategy';
import type { Candidate, KillRow, SearchSpace, Strategy } from './strategy';
import { SurvivalModel, type Profile, type Trait } from './survival-model';

// The size of a round depends on the subject alone, so that the order is the same on any number of workers.
const ROUNDS = 60;
const SMALLEST_ROUND = 4;
const GIVEN_UP_LOG_ODDS = -1;

/** First the mutants that provably survive; then, round by round, those likeliest to. */
export class InformedOrder implements Strategy {
  private readonly model = new SurvivalModel();
  private readonly proven: number[] = [];
  private readonly waiting = new Map<number, Profile>();
  private readonly roundSize: number;

  constructor(
    private readonly space: SearchSpace,
    seed: number,
  ) {
    // The seed decides between equals.
    for (const mutant of shuffled(seededRandom(seed, 'informed strategy'), runnable(space))) {
      const unknown = possibleKillers(space, mutant, 'changed');
      if (unknown.length === 0) this.proven.push(mutant);
      else this.waiting.set(mutant, this.profileOf(space.candidates[mutant] as Candidate, unknown));
    }
    this.roundSize = Math.max(SMALLEST_ROUND, Math.ceil(this.waiting.size / ROUNDS));
  }

  propose(): number[] {
    if (this.proven.length > 0) return this.proven.splice(0);
    this.model.fit();
    const ranked = [...this.waiting]
      .map(([mutant, profile]) => ({ mutant, logOdds: this.model.logOdds(profile) }))
      .sort((a, b) => b.logOdds - a.logOdds);
    return ranked.slice(0, this.roundSize).map(({ mutant }) => mutant);
  }

  /** Only whether it survived counts, so that the order is the same with and without the full matrix. */
  learn(mutant: number, killers: KillRow): void {
    const profile = this.waiting.get(mutant);
    if (profile) this.model.observe(profile, killers.length === 0);
    this.waiting.delete(mutant);
  }

  private profileOf(candidate: Candidate, scenarios: readonly number[]): Profile {
    const { operator, element, replacement, watchResults } = candidate;
    const changes = scenarios.map((scenario) => watchResults?.[scenario]?.changed);
    // Other scenarios may then not have watched it, so their counts are left out.
    const givenUp = Object.values(watchResults ?? {}).some((watchResult) => watchResult?.givenUp);
    const watched = givenUp || changes.every((count) => count !== undefined);
    const traits: Trait[] = [
      { name: `watched ${watched}`, variance: 1 },
      { name: `operator ${operator}`, variance: 2 },
      { name: `element ${element}`, variance: 2 },
      { name: `operator in element ${operator}\n${element}`, variance: 1 },
      { name: `site ${siteKey(candidate)}`, variance: 1 },
      { name: `variant ${operator}\n${replacement}`, variance: 2 },
    ];
    if (givenUp) return this.model.profile(GIVEN_UP_LOG_ODDS, [...traits, { name: 'given up', variance: 1 }]);
    if (!watched) return this.model.profile(0, traits);
    const total = changes.reduce((sum: number, count = 0) => sum + count, 0);
    // Mutants of one element that differ equally often in every scenario tend to differ in the same way.
    traits.push({ name: `changes ${element}\n${scenarios.join()}\n${changes.join()}`, variance: 2 });
    // Each difference is one more chance to be noticed.
    return this.model.profile(1 - 0.4 * Math.log(total), traits);
  }
}
