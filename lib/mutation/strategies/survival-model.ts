/** What a mutant has in common with others, and how far the log-odds of surviving may be expected to depend on it. */
export interface Trait {
  name: string;
  variance: number;
}

interface Effect {
  weight: number;
  variance: number;
  examples: Example[];
}

interface Example {
  logOdds: number;
  survived: boolean;
}

/** One mutant, as the model sees it. */
export interface Profile {
  prior: number;
  effects: Effect[];
}

const SWEEPS = 8;

/** Logistic regression with a normal prior on each trait, so that a trait seen once moves its kin a little. */
export class SurvivalModel {
  private readonly effects = new Map<string, Effect>();
  private readonly seen = new Set<Effect>();

  profile(prior: number, traits: Trait[]): Profile {
    const effects = traits.map(({ name, variance }) => {
      const effect = this.effects.get(name) ?? { weight: 0, variance, examples: [] };
      this.effects.set(name, effect);
      return effect;
    });
    return { prior, effects };
  }

  logOdds({ prior, effects }: Profile): number {
    return effects.reduce((sum, { weight }) => sum + weight, prior);
  }

  observe(profile: Profile, survived: boolean): void {
    const example = { logOdds: this.logOdds(profile), survived };
    for (const effect of profile.effects) {
      effect.examples.push(example);
      this.seen.add(effect);
    }
  }

  /** Newton steps on one weight at a time, from where the last fit ended. */
  fit(): void {
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const effect of this.seen) {
        let slope = -effect.weight / effect.variance;
        let curvature = 1 / effect.variance;
        for (const { logOdds, survived } of effect.examples) {
          const chance = 1 / (1 + Math.exp(-logOdds));
          slope += Number(survived) - chance;
          curvature += chance * (1 - chance);
        }
        // Far from the optimum a whole step can overshoot.
        const step = Math.max(-1, Math.min(1, slope / curvature));
        effect.weight += step;
        for (const example of effect.examples) example.logOdds += step;
      }
    }
  }
}
