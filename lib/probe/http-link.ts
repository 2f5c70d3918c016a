import { InputError, messageOf } from '../input/input-error';
import { isJsonObject, type Json, type JsonObject } from '../input/json';
import { inOrder } from './in-order';
import type { MonitorLink, Refusal } from './link';

export interface LinkLimits {
  /** Events waiting for the monitor, past which new ones are dropped. */
  events: number;
  /** The same, as the length of their JSON. */
  characters: number;
  answerMs: number;
  /** How long closing waits for the events still queued. */
  closeMs: number;
}

const LIMITS: LinkLimits = { events: 10_000, characters: 64_000_000, answerMs: 5000, closeMs: 3000 };

/** Posts events to an external monitor one at a time. None is posted twice: it might be counted twice. */
export class HttpLink implements MonitorLink {
  private readonly base: string;
  private readonly limits: LinkLimits;
  private readonly queue = inOrder();
  private readonly waiting = { events: 0, characters: 0 };
  private request?: AbortController;
  private closed = false;

  constructor(url: string, limits: Partial<LinkLimits> = {}) {
    this.base = baseOf(url);
    this.limits = { ...LIMITS, ...limits };
  }

  async check(event: Json): Promise<Refusal | undefined> {
    const body = JSON.stringify(event);
    const { waiting, limits } = this;
    if (waiting.events >= limits.events || waiting.characters + body.length > limits.characters) {
      throw new Error(`the event was not checked: ${waiting.events} are already waiting for ${this.base}`);
    }
    waiting.events += 1;
    waiting.characters += body.length;
    try {
      const headers = { 'content-type': 'application/json' };
      const text = await this.queue(() => this.ask('check-event', { method: 'POST', headers, body }));
      return this.refusalIn(text);
    } finally {
      waiting.events -= 1;
      waiting.characters -= body.length;
    }
  }

  async reset(): Promise<void> {
    await this.queue(() => this.ask('reset', {}));
  }

  async close(): Promise<void> {
    const giveUp = (): void => {
      this.closed = true;
      this.request?.abort(new Error('the flow stopped first'));
    };
    const deadline = setTimeout(giveUp, this.limits.closeMs);
    await this.queue(giveUp);
    clearTimeout(deadline);
  }

  private async ask(route: string, init: RequestInit): Promise<string> {
    const request = (this.request = new AbortController());
    const { answerMs } = this.limits;
    const deadline = setTimeout(() => request.abort(new Error(`no answer in ${answerMs} ms`)), answerMs);
    try {
      if (this.closed) throw new Error('the flow stopped first');
      const url = `${this.base}/${route}`;
      const response = await fetch(url, { ...init, redirect: 'error', signal: request.signal });
      const text = await response.text();
      if (!response.ok) throw new Error(`it answered ${response.status} ${text.slice(0, 200)}`);
      return text;
    } catch (error) {
      // fetch hides the system's reason behind "fetch failed".
      const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
      const reason = cause?.code ?? messageOf(cause ?? error);
      throw new Error(`the monitor at ${this.base} failed on /${route}: ${reason}`, { cause: error });
    } finally {
      clearTimeout(deadline);
    }
  }

  private refusalIn(text: string): Refusal | undefined {
    const { error, reason, index } = objectIn(text);
    if (typeof error !== 'boolean') {
      throw new Error(`${this.base} is not a monitor: its answer has no "error" that is true or false`);
    }
    if (!error) return undefined;
    return {
      reason: typeof reason === 'string' ? reason : 'the monitor refused the event',
      ...(typeof index === 'number' && { index }),
    };
  }
}

function objectIn(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}

/** Takes the monitor's address, with or without the route that events go to. */
function baseOf(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(`"${text}" is not a monitor's URL; write one such as http://127.0.0.1:8080`);
  }
  if (url.username || url.password || url.search) {
    throw new InputError("a monitor's URL takes no user name, password or query");
  }
  return url.origin + url.pathname.replace(/(\/check-event)?\/?$/, '');
}
