import { bigBelow } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import { siteKey, type Candidate } from './strategy';

/** Operator, location and attribute, each from 1. In decimal, since a range can pass 2^53 and JSON has no BigInt. */
export type Genome = [string, string, string];
export type Gene = 0 | 1 | 2;

/** EMT's normalised encoding, in which each gene has one range whatever the operator. */
export interface Encoding {
  /** The mutant at each operator, location and attribute. */
  table: number[][][];
  /** The greatest value of each gene. */
  ranges: Genome;
}

export function encodingOf(candidates: readonly Candidate[]): Encoding {
  const operators = new Map<string, Map<string, number[]>>();
  candidates.forEach((candidate, mutant) => {
    const sites = operators.get(candidate.operator) ?? new Map<string, number[]>();
    const variants = sites.get(siteKey(candidate)) ?? [];
    variants.push(mutant);
    operators.set(candidate.operator, sites.set(siteKey(candidate), variants));
  });
  const table = [...operators.values()].map((sites) => withFixedRange([...sites.values()]));
  const locations = leastCommonMultiple(table.map((sites) => sites.length));
  const attributes = leastCommonMultiple(table.map((sites) => sites[0]?.length ?? 1));
  return { table, ranges: [`${table.length}`, `${locations}`, `${attributes}`] };
}

/** Where an operator's sites differ in their number of variants, each variant is a location of its own. */
function withFixedRange(sites: number[][]): number[][] {
  const fixed = sites.every((variants) => variants.length === sites[0]?.length);
  return fixed ? sites : sites.flat().map((mutant) => [mutant]);
}

function leastCommonMultiple(numbers: number[]): bigint {
  const divisor = (a: bigint, b: bigint): bigint => (b === 0n ? a : divisor(b, a % b));
  return numbers.map(BigInt).reduce((multiple, next) => (multiple * next) / divisor(multiple, next), 1n);
}

/** The mutant that a genome stands for. */
export function decode({ table, ranges }: Encoding, genome: Genome): number {
  const choose = <Item>(items: Item[], gene: Gene): Item =>
    items[Number((BigInt(genome[gene]) * BigInt(items.length) - 1n) / BigInt(ranges[gene]))] as Item;
  return choose(choose(choose(table, 0), 1), 2);
}

/** One of the genomes that stand for the mutant. */
export function encode({ table, ranges }: Encoding, mutant: number, random: Random): Genome {
  const value = (gene: Gene, index: number, count: number): string => {
    const width = BigInt(ranges[gene]) / BigInt(count);
    return `${BigInt(index) * width + bigBelow(random, width) + 1n}`;
  };
  for (const [operator, sites] of table.entries()) {
    const location = sites.findIndex((variants) => variants.includes(mutant));
    const variants = sites[location];
    if (!variants) continue;
    const attribute = variants.indexOf(mutant);
    return [`${operator + 1}`, value(1, location, sites.length), value(2, attribute, variants.length)];
  }
  throw new RangeError(`there is no mutant ${mutant}`);
}

/** Even over each gene, and so not over the mutants: an operator with few is drawn as often as one with many. */
export function randomGenome({ ranges }: Encoding, random: Random): Genome {
  return ranges.map((range) => `${bigBelow(random, BigInt(range)) + 1n}`) as Genome;
}

/** Moves a gene, wrapping round within its range. */
export function shiftGene({ ranges }: Encoding, genome: Genome, gene: Gene, by: number): Genome {
  const range = BigInt(ranges[gene]);
  const wrapped = (((BigInt(genome[gene]) - 1n + BigInt(by)) % range) + range) % range;
  return genome.with(gene, `${wrapped + 1n}`) as Genome;
}
