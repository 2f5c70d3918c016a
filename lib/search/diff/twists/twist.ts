import type { RunSettings } from '../../../base/events/event';
import type { Json } from '../../../base/input/json';
import type { Search } from '../../engine/search';
import type { Script, Step } from '../../inputs/script';

export interface TwistContext {
  search: Search;
  settings: RunSettings;
  /** The constants that only one version has. */
  edited: Json[];
}

/** Gives scripts like this one. None, if it does not apply. */
export type Twist = (script: Script, context: TwistContext) => Script[];

/** A script with more steps is not played twice. */
export const LONGEST_REPEATED = 6;

/** The steps, with this gap before the first. */
export const after = (gap: number, [first, ...rest]: readonly Step[]): Step[] =>
  first ? [{ ...first, gap }, ...rest] : [];
