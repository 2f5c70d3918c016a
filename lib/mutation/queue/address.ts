import { InputError } from '../../base/input/input-error';

const DEFAULT_PORT = 6379;
const FORM =
  'write it as redis://HOST:PORT, with :PASSWORD@ before the host and /DATABASE after it if need be; rediss:// uses TLS. In a password, write / ? # % as %2F %3F %23 %25';

export interface Endpoint {
  host: string;
  port: number;
  db: number;
  tls: boolean;
  username?: string;
  password?: string;
}

/** A Redis server's address. However it is printed, its password is not. */
export class QueueAddress {
  readonly #endpoint: Endpoint;
  private readonly shown: string;

  constructor(written: string, password = process.env.SHAKEDOWN_QUEUE_PASSWORD) {
    const url = URL.canParse(written.trim()) ? new URL(written.trim()) : undefined;
    // A faulty address is not quoted, as there is no telling where its password is.
    const faulty = new InputError(`the queue's address is not valid; ${FORM}`);
    if (!url?.hostname || !/^rediss?:$/.test(url.protocol)) throw faulty;
    if (!/^\/?\d*$/.test(url.pathname + url.search + url.hash)) throw faulty;
    const decoded = (text: string): string | undefined => {
      try {
        return decodeURIComponent(text) || undefined;
      } catch {
        throw faulty;
      }
    };
    this.shown = `${url.protocol}//${url.host}${url.pathname}`;
    this.#endpoint = {
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port || DEFAULT_PORT),
      db: Number(url.pathname.slice(1)),
      tls: url.protocol === 'rediss:',
      username: decoded(url.username),
      password: decoded(url.password) ?? (password || undefined),
    };
  }

  endpoint(): Endpoint {
    return { ...this.#endpoint };
  }

  /** For a server's words, which may quote the command that logs in. */
  withoutPassword(text: string): string {
    const { password } = this.#endpoint;
    return password === undefined ? text : text.replace(/, with args.*/s, '').replaceAll(password, '***');
  }

  toString(): string {
    return this.shown;
  }

  toJSON(): string {
    return this.shown;
  }
}
