import type { NodeAPI } from 'node-red';
import type { Json } from '../../../lib/base/input/json';
import { inTurns } from '../../../lib/base/time/pace';
import type { MonitorLink } from '../../../lib/probe/link';
import type { Specification, Views, Violation } from '../../../lib/spec';
import { shifted } from '../../../lib/spec/event-time';
import type { NodeParts } from '../shared/define-node';
import type { Keeper } from '../shared/keep';
import { LiveState, type Change, type Part } from './live-state';

/** Short enough that a step of the system's clock is soon in the file. */
const LONGEST_SLEEP_MS = 10_000;

/** A monitor inside a live Node-RED: on the steady clock, in turns with other nodes, and with a state that is kept. */
export class LiveLink implements MonitorLink {
  private readonly state: LiveState;
  private readonly keeper: Keeper<Change>;
  private onMissed?: (violation: Violation) => void;
  /** During a deploy a violation might find no node to take it, so missed deadlines wait. */
  private areFlowsRunning = false;
  private timer?: NodeJS.Timeout;
  private wakesAt = Infinity;
  private savedOffset = 0;

  constructor(
    RED: NodeAPI,
    { node, settings, keepState }: NodeParts<{ keep: boolean }>,
    specification: Specification,
  ) {
    const state = (this.state = new LiveState(specification, (warning) => node.warn(warning)));
    const started = (): void => {
      this.areFlowsRunning = true;
      this.wake();
    };
    const stopping = (): void => {
      this.areFlowsRunning = false;
      this.wakesAt = Infinity;
      clearTimeout(this.timer);
    };
    this.keeper = keepState<Part, Change>({
      keep: settings.keep,
      kind: 'monitor',
      plural: 'devices and deadlines',
      restore: async (saved) => {
        const isUnchanged = await state.restore(saved, this.keeper.clock.now());
        this.savedOffset = this.keeper.clock.offset();
        // Deadlines may run from the start, with no event to ask for a save.
        if (!isUnchanged) this.keeper.reset();
      },
      snapshot: () => state.snapshot(),
      closing: () => this.noteClockStep(),
    });
    RED.events.on('flows:started', started).on('flows:stopping', stopping);
    node.on('close', () => {
      RED.events.off('flows:started', started).off('flows:stopping', stopping);
      stopping();
      state.release();
    });
  }

  listen(onMissed: (violation: Violation) => void): void {
    this.onMissed = onMissed;
  }

  /** For a user who wants the monitor to forget all that it knows. */
  async reset(): Promise<void> {
    await this.keeper.run(async () => {
      await this.state.restore(undefined, this.keeper.clock.now());
      this.keeper.reset();
    });
    this.wake();
  }

  check(event: Json, _probe?: string, views?: Views): Violation | undefined | Promise<Violation | undefined> {
    const judge = (): Violation | undefined => {
      const { keeper, state } = this;
      const violation = state.monitor.check(event, views);
      keeper.record(() => (violation ? state.describe() : state.describe(event, views)));
      this.setTimer();
      return violation && shifted(violation, keeper.clock.offset());
    };
    return this.atThisMoment(judge, event);
  }

  /** Work that must wait for its turn is still done at the time at which it came. */
  private atThisMoment<Result>(work: () => Result, event?: Json): Result | Promise<Result> {
    const came = performance.now();
    return this.keeper.run(() => {
      const time = this.keeper.clock.now() - Math.floor(performance.now() - came);
      const { monitor, unreported } = this.state;
      if ((monitor.nextDeadline() ?? Infinity) > time && unreported.length === 0) {
        monitor.advance(time);
        return work();
      }
      const rest = inTurns<undefined>(this.catchUp(time));
      return rest ? rest.then(work) : work();
    }, event);
  }

  private *catchUp(time: number): Generator<void> {
    const { keeper, state } = this;
    const { monitor, unreported } = state;
    for (let due = -Infinity; due < time;) {
      // One instant at a time, as thousands of devices may fall silent together.
      const next = monitor.nextDeadline() ?? time;
      due = next > due ? Math.min(next, time) : time;
      for (const missed of monitor.advance(due)) unreported.push(missed);
      while (unreported.length > 0 && this.areFlowsRunning && this.onMissed) {
        this.onMissed(shifted(unreported.shift() as Violation, keeper.clock.offset()));
        yield;
      }
      yield;
    }
    if (unreported.length > 0 || state.hasSavedUnreported) keeper.reset();
    else keeper.record(() => state.describe());
  }

  private wake(): void {
    if (!this.onMissed) return;
    void this.atThisMoment(() => {
      this.wakesAt = Infinity;
      this.noteClockStep();
      this.setTimer();
    });
  }

  // A timer that is too early is left alone: a heartbeat moves its deadline with every event.
  private setTimer(): void {
    const deadline = this.state.monitor.nextDeadline() ?? Infinity;
    if (deadline >= this.wakesAt || !this.areFlowsRunning) return;
    const now = this.keeper.clock.now();
    const sleep = Math.min(Math.max(Math.ceil(deadline - now), 1), LONGEST_SLEEP_MS);
    clearTimeout(this.timer);
    this.wakesAt = Math.min(deadline, now + sleep);
    this.timer = setTimeout(() => this.wake(), sleep);
  }

  /** The next start tells how long it was stopped by the system's clock, so the file must know of each step. */
  private noteClockStep(): void {
    const offset = this.keeper.clock.offset();
    if (offset !== this.savedOffset) this.keeper.record(() => this.state.describe());
    this.savedOffset = offset;
  }
}
