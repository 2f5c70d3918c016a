import type { NumberedViolation, ServiceView } from '../observer';
import { channelOfViolation } from './channel';
import { rowOf } from './explanation';
import { preview } from './preview';
import type { Some, ViolationRow } from './protocol';
import type { Selection } from './selection';

const SHOWN = 20;
const HELD = 100;
const HELD_LENGTH = 32_000;

/** The service's violations. In a flood it drops them faster than anyone clicks, so those shown are held on to. */
export class Violations {
  private readonly held = new Map<number, NumberedViolation>();

  constructor(private readonly view: ServiceView) {}

  /** Newest first. */
  list(selection: Selection): Some<ViolationRow> {
    const found = this.view
      .violations(0)
      .filter(
        (violation) =>
          selection.covers(violation.specification) &&
          [violation.session, channelOfViolation(violation), violation.reason].some(selection.finds),
      );
    const shown = found.slice(-SHOWN);
    for (const violation of shown) this.hold(violation);
    return { items: shown.map(rowOf).reverse(), total: found.length };
  }

  find(id: number): NumberedViolation | undefined {
    const violation = this.held.get(id) ?? this.view.violations(id - 1)[0];
    if (violation?.id !== id) return undefined;
    this.hold(violation);
    return violation;
  }

  private hold(violation: NumberedViolation): void {
    if (!this.held.delete(violation.id) && !isSmall(violation)) return;
    this.held.set(violation.id, violation);
    const [oldest = 0] = this.held.keys();
    if (this.held.size > HELD) this.held.delete(oldest);
  }
}

function isSmall({ event = null, variables, history }: NumberedViolation): boolean {
  const parts = [event, variables, history.map((witness) => witness.event)];
  return preview(parts, HELD_LENGTH, HELD_LENGTH).length < HELD_LENGTH;
}
