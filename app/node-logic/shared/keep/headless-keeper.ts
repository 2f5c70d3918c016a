import type { Node } from 'node-red';
import { messageOf } from '../../../../lib/base/input/input-error';
import { systemClock } from '../../../../lib/base/time/steady-clock';
import type { KeptStates } from '../../../../lib/subjects/flow/runtime/node-pack';
import { WorkQueue, type Work } from '../work-queue';
import type { Keeper, NodeState } from './contract';

async function* copies<Item>(items: Iterable<unknown>): AsyncGenerator<Item> {
  for (const item of items) yield JSON.parse(JSON.stringify(item)) as Item;
}

/** Keeps a node's state over the restarts within one headless run. It has no file and no timer. */
export class HeadlessKeeper<Part, Change> implements Keeper<Change> {
  readonly clock = systemClock;
  readonly isLasting = true;
  isHeld = false;
  private readonly queue = new WorkQueue(false);

  constructor(node: Node, state: NodeState<Part, Change>, { snapshots }: KeptStates) {
    const snapshot = snapshots.get(node.id);
    const saved = snapshot && { parts: copies<Part>(snapshot()), changes: copies<Change>([]) };
    const restore = async (): Promise<void> => {
      // Never at once, as `restore` may use the keeper that is being made.
      await Promise.resolve();
      try {
        await state.restore(saved);
      } catch (error) {
        this.isHeld = state.waitsForReset === true;
        node.error(`cannot go on with the kept ${state.plural}: ${messageOf(error)}`, {});
        await state.restore(undefined);
      }
    };
    this.queue.run(restore).catch((error: unknown) => node.error(messageOf(error), {}));
    // The snapshot is taken only if the node starts again.
    if (state.keep) snapshots.set(node.id, () => state.snapshot());
    if (state.closing) node.on('close', () => void state.closing?.(false));
  }

  run<Result>(work: Work<Result>): Result | Promise<Result> {
    return this.queue.run(work);
  }

  runFirst(work: () => Promise<void>): Promise<void> {
    return this.queue.runFirst(work);
  }

  record(): void {}

  changed(): void {}

  lastSaved(): never {
    throw new Error('a headless run saves nothing');
  }

  reset(): void {
    this.isHeld = false;
  }
}
