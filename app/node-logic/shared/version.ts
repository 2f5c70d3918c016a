import { InputError } from '../../../lib/base/input/input-error';

/** The version of the settings that nodes save. Raising it takes a migration in `defineNode`. */
export const SETTINGS_VERSION = 1;

export function refuseNewer(saved: object | undefined): void {
  if (Number((saved as { version?: unknown } | undefined)?.version) > SETTINGS_VERSION)
    throw new InputError('this node was saved by a newer Shakedown; update the package');
}

const FORGETFUL_TYPES = ['shakedown-epl', 'shakedown-monitor', 'shakedown-class-model'];

/** Saved with no `keep`, these nodes started afresh at each deploy, and their flows may rely on that. */
export function impliedSettings(saved: object | undefined): { keep?: false } {
  const { type = '', version, keep } = (saved ?? {}) as { type?: string; version?: unknown; keep?: unknown };
  return Number(version) === 1 && keep === undefined && FORGETFUL_TYPES.includes(type) ? { keep: false } : {};
}
