// Follows live events through a model, for one device or for many.
import { InputError } from '../../base/input/input-error';
import { fieldOf, type Json, type JsonObject } from '../../base/input/json';
import {
  arcCount,
  exitsOf,
  finishPoint,
  slotOf,
  stateAt,
  statePoint,
  type Model,
  type Transition,
} from './model';
import { mayEnd, situationKey, startOf, stepOf, variablesIn, type Situation, type Step } from './walk';

const MOST_DEVICES = 100_000;

/** By name, so that it outlives edits of the model. */
export interface SavedProgress {
  devices: [device: string, state: string, variables?: JsonObject][];
  /** Null stands for the arc to `]`. `rank` tells apart the transitions of one event. */
  arcs: [state: string, event: string | null, rank?: number][];
}

export class Follower {
  readonly total: number;
  private readonly start: Situation;
  /** Only those away from the start. */
  private readonly devices = new Map<string, Situation>();
  /** By the point that a run would name. A number is the state of an arc to `]`. */
  private readonly covered = new Map<string, Transition | number>();

  /** With `restarts`, an event that a final state refuses may open a new sequence. */
  constructor(
    readonly model: Model,
    private readonly restarts = false,
  ) {
    this.total = arcCount(model);
    this.start = startOf(model).after;
    this.forgetCoverage();
  }

  get arcs(): number {
    return this.covered.size;
  }

  situationOf(device: string): Situation {
    return this.devices.get(device) ?? this.start;
  }

  stateOf(device: string): number {
    return this.situationOf(device).state;
  }

  /** `data` has the event's fields. */
  take(device: string, event: string, data?: Json): Step {
    let step = stepOf(this.model, this.situationOf(device), event, data);
    // A guard that refuses is a fault of the sequence, and does not end it.
    if (!step.legal && step.obstacle === undefined && this.restarts && mayEnd(this.model, step.after)) {
      const opening = stepOf(this.model, this.start, event, data);
      if (!opening.legal) return step;
      this.reset(device);
      step = opening;
    }
    if (!step.legal) return step;
    this.move(device, step.after);
    for (const each of step.taken) this.covered.set(slotOf(each), each);
    return step;
  }

  /** Ends a device's sequence, or everyone's. */
  reset(device?: string): void {
    for (const each of device === undefined ? [...this.devices.keys()] : [device]) {
      if (mayEnd(this.model, this.situationOf(each))) this.coverFinish(this.stateOf(each));
      this.devices.delete(each);
    }
  }

  forgetCoverage(): void {
    this.covered.clear();
    for (const each of startOf(this.model).taken) this.covered.set(slotOf(each), each);
  }

  /** The points of a drawing that events have reached. */
  reached(): Set<string> {
    const states = [...this.covered.values()].map((arc) => (typeof arc === 'number' ? arc : arc.to));
    return new Set([...this.covered.keys(), ...[0, ...states].map(statePoint)]);
  }

  /** Those that are not at the start. */
  awayDevices(): IterableIterator<string> {
    return this.devices.keys();
  }

  /** All of it, or a piece. `restore` takes pieces one after another. */
  save(devices: Iterable<string> = this.awayDevices(), withArcs = true): SavedProgress {
    const { model } = this;
    const nameOf = (state: number): string => stateAt(model, state).name;
    return {
      devices: Array.from(devices, (device) => {
        const situation = this.situationOf(device);
        return model.variables.length > 0
          ? [device, nameOf(situation.state), variablesIn(model, situation)]
          : [device, nameOf(situation.state)];
      }),
      arcs: Array.from(withArcs ? this.covered.values() : [], (arc) => {
        if (typeof arc === 'number') return [nameOf(arc), null];
        return arc.rank ? [nameOf(arc.from), arc.event, arc.rank] : [nameOf(arc.from), arc.event];
      }),
    };
  }

  /** A device whose state is no longer in the model is at the start, and a new variable has its first value. */
  restore({ devices, arcs }: SavedProgress): void {
    const { model, start } = this;
    const states = new Map(model.states.map(({ name }, state) => [name, state]));
    for (const [device, name, saved = {}] of devices) {
      const state = states.get(name.normalize());
      const values = model.variables.map(
        (each, index) =>
          (Object.hasOwn(saved, each.name) ? fieldOf(saved, each.name) : start.values[index]) ?? null,
      );
      this.move(device, state === undefined ? start : { state, values });
    }
    for (const [name, event, rank = 0] of arcs) {
      const from = states.get(name.normalize());
      if (from === undefined) continue;
      const transition = event === null ? undefined : exitsOf(model, from).get(event.normalize())?.[rank];
      if (transition) this.covered.set(slotOf(transition), transition);
      else if (event === null && stateAt(model, from).final) this.coverFinish(from);
    }
  }

  private move(device: string, situation: Situation): void {
    if (situation.state === this.start.state && situationKey(situation) === situationKey(this.start))
      return void this.devices.delete(device);
    if (this.devices.size >= MOST_DEVICES && !this.devices.has(device))
      throw new InputError(
        `more devices are under way than the limit of ${MOST_DEVICES}; send msg.reset for those that are done`,
      );
    this.devices.set(device, situation);
  }

  private coverFinish(state: number): void {
    if (this.model.kind === 'esg') this.covered.set(finishPoint(state), state);
  }
}
