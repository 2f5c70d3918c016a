import type { Bounds } from '../../../lib/adaptive/adaptive-test';
import type { Plotted } from '../../../lib/adaptive/report/plot';
import type { Point } from '../../../lib/adaptive/report/series';
import type { Change } from '../../../lib/adaptive/state';

export const DEFAULTS = {
  tests: '',
  keep: true,
  /** A context store that gets a copy of the state, if any does. */
  store: '',
};

export type AdaptiveSettings = typeof DEFAULTS;

/** What the route `report` answers: a line for every test, and one test in full. */
export interface Report {
  frozen: boolean;
  /** Whether the bounds outlast a restart. */
  persistent: boolean;
  tests: { name: string; faults: number }[];
  shown: Plotted & {
    summary: string;
    contexts: { context: string; bounds: Bounds }[];
    points: readonly Point[];
    history: Change[];
  };
}
