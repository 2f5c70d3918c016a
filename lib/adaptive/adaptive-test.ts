// What a file of adaptive tests says, once it has been read. docs/reference/adaptive.md describes the file.

export interface Range {
  lower: number;
  upper: number;
}

/** What adapts. An exact test has all three equal. */
export interface Bounds extends Range {
  expected: number;
}

/** A property that holds a utility, or a function of one that is 1 inside a range and 0 from `margin` outside it. */
export interface Utility {
  measure: string;
  shape?: Range & { margin: number };
}

export interface AdaptiveTest {
  name: string;
  measure: string;
  /** The lowest of these counts. With none, nothing vouches for a reading, and the test never adapts. */
  utilities: Utility[];
  /** A utility of this or less is violated. */
  violatedAt: number;
  invariant: boolean;
  exact: boolean;
  written: Bounds;
  safety: Range;
  /** Where the bounds may go: the safety band, or the part of it that an exact test names. */
  room: Range;
  maxWidth: number;
  /** The bound that a one-sided test leaves out. It stays at its safety threshold. */
  open?: keyof Range;
  /** The properties whose values name the operating context. */
  context: string[];
  /** The same test with other written bounds, for the contexts that the file gives some. */
  inContexts?: Map<string, AdaptiveTest>;
  /** The test runs only on this channel, and where each of these properties has one of its values. */
  channel?: string;
  when: [property: string, values: string[]][];
  skipsMissing: boolean;
}

export const MODES = ['safe', 'paper'] as const;
export type Mode = (typeof MODES)[number];

export type Sigma = number | 'random' | 'saw';

/** Of Equation 2. */
export interface Weights {
  measured: number;
  valid: number;
}

export interface SearchSettings {
  mode: Mode;
  sigma: Sigma;
  /** From where `random` and `saw` draw. */
  sigmaRange: Range;
  weights: Weights;
  seed: number;
}

export interface TestSet extends SearchSettings {
  tests: AdaptiveTest[];
  warnings: string[];
}

export const DEFAULT_SEARCH: SearchSettings = {
  mode: 'safe',
  sigma: 2,
  sigmaRange: { lower: 1, upper: 12 },
  weights: { measured: 0.4, valid: 0.6 },
  seed: 1,
};

export const widthOf = ({ lower, upper }: Range): number => upper - lower;
export const holds = ({ lower, upper }: Range, value: number): boolean => lower <= value && value <= upper;
export const clamp = (value: number, { lower, upper }: Range): number =>
  Math.min(upper, Math.max(lower, value));
export const exactly = (value: number): Bounds => ({ lower: value, expected: value, upper: value });
export const testIn = (test: AdaptiveTest, context = ''): AdaptiveTest =>
  test.inContexts?.get(context) ?? test;
export const canAdapt = (test: AdaptiveTest): boolean => !test.invariant && test.utilities.length > 0;

/**
 * The unit in which a ranged test's moves are measured: its written width. The width of a one-sided test says little,
 * since it reaches to a safety threshold, so that takes half of the way which its bound has left to go.
 */
export function scaleOf({ written, safety, open }: AdaptiveTest): number {
  const width = widthOf(written);
  return open ? Math.min(width, widthOf(safety) - width || width) / 2 : width;
}
