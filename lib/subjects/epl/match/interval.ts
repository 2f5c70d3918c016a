// `interval 5 sec [or terminated]`: matches wait in case they grow.
import { bisect } from '../../../base/structures/bisect';
import type { Alarm, Host } from '../runtime/contracts';
import type { Stepper, Termination } from './stepper';
import { rowsOf, type Trail } from './trail';
import type { Variable } from './variables';
import { persistTimer } from '../runtime/persist-timer';
import type { Archive } from '../state/archive';

export interface Interval {
  /** Its length from now on (1) or up to now (-1), which differ for months. */
  period(direction: 1 | -1): number;
  orTerminated: boolean;
}

export class WaitingRoom {
  /** By the time of their first rows. */
  private readonly waiting = new Map<number, Trail[]>();
  /** The keys of `waiting`, in ascending order. */
  private times: number[] = [];
  private timer: Alarm | undefined = undefined;

  constructor(
    private readonly host: Host,
    private readonly interval: Interval,
    private readonly variables: Variable[],
    private readonly stepper: Stepper,
    private readonly release: (matches: Trail[]) => void,
  ) {}

  /** Whether the match is made to wait. As in Esper, one that first ends in the interval's second half is not. */
  holds(match: Trail): boolean {
    if (this.interval.orTerminated && this.stepper.nextAfter(match).length === 0) return false;
    const { startedAt } = match;
    const period = this.interval.period(1);
    const peers = this.waiting.get(startedAt);
    if (peers) {
      peers.push(match);
    } else {
      if (2 * (this.host.now() - startedAt) >= period) return false;
      this.waiting.set(startedAt, [match]);
      this.times.splice(this.placeOf(startedAt), 0, startedAt);
      this.timer ??= this.host.schedule(startedAt + period, () => this.ring());
    }
    this.host.retain(1);
    return true;
  }

  /** Moves to `ended` the matches that the terminated trail would have lengthened. */
  terminate(termination: Termination, ended: Trail[]): void {
    const { startedAt } = termination.trail;
    const peers = this.waiting.get(startedAt);
    if (!peers) return;
    const staying: Trail[] = [];
    const endedBy = this.testFor(termination);
    for (const match of peers) (endedBy(match) ? ended : staying).push(match);
    this.host.retain(staying.length - peers.length);
    if (staying.length > 0) {
      this.waiting.set(startedAt, staying);
      return;
    }
    this.waiting.delete(startedAt);
    this.times.splice(this.placeOf(startedAt), 1);
    if (this.times.length === 0) this.clear();
  }

  clear(): void {
    this.timer?.cancel();
    this.timer = undefined;
    for (const peers of this.waiting.values()) this.host.retain(-peers.length);
    this.waiting.clear();
    this.times = [];
  }

  persist(archive: Archive): void {
    archive.map(this.waiting);
    this.times = archive.value(this.times);
    this.timer = persistTimer(archive, this.host, this.timer, () => this.ring());
  }

  private ring(): void {
    const period = this.interval.period(-1);
    const due = this.times.splice(0, this.placeOf(this.host.now() - period + 1)).flatMap((time) => {
      const peers = this.waiting.get(time) ?? [];
      this.waiting.delete(time);
      return peers;
    });
    this.host.retain(-due.length);
    const [next] = this.times;
    this.timer = next === undefined ? undefined : this.host.schedule(next + period, () => this.ring());
    this.release(due);
  }

  /** A match is ended if it has the trail's single rows, and its groups agree with the trail's as far as both go. */
  private testFor({ trail, state }: Termination): (match: Trail) => boolean {
    const groups = this.variables.map((variable) => (variable.group ? rowsOf(trail, variable) : null));
    const agrees = (match: Trail, variable: Variable): boolean => {
      const { slot } = variable;
      if (!variable.group)
        return match.frame[slot] === (variable === state.variable ? null : trail.frame[slot]);
      const rows = rowsOf(match, variable);
      const own = groups[slot];
      return !rows || (!!own && rows.every((row, index) => index >= own.length || row === own[index]));
    };
    return (match) =>
      match.first === trail.first && this.variables.every((variable) => agrees(match, variable));
  }

  /** How many of the times are before `time`. */
  private placeOf(time: number): number {
    return bisect(this.times, (each) => each >= time);
  }
}
