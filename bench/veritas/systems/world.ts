import { DISTRIBUTIONS } from './distributions';

/** What a system's monitors report after one step: measures, utilities from 0 to 1, and its mode. */
export type Reading = Record<string, number | string>;

export interface Conditions {
  random: () => number;
  /** The configuration of the system and its environment, as shares of each parameter's range. */
  setup: number[];
  /** The shape of all noise: a key of DISTRIBUTIONS. */
  distribution: string;
  /** The strength of the harmless drift. With 0 the world stays as it was designed for. */
  drift: number;
  /** With false, no part fails by chance, as links and mirrors otherwise do now and then. */
  outages?: boolean;
  fault?: { kind: string; step: number };
}

const SLOW_FAULT_SHARE = 0.3;

export const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);
export const average = (values: number[]): number => (values.length > 0 ? total(values) / values.length : 0);

/** A utility that falls from 1 at `good` to 0 at `bad`. */
export const utility = (value: number, good: number, bad: number): number =>
  Math.min(1, Math.max(0, (bad - value) / (bad - good)));

/** The uncertainty, drift and fault that a system meets in one run. */
export class World {
  step = 0;

  constructor(
    readonly conditions: Conditions,
    readonly steps: number,
  ) {}

  /** One parameter of the configuration. */
  parameter(index: number, lowest: number, highest: number): number {
    return lowest + (this.conditions.setup[index] ?? 0.5) * (highest - lowest);
  }

  between(lowest: number, highest: number): number {
    return lowest + this.conditions.random() * (highest - lowest);
  }

  happens(probability: number): boolean {
    return this.conditions.random() < probability;
  }

  /** The value, give or take a share of it. */
  noisy(value: number, share: number): number {
    const { distribution, random } = this.conditions;
    return value * Math.max(0, 1 + share * (DISTRIBUTIONS[distribution]?.(random) ?? NaN));
  }

  /** A factor that goes steadily from 1 to `1 + amount` over the run. */
  wear(amount: number): number {
    return 1 + (amount * this.conditions.drift * this.step) / this.steps;
  }

  /** A factor that rises from 1 to `1 + amount` in the middle of the run, and falls again. */
  season(amount: number): number {
    return 1 + amount * this.conditions.drift * Math.sin((Math.PI * this.step) / this.steps) ** 2;
  }

  /** 1 once this fault has struck, and else 0. */
  sudden(kind: string): number {
    const { fault } = this.conditions;
    return fault?.kind === kind && this.step >= fault.step ? 1 : 0;
  }

  /** Creeps from 0 to 1 once this fault has begun. */
  slow(kind: string): number {
    const age = this.step - (this.conditions.fault?.step ?? 0);
    return this.sudden(kind) * Math.min(1, age / (SLOW_FAULT_SHARE * this.steps));
  }
}
