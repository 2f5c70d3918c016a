// Follows live events through a model, for one device or for many.
import { InputError } from '../../base/input/input-error';
import { arcCount, exitsOf, finishPoint, stateAt, statePoint, type Model } from './model';
import { slotOf, stepOf, type Step } from './walk';

const MOST_DEVICES = 100_000;

/** By name, so that it outlives edits of the model. */
export interface SavedProgress {
  devices: [device: string, state: string][];
  arcs: [state: string, event: string | null][];
}

export class Follower {
  readonly total: number;
  /** Only those away from the start. */
  private readonly devices = new Map<string, number>();
  /** By the point that a run would name. */
  private readonly covered = new Map<string, [state: number, event: string | null]>();

  /** With `restarts`, an event that a final state refuses may open a new sequence. */
  constructor(
    readonly model: Model,
    private readonly restarts = false,
  ) {
    this.total = arcCount(model);
  }

  get arcs(): number {
    return this.covered.size;
  }

  stateOf(device: string): number {
    return this.devices.get(device) ?? 0;
  }

  take(device: string, event: string): Step {
    let step = stepOf(this.model, this.stateOf(device), event);
    if (
      !step.legal &&
      this.restarts &&
      stateAt(this.model, step.from).final &&
      exitsOf(this.model, 0).has(event)
    ) {
      this.reset(device);
      step = stepOf(this.model, 0, event);
    }
    if (!step.legal) return step;
    this.move(device, step.to);
    this.cover(step.from, event);
    return step;
  }

  /** Ends a device's sequence, or everyone's. */
  reset(device?: string): void {
    for (const each of device === undefined ? [...this.devices.keys()] : [device]) {
      this.cover(this.stateOf(each), null);
      this.devices.delete(each);
    }
  }

  forgetCoverage(): void {
    this.covered.clear();
  }

  /** The points of a drawing that events have reached. */
  reached(): Set<string> {
    const states = [...this.covered.values()].map(([from, event]) =>
      event === null ? from : stepOf(this.model, from, event).to,
    );
    return new Set([...this.covered.keys(), ...[0, ...states].map(statePoint)]);
  }

  /** Those that are not at the start. */
  awayDevices(): IterableIterator<string> {
    return this.devices.keys();
  }

  /** All of it, or a piece. `restore` takes pieces one after another. */
  save(devices: Iterable<string> = this.awayDevices(), withArcs = true): SavedProgress {
    const nameOf = (state: number): string => stateAt(this.model, state).name;
    return {
      devices: Array.from(devices, (device) => [device, nameOf(this.stateOf(device))]),
      arcs: [...(withArcs ? this.covered.values() : [])].map(([state, event]) => [nameOf(state), event]),
    };
  }

  /** A device whose state is no longer in the model is at the start. */
  restore({ devices, arcs }: SavedProgress): void {
    const states = new Map(this.model.states.map(({ name }, state) => [name, state]));
    for (const [device, name] of devices) this.move(device, states.get(name) ?? 0);
    for (const [name, event] of arcs) if (states.has(name)) this.cover(states.get(name) as number, event);
  }

  private move(device: string, state: number): void {
    if (state === 0) return void this.devices.delete(device);
    if (this.devices.size >= MOST_DEVICES && !this.devices.has(device))
      throw new InputError(
        `more devices are under way than the limit of ${MOST_DEVICES}; send msg.reset for those that are done`,
      );
    this.devices.set(device, state);
  }

  /** Null stands for the arc to `]`. Passes over an arc that the model lacks. */
  private cover(from: number, event: string | null): void {
    const exists =
      event === null
        ? this.model.kind === 'esg' && stateAt(this.model, from).final
        : exitsOf(this.model, from).has(event);
    if (exists) this.covered.set(event === null ? finishPoint(from) : slotOf({ from, event }), [from, event]);
  }
}
