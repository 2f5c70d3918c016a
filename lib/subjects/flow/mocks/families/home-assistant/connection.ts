import type { Message } from '../../../runtime/internals';
import type { Companion } from './server/companion';
import type { Entity, Home, HomeEvent } from './server/home';
import type { Connection } from './package';

type Listener = (value: never) => void;
type Subscription = (event: HomeEvent) => void;

/** A server node's link to the Home Assistant in memory. */
export class HomeConnection implements Connection {
  /** Not a copy, so that a node finds at once all that one scenario line sets. */
  readonly states: Record<string, Entity>;
  private readonly subscriptions = new Set<Subscription>();
  private readonly watchers: (() => void)[] = [];
  private isClosed = false;

  constructor(
    private readonly home: Home,
    private readonly companion: Companion,
    readonly sendMessagePromise: (request: Message) => Promise<unknown>,
    private readonly isHeard: (event: HomeEvent) => boolean,
  ) {
    this.states = home.states;
    home.listeners.add(this.hear);
  }

  private readonly hear = (event: HomeEvent): void => {
    for (const subscription of this.subscriptions) subscription(event);
  };

  watchRegistry(name: string, listener: Listener): void {
    const watcher = (): void => listener(this.home.registry.list(name.replace(/s$/, '')) as never);
    this.watchers.push(watcher);
    this.home.registry.watchers.add(watcher);
    watcher();
  }

  async subscribeEvents(listener: Listener, type?: string): Promise<() => void> {
    if (type === 'nodered') listener({ data: { type: 'loaded', version: '4.1.0' } } as never);
    return this.subscribe((event) => {
      if ((type === undefined || type === event.event_type) && this.isHeard(event))
        this.deliver(listener, event);
    });
  }

  async subscribeMessage(listener: Listener, request: Message): Promise<() => void> {
    if (request.type === 'nodered/discovery') this.companion.discover(request);
    return this.subscribe((event) => {
      const notice = this.companion.notice(request, event);
      if (notice) this.deliver(listener, notice);
    });
  }

  close(): void {
    this.isClosed = true;
    this.home.listeners.delete(this.hear);
    for (const watcher of this.watchers) this.home.registry.watchers.delete(watcher);
  }

  private subscribe(subscription: Subscription): () => Promise<void> {
    this.subscriptions.add(subscription);
    return async () => void this.subscriptions.delete(subscription);
  }

  /** As a hop, so that it is counted, and nodes hear events in their order. */
  private deliver(listener: Listener, message: object): void {
    setImmediate(() => this.isClosed || listener(message as never));
  }
}
