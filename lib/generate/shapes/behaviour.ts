import type { Random } from '../../base/random/seeded';
import type { Drawing, Shape } from '../shape';
import { toUnits } from './decimal';
import { defaultPlaces, numbers, spell, type Spelling } from './numbers';

export type Range = [least: number, most: number];

/** Arithmetic over a simulation's variables. */
export interface Formula {
  evaluate(variables: number[]): number;
  /** Holds every value that it can have. */
  range: Range;
}

/** A fixed value has one formula for both ends. */
export interface Span {
  min: Formula;
  max: Formula;
}

export interface Rule extends Span {
  /** Under 1, a share of a simulation; from 1, a number of events; 0, whatever is left. */
  weight: number;
  sequence?: 'inc' | 'dec';
}

export interface Behaviour {
  simulations: number;
  variables: Span[];
  rules: Rule[];
}

interface Progress {
  simulation: number;
  variables: number[];
  /** For each rule, the place in the simulation at which it has ended. */
  ends: number[];
  rule: number;
  previous?: number;
}

export const rangeOf = (spans: Span[]): Range =>
  spans
    .flatMap(({ min, max }) => [min.range, max.range])
    .reduce((all, range) => [Math.min(all[0], range[0]), Math.max(all[1], range[1])]);

/** Numbers that follow rules, over and over. */
export function behaving(behaviour: Behaviour, precision: number | undefined, spelling: Spelling): Shape {
  const ends = rangeOf(behaviour.rules).map(tidy);
  const places = precision ?? defaultPlaces(...ends);
  const [low = 0n, high = 0n] = ends.map((end) => toUnits(end, places, 'nearest'));
  const shape: Shape = {
    ...numbers({ low, high, step: 1n, places }, spelling),
    draw: (drawing) =>
      spell(toUnits(tidy(advance(behaviour, shape, drawing)), places, 'nearest'), places, spelling),
  };
  return shape;
}

// Drops the noise of binary arithmetic, as in 0.1 + 0.2.
const tidy = (value: number): string => String(Number(value.toPrecision(15)));

function advance(behaviour: Behaviour, owner: Shape, drawing: Drawing): number {
  const { count, random } = drawing;
  const simulations = Math.min(behaviour.simulations, count);
  const index = drawing.index % count;
  const within = Math.floor((index * simulations) / count);
  const startOf = (simulation: number): number => Math.ceil((simulation * count) / simulations);
  const progress = drawing.perStream<Progress>(owner, () => ({
    simulation: -1,
    variables: [],
    ends: [],
    rule: -1,
  }));
  const simulation = Math.floor(drawing.index / count) * simulations + within;
  if (progress.simulation !== simulation) {
    progress.simulation = simulation;
    progress.rule = -1;
    progress.variables = [];
    for (const span of behaviour.variables) progress.variables.push(uniform(limits(span, progress), random));
    progress.ends = ruleEnds(behaviour.rules, startOf(within + 1) - startOf(within));
  }
  const position = progress.ends.findIndex((end) => index - startOf(within) < end);
  const rule = behaviour.rules[position] as Rule;
  const [least, most] = limits(rule, progress);
  const previous = progress.rule === position ? progress.previous : undefined;
  const from = rule.sequence === 'inc' ? (previous ?? least) : least;
  const to = rule.sequence === 'dec' ? (previous ?? most) : most;
  progress.rule = position;
  return (progress.previous = uniform([from, to], random));
}

function limits({ min, max }: Span, { variables }: Progress): Range {
  const [a, b] = [min.evaluate(variables), max.evaluate(variables)];
  return [Math.min(a, b), Math.max(a, b)];
}

const uniform = ([least, most]: Range, random: Random): number => least + random() * (most - least);

/** A rule of weight 0 takes what the others leave. Without one, the last rule does. */
function ruleEnds(rules: Rule[], length: number): number[] {
  const lengths = rules.map(({ weight }) => (weight < 1 ? weight * length : weight));
  const rest = Math.max(0, length - lengths.reduce((sum, events) => sum + events));
  let total = 0;
  return lengths.map((events, index) =>
    index === rules.length - 1 ? Infinity : Math.round((total += events || rest)),
  );
}
