import { parseDuration } from '../../lib/base/time/duration';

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

const MAX_TIME_LIMIT_MS = 60_000;

/** How long a message may wait for its verdict, if the setting is valid. Empty is the default. */
export function timeLimitOf(typed: string | number | undefined): number | undefined {
  const limit = parseDuration(String(typed ?? '').trim() || DEFAULTS.timeLimit) ?? 0;
  return limit >= 1 && limit <= MAX_TIME_LIMIT_MS ? limit : undefined;
}

/** Whether a message goes on when its event gets no verdict, for whatever cause. */
export const passesUnchecked = ({ block, unanswered }: ProbeSettings): boolean =>
  !block || unanswered === 'pass';
