export const TYPE = 'shakedown-graph';

export const DEFAULTS = {
  model: '',
  /** The message property that names the event. */
  property: 'payload',
  /** The one that tells devices apart, if any does. */
  key: '',
  restart: false,
  interval: '250ms',
  negative: false,
  keep: true,
};

/** The node works out tests on Node-RED's own thread, so it does so only for models that take no time. */
export const MOST_ARCS_FOR_TESTS = 2000;
export const MOST_TRIES_FOR_TESTS = 8000;

export type Preview =
  { summary: string; image?: string; warnings: string[] } | { error: string; line?: number; column?: number };
