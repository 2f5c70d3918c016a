// The ways to make more of a try that came to an edit: the order, pace, time and bad input that tell versions apart.
import { clocks, moments } from './clock';
import { beginnings, bursts, overlaps, partners, pauses, repeats, restarts, waits } from './order';
import type { Twist } from './twist';
import { boundaries, failures, oddReadings, oddShapes } from './values';

/** Those of a good day come first. */
export const TWISTS: Twist[] = [
  waits,
  partners,
  boundaries,
  repeats,
  beginnings,
  pauses,
  bursts,
  moments,
  clocks,
  overlaps,
  restarts,
  failures,
  oddReadings,
  oddShapes,
];
