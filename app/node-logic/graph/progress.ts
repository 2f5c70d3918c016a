import type { NodeAPI } from 'node-red';
import { InputError } from '../../../lib/base/input/input-error';
import type { Json } from '../../../lib/base/input/json';
import { plural } from '../../../lib/base/text/words';
import { Follower, type SavedProgress } from '../../../lib/subjects/graph/follower';
import type { Model } from '../../../lib/subjects/graph/model';
import type { NodeParts } from '../shared/define-node';
import type { Keeper, Saved } from '../shared/keep';
import { ContextCopy } from '../shared/keep/context-copy';
import type { DEFAULTS } from './settings';

const DEVICES_PER_PART = 500;
/** Past this many moved devices, a snapshot is saved in their place. */
const MOST_MOVED = 100_000;
/** With the limit on devices, this bounds the node's memory. */
const LONGEST_DEVICE_NAME = 256;

/** A graph node's devices and coverage, which it keeps. */
export class Progress {
  follower: Follower;
  readonly keeper: Keeper<SavedProgress>;
  private readonly moved = new Set<string>();
  private savedArcs = 0;
  private readonly copy: ContextCopy;

  constructor(
    RED: NodeAPI,
    private readonly parts: NodeParts<typeof DEFAULTS>,
    private readonly model: Model,
  ) {
    this.follower = new Follower(model, parts.settings.restart);
    this.copy = new ContextCopy(RED, parts, { flowKey: 'shakedownGraph', plural: 'states' });
    this.keeper = parts.keepState<SavedProgress, SavedProgress>({
      keep: parts.settings.keep,
      plural: 'states',
      restore: (saved) => this.restore(saved),
      snapshot: () => this.pieces(this.follower.awayDevices(), true),
      changes: () => this.pieces(this.moved, this.follower.arcs !== this.savedArcs),
    });
  }

  take(device: string, event: string, fields: Json): ReturnType<Follower['take']> {
    if (device.length > LONGEST_DEVICE_NAME)
      throw new InputError(
        `a device's name may have ${LONGEST_DEVICE_NAME} characters, and this has ${device.length}`,
      );
    const step = this.follower.take(device, event, fields);
    if (step.legal) this.note(device);
    return step;
  }

  reset(device: string | undefined, withCoverage: boolean): void {
    this.follower.reset(device);
    if (withCoverage) this.follower.forgetCoverage();
    if (device === undefined || withCoverage) this.keeper.reset();
    else this.note(device);
  }

  private note(device: string): void {
    this.moved.add(device);
    this.keeper.changed();
    if (this.moved.size < MOST_MOVED) return;
    this.moved.clear();
    this.keeper.reset();
  }

  private *pieces(devices: Iterable<string>, withArcs: boolean): Generator<SavedProgress> {
    let piece: string[] = [];
    for (const device of devices) {
      if (piece.push(device) < DEVICES_PER_PART) continue;
      yield this.follower.save(piece, false);
      piece = [];
    }
    yield this.follower.save(piece, withArcs);
    this.moved.clear();
    this.savedArcs = this.follower.arcs;
  }

  private async restore(saved: Saved<SavedProgress, SavedProgress> | undefined): Promise<void> {
    const { node, settings } = this.parts;
    const follower = new Follower(this.model, settings.restart);
    const known = new Set(this.model.states.map(({ name }) => name));
    const lost = new Map<string, string>();
    const inContext = (await this.copy.load(saved !== undefined)) as SavedProgress | undefined;
    for (const pieces of saved ? [saved.parts, saved.changes] : [inContext ? [inContext] : []]) {
      for await (const piece of pieces) {
        follower.restore(piece);
        for (const [device, state] of piece.devices) {
          if (known.has(state.normalize())) lost.delete(device);
          else lost.set(device, state);
        }
      }
    }
    this.follower = follower;
    if (inContext) this.keeper.changed();
    const [state] = lost.values();
    if (state !== undefined)
      node.warn(
        `the model no longer has a state such as "${state}"; back at the start: ${plural(lost.size, 'device')}`,
      );
  }
}
