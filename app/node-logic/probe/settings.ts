import type { DurationRange } from '../../../lib/base/time/duration';

export const DEFAULTS = {
  monitor: '',
  event: '',
  eventType: 'str',
  value: 'payload',
  valueType: 'msg',
  watch: 'input',
  scope: [] as string[],
  block: false,
  timeLimit: '2s',
  unanswered: 'block',
};

export type ProbeSettings = typeof DEFAULTS;

/** How long a message may wait for its verdict. */
export const TIME_LIMIT: DurationRange = { least: 1, most: 60_000, words: 'from 1ms to 1min' };

/** Whether a message goes on when its event gets no verdict, for whatever cause. */
export const passesUnchecked = ({ block, unanswered }: ProbeSettings): boolean =>
  !block || unanswered === 'pass';
