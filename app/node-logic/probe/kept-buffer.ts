import { messageOf } from '../../../lib/base/input/input-error';
import { isJsonObject } from '../../../lib/base/input/json';
import { plural } from '../../../lib/base/text/words';
import type { HttpLink } from '../../../lib/probe/http-link';
import type { PendingEvent } from '../../../lib/probe/outbox';
import type { ProbeHub } from '../../../lib/probe/probe-hub';
import type { NodeParts } from '../shared/define-node';
import type { Keeper, Saved } from '../shared/keep';

/** Where the link stands. It follows the events that it counts. */
interface Standing {
  base: string;
  /** How many of the latest events still wait. */
  waiting: number;
  after?: number;
}

type StoredEvent = [sender: string, number: number, time: number, probe: string, json: string];
type Piece = Standing | StoredEvent;

export interface BufferOptions {
  /** The service's URL. */
  base: string;
  probes: ProbeHub;
  link(): HttpLink;
  /** Whether the link has lived through a deploy, and so has its events already. */
  isResumed: boolean;
  /** Stops the link. */
  closing(isDeleted: boolean): Promise<void>;
}

/** Keeps the events that wait for a monitor service over a restart. */
export class KeptBuffer {
  readonly ready: Promise<unknown>;
  readonly onChange = (): void => this.keeper.changed();
  private readonly keeper: Keeper<Piece>;
  private newestSaved?: PendingEvent;
  private savedStanding = '';

  constructor(
    private readonly parts: NodeParts<unknown>,
    private readonly options: BufferOptions,
  ) {
    this.keeper = parts.keepState<Piece, Piece>({
      keep: true,
      kind: 'buffer',
      plural: 'waiting events',
      restore: (saved) => saved && this.restore(saved),
      snapshot: () => this.pieces(true),
      changes: () => this.pieces(false),
      closing: (isDeleted) => this.close(isDeleted),
    });
    this.ready = Promise.resolve(this.keeper.run(() => undefined));
  }

  private async close(isDeleted: boolean): Promise<void> {
    const { base, link, closing } = this.options;
    await closing(isDeleted);
    const { length } = link().outbox;
    if (length === 0 || isDeleted) return;
    const fate = this.keeper.isLasting ? 'are kept' : 'outlast a deploy, but not Node-RED';
    this.parts.node.warn(`${length} events still wait for ${base}; they ${fate}`);
  }

  private *pieces(isWhole: boolean): Generator<Piece> {
    const { outbox, poll } = this.options.link();
    const known = isWhole || !this.newestSaved ? 0 : outbox.events.lastIndexOf(this.newestSaved) + 1;
    // A copy, as the link goes on between pieces.
    const events = outbox.events.slice(known);
    const standing = { base: this.options.base, waiting: outbox.length, after: poll.after };
    const isSame = !isWhole && events.length === 0 && JSON.stringify(standing) === this.savedStanding;
    this.newestSaved = outbox.events.at(-1);
    this.savedStanding = JSON.stringify(standing);
    const origin = this.keeper.clock.now() - performance.now();
    for (const { sender, number, happened, probe = '', json } of events)
      yield [sender, number, Math.round(origin + happened), probe, json];
    if (!isSame) yield standing;
  }

  private async restore({ parts, changes }: Saved<Piece, Piece>): Promise<void> {
    const { base, link, isResumed } = this.options;
    if (isResumed) return;
    const events: PendingEvent[] = [];
    let standing: Standing = { base, waiting: 0 };
    for (const pieces of [parts, changes]) {
      for await (const piece of pieces) {
        if (Array.isArray(piece)) events.push(this.pendingEvent(piece));
        else events.splice(0, events.length - (standing = piece).waiting);
      }
    }
    if (standing.base === base) {
      link().poll.after = standing.after;
      link().restore(events);
    } else if (events.length > 0) {
      const dropped = plural(events.length, 'event');
      this.parts.node.warn(`dropped ${dropped} that waited for ${standing.base}, which is no longer used`);
    }
  }

  private pendingEvent([sender, number, time, probe, json]: StoredEvent): PendingEvent {
    return {
      sender,
      number,
      probe,
      json,
      bytes: Buffer.byteLength(json),
      happened: performance.now() - Math.max(0, this.keeper.clock.now() - time),
      resolve: (refusal) => {
        if (!refusal) return;
        const { event = null } = refusal;
        this.options.probes.refused(probe, refusal, isJsonObject(event) ? event.topic : undefined);
      },
      reject: (error) => this.parts.node.error(`a kept event got no verdict: ${messageOf(error)}`, {}),
    };
  }
}
