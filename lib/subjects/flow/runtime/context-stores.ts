import { toTagged } from '../../../base/events/tagged';
import { InputError } from '../../../base/input/input-error';

/** Node-RED's memory store. */
interface Store {
  data: object;
  set(scope: string, key: string | string[], value: unknown, ...rest: unknown[]): void;
  _getOne(scope: string, key: string): unknown;
}

/** `owner` is `global`, or the id of a tab, of a subflow's instance or of a node. */
export interface ContextListener {
  read(owner: string, key: string, value: unknown): void;
  written(owner: string, key: string, value: unknown): void;
}

export type MakeStore = () => Store;

export interface ContextSetup {
  /** Whether each store outlives a restart, by name. */
  persistent: Map<string, boolean>;
  defaultStore: string;
  /** A fresh `functionGlobalContext`. */
  globals(): object;
}

/** The user's context stores, each in memory. An undeclared name would share the default store, and keys would collide. */
export class ContextStores {
  private readonly stores: Map<string, Store>;

  constructor(
    private readonly setup: ContextSetup,
    makeStore: MakeStore,
  ) {
    this.stores = new Map([...setup.persistent.keys()].map((name) => [name, makeStore()]));
  }

  /** Tells the listener, while there is one, of each access. */
  overhear(current: () => ContextListener | undefined): void {
    for (const store of this.stores.values()) {
      const [get, set] = [store._getOne.bind(store), store.set.bind(store)];
      store._getOne = (scope, key) => {
        const value = get(scope, key);
        if (typeof key === 'string') current()?.read(scope, key, value);
        return value;
      };
      store.set = (scope, key, value, ...rest) => {
        if (typeof key === 'string') current()?.written(scope, key, value);
        set(scope, key, value, ...rest);
      };
    }
  }

  /** Node-RED's `contextStorage` setting. */
  storageSetting(): object {
    const modules = [...this.stores].map(([name, store]): [string, object] => [
      name,
      { module: () => store },
    ]);
    return { default: this.setup.defaultStore, ...Object.fromEntries(modules) };
  }

  get(storeName: string | undefined, scope: string, key: string): unknown {
    return this.named(storeName)._getOne(scope, key);
  }

  set(storeName: string | undefined, scope: string, key: string, value: unknown): void {
    this.named(storeName).set(scope, key, value);
  }

  private named(storeName: string | undefined): Store {
    const name = storeName === undefined || storeName === 'default' ? this.setup.defaultStore : storeName;
    const store = this.stores.get(name);
    if (!store) {
      throw new InputError(
        `there is no context store "${name}"; the flow has ${[...this.stores.keys()].join(', ')}`,
      );
    }
    return store;
  }

  /** Saves the persistent stores as a file store does, as JSON, which turns a Date into text. The result loads them. */
  save(): () => void {
    const saved = [...this.stores]
      .filter(([name]) => this.setup.persistent.get(name))
      .map(([, store]): [Store, string] => [store, asJson(store.data)]);
    return () => {
      for (const [store, json] of saved) store.data = JSON.parse(json) as object;
    };
  }
}

function asJson(data: object): string {
  try {
    return JSON.stringify(data);
  } catch {
    // The file store cuts cycles too.
    return JSON.stringify(toTagged(data));
  }
}
