import { InputError, messageOf } from '../base/input/input-error';
import { isJsonObject, parseExactJson, type Json, type JsonObject } from '../base/input/json';
import type { Refusal } from './link';

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;

/** A request that failed. With no `status`, no answer came. */
export class ServiceError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }

  get isPassing(): boolean {
    return this.status === undefined || this.status >= 500 || this.status === 408 || this.status === 429;
  }
}

export interface ServiceRequest {
  /** JSON, which makes it a POST. */
  body?: string;
  answerMs: number;
  signal: AbortSignal;
}

/** Single requests to a monitor service, or to one of its specifications or sessions. */
export class ServiceClient {
  readonly base: string;
  private readonly headers: Record<string, string> = { 'content-type': 'application/json' };

  constructor(url: string, token = '') {
    this.base = baseOf(url);
    // fetch would refuse it too, in a message that quotes the token.
    if (/[^ -~]/.test(token.trim()))
      throw new InputError('the token may hold only printable ASCII characters');
    if (token.trim()) this.headers.authorization = `Bearer ${token.trim()}`;
  }

  /** The answer's JSON object, or an empty one if it is something else. */
  async ask(route: string, { body, answerMs, signal }: ServiceRequest): Promise<JsonObject> {
    const request = new AbortController();
    const stop = (): void => request.abort(new Error('the flow stopped first'));
    const timer = setTimeout(() => request.abort(new Error(`no answer in ${answerMs} ms`)), answerMs);
    signal.addEventListener('abort', stop);
    const failed = `the monitor at ${this.base} failed on /${route.split('?')[0]}`;
    let response: Response, text: string;
    try {
      response = await fetch(`${this.base}/${route}`, {
        method: body === undefined ? 'GET' : 'POST',
        headers: this.headers,
        body,
        redirect: 'manual',
        signal: request.signal,
      });
      text = await response.text();
    } catch (error) {
      // fetch hides the system's reason behind "fetch failed".
      const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
      throw new ServiceError(`${failed}: ${cause?.code ?? messageOf(cause ?? error)}`);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
    }
    if (response.ok) return objectIn(text);
    const hint = response.status === 401 ? "; check the monitor node's token" : '';
    const answer = `${response.status} ${text.slice(0, 200)}`.trim();
    throw new ServiceError(`${failed}: it answered ${answer}${hint}`, response.status);
  }
}

/** Waits twice as long after each failure in a row, and unevenly, so that senders do not return together. */
export function backOff(failures: number, signal: AbortSignal): Promise<void> {
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (1 - Math.random() / 2);
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : pause);
    signal.addEventListener('abort', end);
  });
}

export function refusalIn(violation: Json): Refusal {
  const fields = isJsonObject(violation) ? violation : {};
  return {
    ...fields,
    reason: typeof fields.reason === 'string' ? fields.reason : 'the monitor gave no reason',
  };
}

function objectIn(text: string): JsonObject {
  try {
    const value = parseExactJson(text, 'answer');
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}

/** Takes the monitor's address, with or without a route that events go to. */
function baseOf(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(`"${text}" is not a monitor's URL; write one such as http://127.0.0.1:8080`);
  }
  if (url.username || url.password || url.search) {
    throw new InputError("a monitor's URL takes no user name, password or query");
  }
  return url.origin + url.pathname.replace(/(\/check-events?)?\/?$/, '');
}
