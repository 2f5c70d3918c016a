// Counts the work of a run, and says when it has run away.
import { types } from 'node:util';
import { formatDuration } from '../../../base/time/duration';
import { stallOfJob } from '../../../kernel/workers/watchdog';
import { fileId, type SendEvent } from '../runtime/internals';
import type { FlowRun } from '.';

/** More than this in one instant is a storm, whatever the flow. */
const MAX_STEPS_IN_AN_INSTANT = 500_000;
const LOOP_PASSES_PER_STEP = 100;
const BYTES_PER_STEP = 2000;
/** How far a message is searched for bytes and text. */
const MOST = { depth: 2, values: 16 };

function sizeOf(value: unknown, depth = 0): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (depth === MOST.depth || types.isProxy(value)) return 0;
  const keys = Array.isArray(value) ? value.keys() : Object.keys(value);
  let [size, left] = [0, MOST.values];
  for (const key of keys) {
    if (left-- === 0) break;
    // No getter runs.
    size += sizeOf(Object.getOwnPropertyDescriptor(value, key)?.value, depth + 1);
  }
  return size;
}

export class WorkMeter {
  total = 0;
  /** Why the run was stopped. */
  runaway?: string;
  hasStalled = false;
  busyNode: { id: string; _alias?: string } = { id: '' };
  private stepsThisInstant = 0;

  constructor(private readonly run: FlowRun) {}

  get busyPlace(): string {
    return this.busyNode.id ? this.run.plan.placeOf(fileId(this.busyNode)) : 'start-up';
  }

  beginInstant(): void {
    this.stepsThisInstant = 0;
  }

  /** A message along a wire, or a timer. */
  step(): void {
    this.spend(1);
    if (++this.stepsThisInstant > MAX_STEPS_IN_AN_INSTANT) {
      this.runAway(`more than ${MAX_STEPS_IN_AN_INSTANT} messages in one instant, as from a loop of wires`);
    }
    if (2 * this.stepsThisInstant > MAX_STEPS_IN_AN_INSTANT) this.run.footprint.entangle();
  }

  /** One pass of a loop in function code. It throws to end the loop. */
  loop(): void {
    // Each message on its way will be a step, so a loop that sends need not run to the limit by itself.
    this.spend(1 / LOOP_PASSES_PER_STEP, this.run.clock.hopsDue);
    const stall = stallOfJob();
    if (stall !== undefined) [this.runaway, this.hasStalled] = [stall, true];
    if (this.runaway !== undefined) throw new Error(this.runaway);
  }

  /**
   * Code that takes a length from its input makes a huge value in no time, and copying or tracing that would take
   * seconds, or all the memory. False if these messages are more than the run can afford.
   */
  affords(events: SendEvent[]): boolean {
    if (events[0]?.source.node.type !== 'function') return true;
    let steps = 0;
    for (const { msg } of events) steps += Math.floor(sizeOf(msg) / BYTES_PER_STEP);
    if (steps > 0) this.spend(steps);
    return steps === 0 || this.runaway === undefined;
  }

  spend(work: number, owed = 0): void {
    const { workLimit = Infinity, mutant } = this.run.job;
    this.total += work;
    if (this.total + owed > workLimit)
      this.runAway(`far more work than ${mutant ? 'the original does' : 'when it was approved'}`);
  }

  private runAway(cause: string): void {
    this.runaway ??= `${cause}, at ${formatDuration(this.run.clock.now)} around ${this.busyPlace}`;
  }
}
