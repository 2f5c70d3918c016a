import type { Violation } from '../../lib/spec';
import { weightOf } from '../../lib/base/structures/weight';
import { LIMITS } from '../limits';
import type { NumberedViolation } from '../observer';

export interface KeptViolation {
  violation: NumberedViolation;
  /** Of a refused event that had a number. */
  origin?: { sender: string; number: number };
}

/** The latest violations of all sessions, within a budget. */
export class KeptViolations {
  private readonly byId = new Map<number, KeptViolation & { weight: number }>();
  private readonly byOrigin = new Map<string, NumberedViolation>();
  private weight = 0;
  private oldest = 0;
  /** Ids in rising order. Those before `oldest` are gone. */
  private ids: number[] = [];

  constructor(private readonly onForget: (origin: NonNullable<KeptViolation['origin']>) => void) {}

  add({ violation, origin }: KeptViolation): void {
    const weight = weightOf(violation);
    this.byId.set(violation.id, { violation, origin, weight });
    this.ids.push(violation.id);
    if (origin) this.byOrigin.set(keyOf(origin.sender, origin.number), violation);
    this.weight += weight;
    while (this.byId.size > LIMITS.keptViolations || this.weight > LIMITS.keptViolationBytes) this.forget();
  }

  of(sender: string, number: number): NumberedViolation | undefined {
    return this.byOrigin.get(keyOf(sender, number));
  }

  /** The oldest with a higher id. Ids have gaps only where the monitor was restarted. */
  next(id: number): NumberedViolation | undefined {
    if (id >= (this.ids.at(-1) ?? 0)) return undefined;
    const kept =
      this.byId.get(id + 1) ??
      this.byId.get(this.ids.find((other, at) => at >= this.oldest && other > id) ?? 0);
    return kept?.violation;
  }

  /** Oldest first. */
  after(id: number): KeptViolation[] {
    const first = Math.max(this.oldest, this.ids.findLastIndex((other) => other <= id) + 1);
    return this.ids.slice(first).map((other) => {
      const { violation, origin } = this.byId.get(other) as KeptViolation;
      return { violation, origin };
    });
  }

  private forget(): void {
    const id = this.ids[this.oldest++] as number;
    const { origin, weight } = this.byId.get(id) as KeptViolation & { weight: number };
    this.byId.delete(id);
    this.weight -= weight;
    if (this.oldest >= LIMITS.keptViolations) [this.ids, this.oldest] = [this.ids.slice(this.oldest), 0];
    if (!origin) return;
    this.byOrigin.delete(keyOf(origin.sender, origin.number));
    this.onForget(origin);
  }
}

const keyOf = (sender: string, number: number): string => `${number} ${sender}`;

/** One huge event in an instance's past must not be repeated in each of its violations. */
export function clipped(violation: Violation): Violation {
  let room: number = LIMITS.explanationBytes;
  const fits = (value: unknown): boolean => {
    const weight = weightOf(value, room);
    if (weight > room) return false;
    room -= weight;
    return true;
  };
  const variables = Object.fromEntries(Object.entries(violation.variables).filter(fits));
  return { ...violation, variables, history: violation.history.toReversed().filter(fits).reverse() };
}
