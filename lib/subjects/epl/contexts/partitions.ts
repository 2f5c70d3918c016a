import type { Span } from '../../../base/text/splice';
import type { CompiledStatement, Compiler, Handle, Host } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import { type Deployed, Instance, type Partition } from '../runtime/instance';
import type { EplEvent, EventType } from '../types';
import type { Boundary } from './boundaries';

export interface Context {
  /** The type of `context`. */
  type: EventType;
  /** The statements that run in each partition. */
  members: Deployed[];
  /** Begins and ends the partitions. */
  controller: CompiledStatement;
  /** These throw if a statement that reads those types, or a named window that is `like` one, cannot be in it. */
  admitReader(read: Set<EventType>, at: Span): void;
  admitWindow(window: EventType, like: EventType | undefined, at: Span): void;
  keyOf?: Compiler['partitionKey'];
}

/** An event for a new partition to see. */
export type Cause = [EventType, EplEvent];

/** Starts and stops a context's statements. */
export class Partitions {
  readonly members: Deployed[] = [];
  private count = 0;

  constructor(
    private readonly name: string,
    readonly dispatcher: Dispatcher,
    private readonly controller: Deployed,
  ) {}

  /** The event in hand, with the type that it was sent as. */
  causeOf(event: EplEvent): Cause[] {
    return this.dispatcher.channel ? [[this.dispatcher.channel.type, event]] : [];
  }

  begin(host: Host, given: Omit<Partition, 'id'>, causes: Cause[], end?: Boundary, ended?: () => void): void {
    const { dispatcher } = this;
    const partition = {
      ...given,
      id: this.count,
      properties: { name: this.name, id: this.count++, ...given.properties } as EplEvent,
    };
    const instances = this.members.map((member) => member.instanceIn(dispatcher, partition));
    host.retain(1);
    if (end) {
      const watcher = new Instance(dispatcher, this.controller, partition);
      let watch: Handle | undefined;
      const finish = (tags: EplEvent): void => {
        watch?.cancel();
        partition.properties = { ...partition.properties, ...tags };
        for (const instance of [...instances, watcher]) instance.close();
        host.retain(-1);
        ended?.();
      };
      dispatcher.within(watcher, () => {
        watcher.openLocals();
        if (end.due) partition.properties.endTime = end.due(host.now());
        watch = end.watch(watcher, (tags) => watcher.alive && finish(tags));
      });
    }
    for (const instance of instances) instance.open();
    for (const [type, event] of causes) dispatcher.replay(dispatcher.index.channel(type), event, partition);
  }
}
