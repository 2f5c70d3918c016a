// Seeded runs of a case study, and what tests make of them.
import type { TestSet } from '../../lib/adaptive/adaptive-test';
import { Veritas, type Outcome } from '../../lib/adaptive/veritas';
import { seededRandom, type Random } from '../../lib/base/random/seeded';
import type { CaseStudy } from './case-studies';
import { DISTRIBUTIONS } from './systems/distributions';
import type { Conditions, Reading } from './systems/world';

const PARAMETERS = 10;
const POOL = 300;

const drawSetup = (random: Random): number[] => Array.from({ length: PARAMETERS }, random);

/** In place of Loki's novelty search: from a random pool, each next one is the furthest from all that are chosen. */
export function diverseSetups(count: number): number[][] {
  const random = seededRandom(1, 'configurations');
  const pool = Array.from({ length: POOL }, () => drawSetup(random));
  const chosen = pool.splice(0, 1);
  const novelty = (setup: number[]): number =>
    Math.min(...chosen.map((other) => Math.hypot(...setup.map((share, at) => share - (other[at] ?? 0)))));
  while (chosen.length < count) {
    const scores = pool.map(novelty);
    chosen.push(...pool.splice(scores.indexOf(Math.max(...scores)), 1));
  }
  return chosen;
}

const setups = new Map<number, number[][]>();

function sharedSetup(count: number, replicate: number): number[] | undefined {
  if (!setups.has(count)) setups.set(count, diverseSetups(count));
  return setups.get(count)?.[replicate % count];
}

export interface Run extends Pick<Conditions, 'drift' | 'fault'> {
  /** Runs of different series have nothing to do with each other. */
  series: string;
  replicate: number;
}

export function simulate(study: CaseStudy, { series, replicate, drift, fault }: Run): Reading[] {
  const random = seededRandom(replicate, `${study.name}: ${series}`);
  const names = Object.keys(DISTRIBUTIONS);
  const distribution = names[Math.floor(random() * names.length)] as string;
  const setup = (study.configurations && sharedSetup(study.configurations, replicate)) || drawSetup(random);
  const system = study.start({ random, setup, distribution, drift, fault });
  return Array.from({ length: study.steps }, () => system.step());
}

/** The outcomes of each step. Frozen tests are the control. */
export function judgeAll(set: TestSet, readings: Reading[], frozen = false): Outcome[][] {
  const veritas = new Veritas(set);
  veritas.frozen = frozen;
  return readings.map((reading, time) => veritas.judge(reading, { time }));
}
