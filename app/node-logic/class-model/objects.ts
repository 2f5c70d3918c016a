import type { Node, NodeAPI } from 'node-red';
import type { LiveModel, LiveOptions } from '../../../lib/subjects/classes/live';
import type { Model } from '../../../lib/subjects/classes/model/elements';
import { messageOf } from '../../../lib/base/input/input-error';
import { classEngine } from '../shared/engines';
import { Store } from '../shared/store';
import type { ClassModelSettings } from './settings';

type Keeping = Pick<ClassModelSettings, 'setup' | 'keep' | 'store'> & { maxObjects: number };

export const firstState = (setup: string): { name: string; text: string } => ({
  name: 'first state',
  text: setup,
});

/** A node's objects: those of its first state, or those that it has kept. */
export class Objects {
  live: LiveModel;
  private readonly store?: Store;
  /** What cannot be read is not written over. */
  private maySave = true;

  /** Throws if the first state is faulty. */
  constructor(
    RED: NodeAPI,
    private readonly node: Node,
    private readonly model: Model,
    private readonly settings: Keeping,
  ) {
    if (settings.keep)
      this.store = new Store(RED, node, settings.store, { key: 'objects', plural: 'objects' });
    this.live = this.start();
  }

  /** Never fails: the node then goes on from its first state. */
  async resume(): Promise<void> {
    try {
      const stored = await this.store?.load();
      if (stored === undefined) return;
      this.live = await classEngine().LiveModel.resume(this.model, stored, this.options);
      const [first, ...others] = this.live.broken;
      if (first === undefined) return;
      const more = others.length > 0 ? `, and ${others.length} more` : '';
      this.node.warn(`the kept objects do not obey the model as it is now: ${first}${more}`);
    } catch (error) {
      this.maySave = false;
      this.node.error(
        `cannot go on with the kept objects: ${messageOf(error)}. The node runs from its first state, and stores nothing until it is reset`,
        {},
      );
    }
  }

  reset(): void {
    this.live = this.start();
    this.maySave = true;
    this.store?.saveSoon(() => undefined);
  }

  async flush(): Promise<void> {
    await this.store?.flush();
  }

  private start(): LiveModel {
    return classEngine().LiveModel.start(this.model, firstState(this.settings.setup), this.options);
  }

  private get options(): LiveOptions {
    const { store } = this;
    return {
      maxObjects: this.settings.maxObjects,
      save: store && ((state) => this.maySave && store.saveSoon(() => state)),
    };
  }
}
