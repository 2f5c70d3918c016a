import type { NodeAPI, NodeContextData } from 'node-red';
import { InputError, messageOf } from '../../../../lib/base/input/input-error';
import type { NodeParts } from '../define-node';

const SAVE_DELAY_MS = 1000;

export interface ContextPlace {
  /** In the node's own context. */
  key?: string;
  /** In its flow's, before the node's id. That is used where Node-RED wipes a node's own at each deploy. */
  flowKey: string;
  /** What messages call the state. */
  plural: string;
}

/**
 * A node's state in Node-RED's context. A recorded scenario puts it there, and so did version 1. The node itself writes
 * it only to a store that its settings name. Every call takes a callback, which a store without a cache insists on.
 */
export class ContextCopy {
  private timer?: NodeJS.Timeout;
  private unsaved?: () => unknown;
  private writing = Promise.resolve();
  private wasLoaded = false;

  private readonly context: NodeContextData;
  private readonly key: string;
  private readonly store?: string;

  constructor(
    RED: NodeAPI,
    private readonly parts: NodeParts<{ keep: boolean; store?: string }>,
    private readonly place: ContextPlace,
  ) {
    const { node, settings } = parts;
    const { contextStorage = {} } = RED.settings as { contextStorage?: object };
    const key = Object.keys(contextStorage).length > 0 ? place.key : undefined;
    this.context = key ? node.context() : node.context().flow;
    this.key = key ?? `${place.flowKey}_${node.id.replace(/\W/g, '_')}`;
    this.store = settings.store || undefined;
  }

  /** The state to start from, once, for a node that has none of its own. A copy that is out of date is deleted. */
  async load(hasOwn: boolean): Promise<unknown> {
    const { settings, isHeadless } = this.parts;
    const isFirst = !this.wasLoaded;
    this.wasLoaded = true;
    if (!isFirst || (hasOwn && this.store)) return undefined;
    const value = await new Promise((resolve, reject) => {
      this.context.get(this.key, this.store, (error: unknown, found: unknown) =>
        error && !hasOwn ? reject(new InputError(messageOf(error))) : resolve(found),
      );
    });
    if (value === undefined || value === null) return undefined;
    if (hasOwn || !settings.keep) await this.write(undefined);
    return hasOwn || !(settings.keep || isHeadless) ? undefined : value;
  }

  /** At most once a second, however fast the messages come. An undefined state clears the store. */
  saveSoon(state: () => unknown): void {
    if (!this.store || !this.parts.settings.keep) return;
    this.unsaved = state;
    this.timer ??= setTimeout(() => void this.flush(), SAVE_DELAY_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    const { unsaved } = this;
    this.timer = this.unsaved = undefined;
    return unsaved ? this.write(unsaved()) : this.writing;
  }

  private write(state: unknown): Promise<void> {
    const set = (): Promise<void> =>
      new Promise((resolve, reject) => {
        this.context.set(this.key, state, this.store, (error: unknown) =>
          error ? reject(error) : resolve(),
        );
      });
    const complain = (error: unknown): void =>
      this.parts.node.error(`the ${this.place.plural} cannot be stored: ${messageOf(error)}`, {});
    return (this.writing = this.writing.then(set).catch(complain));
  }
}
