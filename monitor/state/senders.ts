import { LIMITS } from '../limits';
import type { SessionName } from '../observer';

export interface Sender {
  id: string;
  /** Every number below this has been judged or skipped. */
  next: number;
  /** The highest number whose violation is no longer kept, or -1. */
  forgotten: number;
}

/** How far each sender has come. They outlive a reset, as a retry may too. */
export class Senders {
  /** The one that has been silent longest comes first. */
  private readonly byId = new Map<string, Sender>();

  get size(): number {
    return this.byId.size;
  }

  /** A client may number its events for each session apart. */
  hear({ specification, session }: SessionName, name: string): Sender {
    const id = JSON.stringify([specification, session, name]);
    return this.add(this.byId.get(id) ?? { id, next: 0, forgotten: -1 });
  }

  add(sender: Sender): Sender {
    this.byId.delete(sender.id);
    this.byId.set(sender.id, sender);
    // Each deploy of a flow brings a new sender, so refusing new ones would in time refuse everyone.
    if (this.byId.size > LIMITS.senders) this.byId.delete(this.byId.keys().next().value as string);
    return sender;
  }

  forget(id: string, number: number): void {
    const sender = this.byId.get(id);
    if (sender) sender.forgotten = Math.max(sender.forgotten, number);
  }

  all(): Iterable<Sender> {
    return this.byId.values();
  }
}
