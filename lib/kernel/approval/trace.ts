import type { ErrorLine } from '../../base/events/trace';
import { toJsonLines } from '../../base/input/json';
import type { RunError } from '../subject';

/** What stands before the events in an approved trace. */
export const errorLinesOf = (errors: RunError[]): string =>
  toJsonLines(
    errors.map(({ time, element, channel = element, message }): ErrorLine => ({
      time,
      channel,
      error: message,
    })),
  );
