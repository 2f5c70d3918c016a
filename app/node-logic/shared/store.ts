import type { Node, NodeAPI, NodeContextData } from 'node-red';
import { InputError, messageOf } from '../../../lib/base/input/input-error';

const SAVE_DELAY_MS = 1000;

type Stores = Record<string, string | { module?: unknown } | undefined>;

const storesOf = (RED: NodeAPI): Stores => (RED.settings as { contextStorage?: Stores }).contextStorage ?? {};

/** Where a node's state is kept. Every call takes a callback, which a store without a cache insists on. */
export class Store {
  private timer?: NodeJS.Timeout;
  private unsaved?: () => unknown;
  private writing = Promise.resolve();

  private readonly context: NodeContextData;
  private readonly key: string;

  constructor(
    RED: NodeAPI,
    private readonly node: Node,
    private readonly name: string,
    /** `plural` is what messages call the state. */
    private readonly words: { key: string; plural: string },
  ) {
    // Where no store is configured, Node-RED wipes a node's own context at each deploy, though not its flow's.
    const keepsOwn = Object.keys(storesOf(RED)).length > 0;
    this.context = keepsOwn ? node.context() : node.context().flow;
    this.key = keepsOwn ? words.key : `${words.key}_${node.id.replace(/\W/g, '_')}`;
  }

  load(): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.context.get(this.key, this.name || undefined, (error: unknown, value: unknown) => {
        if (error)
          reject(new InputError(`the stored ${this.words.plural} cannot be read: ${messageOf(error)}`));
        else resolve(value);
      });
    });
  }

  /** At most once a second, however fast the messages come. An undefined state clears the store. */
  saveSoon(state: () => unknown): void {
    this.unsaved = state;
    // For a recording, which cannot wait.
    Object.assign(this.node, { latestState: state });
    this.timer ??= setTimeout(() => void this.flush(), SAVE_DELAY_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    if (!this.unsaved) return this.writing;
    const state = this.unsaved();
    this.timer = this.unsaved = undefined;
    const write = (): Promise<void> =>
      new Promise((resolve, reject) => {
        this.context.set(this.key, state, this.name || undefined, (error: unknown) =>
          error ? reject(error) : resolve(),
        );
      });
    const complain = (error: unknown): void =>
      this.node.error(`the ${this.words.plural} cannot be stored: ${messageOf(error)}`, {});
    return (this.writing = this.writing.then(write).catch(complain));
  }
}

/** Follows Node-RED: an unknown name means the default store, which is the one so called, or else the first. */
export function isPersistent(RED: NodeAPI, name: string): boolean {
  const stores = storesOf(RED);
  const chosen = stores[name] ?? stores.default ?? Object.values(stores)[0];
  const store = typeof chosen === 'string' ? stores[chosen] : chosen;
  return typeof store === 'object' && store.module !== 'memory';
}
