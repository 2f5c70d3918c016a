// What an MQTT message still means to a rule when it comes late.
import type { Json } from '../../base/input/json';
import type { RuleOutline } from './outline';

export type Lateness = 'held' | 'retained';

/**
 * One that a broker held during an outage has no known time, so it counts towards no rate. A retained one tells how
 * things stand: it can open an order, and is too old to break any rule.
 */
export function countsLate(
  { type, mentions: [before, never] }: RuleOutline,
  event: Json,
  lateness: Lateness,
): boolean {
  if (lateness === 'held') return type !== 'rate';
  return type === 'order' && before?.fits(event) === true && !never?.fits(event);
}
