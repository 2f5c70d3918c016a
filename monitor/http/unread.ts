// Replies that a client does not read must not fill the monitor's memory.
import type { ServerResponse } from 'node:http';
import { LIMITS } from '../limits';

/** The system's own buffer takes a reply of this length. */
const SMALL_REPLY = 16 * 1024;

/** Hangs up on the clients that have been slowest, when too much waits to be read. */
export class UnreadReplies {
  private readonly lengths = new Map<ServerResponse, number>();
  private total = 0;

  /** Says how many characters a reply has in memory, until it is closed or this is called again. */
  note(response: ServerResponse, length: number): void {
    if (length < SMALL_REPLY || response.closed) return;
    if (!this.forget(response)) response.once('close', () => this.forget(response));
    this.lengths.set(response, length);
    this.total += length;
    for (const slowest of this.lengths.keys()) {
      if (this.total <= LIMITS.unreadCharacters || slowest === response) return;
      this.forget(slowest);
      slowest.destroy();
    }
  }

  private forget(response: ServerResponse): boolean {
    this.total -= this.lengths.get(response) ?? 0;
    return this.lengths.delete(response);
  }
}
