// The steps of evolutionary mutation testing, as pure functions on plain JSON. The command and the subflow both use them.
import { below, pick, roulette } from '../../base/random/draws';
import { seededRandom, type Random } from '../../base/random/seeded';
import { decode, encode, encodingOf, randomGenome, shiftGene } from './encoding';
import type { Encoding, Gene, Genome } from './encoding';
import {
  fitnessAmong,
  gradedFitnessAmong,
  gradedRowOf,
  withKills,
  type Fitness,
  type GradedRow,
} from './fitness';
import { runnable, type KillRow, type SearchSpace, type Strategy } from './strategy';

/** Each is a share, from 0 to 1. */
export interface EvolutionParameters {
  /** The size of a generation, of all mutants. */
  population: number;
  /** Of a generation, the individuals that are drawn and not bred. */
  newcomers: number;
  crossover: number;
  mutation: number;
  /** How often a guided mutation of the operator follows the strong mutants found. */
  sampling: number;
}

export const DEFAULT_PARAMETERS: EvolutionParameters = {
  population: 0.05,
  newcomers: 0.1,
  crossover: 0.7,
  mutation: 0.3,
  sampling: 0.9,
};

export interface EvolutionOptions extends Partial<EvolutionParameters> {
  seed: number;
  guided: boolean;
  /** Fitness also counts the scenarios that reach a mutant, and those in which a value changes. */
  graded?: boolean;
}

export interface Individual {
  genome: Genome;
  mutant: number;
  /** Absent until the generation is scored. */
  fitness?: number;
}

export interface Evolution extends Required<Omit<EvolutionOptions, 'graded'>> {
  encoding: Encoding;
  scenarioCount: number;
  /** The size of a generation. */
  size: number;
  /** From 1. */
  generation: number;
  individuals: Individual[];
  /** By mutant; null for one that has not run. */
  rows: (KillRow | null)[];
  /** By mutant, if fitness is graded. */
  grades?: GradedRow[];
  /** The mutants that can be run and have not been. */
  untried: number[];
}

export function seedPopulation(space: SearchSpace, { graded, ...options }: EvolutionOptions): Evolution {
  const settings = { ...DEFAULT_PARAMETERS, ...options };
  const empty: Evolution = {
    ...settings,
    encoding: encodingOf(space.candidates),
    scenarioCount: space.scenarioCount,
    size: Math.max(2, Math.round(settings.population * space.candidates.length)),
    generation: 0,
    individuals: [],
    rows: space.candidates.map(() => null),
    untried: runnable(space),
    ...(graded && { grades: space.candidates.map((_, mutant) => gradedRowOf(space, mutant)) }),
  };
  return nextGeneration(empty, (random) => Array.from({ length: empty.size }, () => newcomer(empty, random)));
}

/** The generation's mutants that need a run. Each runs once, however many individuals stand for it. */
export function mutantsToRun({ individuals, untried }: Evolution): number[] {
  const waiting = new Set(untried);
  return individuals.map(({ mutant }) => mutant).filter((mutant) => waiting.delete(mutant));
}

/** Takes in new rows, and scores the generation against every mutant run so far. One set aside scores nothing. */
export function score(evolution: Evolution, results: Iterable<[mutant: number, KillRow]>): Evolution {
  const rows = [...evolution.rows];
  for (const [mutant, killers] of results) rows[mutant] = killers;
  const fitnessOf = scorerOf({ ...evolution, rows });
  const individuals = evolution.individuals.map((individual) => {
    const killers = rows[individual.mutant];
    return { ...individual, fitness: killers ? fitnessOf(killers, individual.mutant) : 0 };
  });
  return { ...evolution, rows, individuals, untried: evolution.untried.filter((mutant) => !rows[mutant]) };
}

/** Selects parents by roulette from a scored generation, and makes the next. */
export function breed(evolution: Evolution): Evolution {
  const { individuals, size, newcomers, crossover, mutation } = evolution;
  const weights = individuals.map(({ fitness = 0 }) => fitness);
  const strongCounts = evolution.guided ? strongByOperator(evolution) : [];
  return nextGeneration(evolution, (random) => {
    // Rounded by chance, so that a population of three still has its tenth of newcomers.
    const drawn = Math.floor(size * newcomers + random());
    const genomes = Array.from({ length: drawn }, () => newcomer(evolution, random));
    const parent = (): Genome => (individuals[roulette(random, weights)] as Individual).genome;
    while (genomes.length < size) {
      // One draw for both, so that probabilities which sum to 1 give each pair exactly one of the two.
      const fate = random();
      const pair = fate < crossover ? cross(parent(), parent(), random) : [parent(), parent()];
      const mutated = fate >= 1 - mutation;
      genomes.push(
        ...pair.map((child) => (mutated ? mutate(evolution, child, strongCounts, random) : child)),
      );
    }
    return genomes.slice(0, size);
  });
}

/** The mutants that are strong among those run so far. */
export function strongSoFar(evolution: Evolution): number[] {
  const { isStrong } = fitnessSoFar(evolution);
  return evolution.rows.flatMap((killers, mutant) => (killers && isStrong(killers) ? [mutant] : []));
}

export function evolutionaryOrder(space: SearchSpace, options: EvolutionOptions): Strategy {
  let evolution: Evolution | undefined;
  const results: [number, KillRow][] = [];
  return {
    propose() {
      evolution = evolution ? breed(score(evolution, results.splice(0))) : seedPopulation(space, options);
      return mutantsToRun(evolution);
    },
    learn: (mutant, killers) => void results.push([mutant, killers]),
  };
}

function nextGeneration(evolution: Evolution, make: (random: Random) => Genome[]): Evolution {
  const { encoding, seed, untried } = evolution;
  const generation = evolution.generation + 1;
  if (untried.length === 0) return { ...evolution, generation, individuals: [] };
  const random = seededRandom(seed, `generation ${generation}`);
  const individuals = make(random).map((genome) => ({ genome, mutant: decode(encoding, genome) }));
  const next = { ...evolution, generation, individuals };
  if (mutantsToRun(next).length > 0) return next;
  // Without this, a population that has converged would never reach the remaining mutants.
  const mutant = pick(random, untried);
  return { ...next, individuals: individuals.with(-1, { genome: encode(encoding, mutant, random), mutant }) };
}

function newcomer({ encoding, guided, rows }: Evolution, random: Random): Genome {
  return guided ? encode(encoding, below(random, rows.length), random) : randomGenome(encoding, random);
}

/** A cut after the operator or before the attribute, which swaps that gene. */
function cross(first: Genome, second: Genome, random: Random): Genome[] {
  const gene = pick<Gene>(random, [0, 2]);
  return [first.with(gene, second[gene]) as Genome, second.with(gene, first[gene]) as Genome];
}

function mutate(evolution: Evolution, genome: Genome, strongCounts: number[], random: Random): Genome {
  const gene = pick<Gene>(random, [0, 1, 2]);
  if (gene === 0 && strongCounts.some(Boolean) && random() < evolution.sampling)
    return genome.with(0, `${roulette(random, strongCounts) + 1}`) as Genome;
  const reach = Math.round(10 * (1 - evolution.mutation));
  return shiftGene(evolution.encoding, genome, gene, below(random, 2 * reach + 1) - reach);
}

function strongByOperator(evolution: Evolution): number[] {
  const strong = new Set(strongSoFar(evolution));
  return evolution.encoding.table.map((sites) => sites.flat().filter((mutant) => strong.has(mutant)).length);
}

function scorerOf(evolution: Evolution): (killers: KillRow, mutant: number) => number {
  const { grades, rows, scenarioCount } = evolution;
  if (!grades) return fitnessSoFar(evolution).of;
  const graded = (killers: KillRow, mutant: number): GradedRow => withKills(grades[mutant] ?? [], killers);
  const of = gradedFitnessAmong(
    rows.flatMap((killers, mutant) => (killers ? [graded(killers, mutant)] : [])),
    scenarioCount,
  );
  return (killers, mutant) => of(graded(killers, mutant));
}

function fitnessSoFar({ rows, scenarioCount }: Evolution): Fitness {
  return fitnessAmong(
    rows.filter((killers) => killers !== null),
    scenarioCount,
  );
}
