import { InputError } from '../../../lib/base/input/input-error';

/** The version of the settings that nodes save. Raising it takes a migration in `defineNode`. */
export const SETTINGS_VERSION = 1;

export function refuseNewer(saved: object | undefined): void {
  if (Number((saved as { version?: unknown } | undefined)?.version) > SETTINGS_VERSION)
    throw new InputError('this node was saved by a newer Shakedown; update the package');
}
