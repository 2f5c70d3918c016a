import type { Request, Response } from 'express';
import { parseDuration } from '../../lib/base/time/duration';
import { HttpError } from '../http-error';
import { LIMITS } from '../limits';
import type { NumberedViolation, SessionName } from '../observer';
import type { Service } from '../service';
import type { UnreadReplies } from './unread';

const CHUNK_CHARACTERS = 64 * 1024;

interface Waiter {
  wants(violation: NumberedViolation): boolean;
  answer(): void;
}

/** Answers GET /violations, at once or when there is something to tell. */
export class ViolationFeed {
  private readonly waiters = new Set<Waiter>();
  private isClosed = false;

  constructor(
    private readonly service: Service,
    private readonly unread: UnreadReplies,
  ) {
    service.observe({
      violation: (violation) => {
        for (const waiter of this.waiters) {
          if (!waiter.wants(violation)) continue;
          this.waiters.delete(waiter);
          // Later, so that one answer has all the violations of this change.
          queueMicrotask(waiter.answer);
        }
      },
    });
  }

  serve(name: SessionName, request: Request, response: Response): void {
    const { after, wait, kind, all } = readQuery(request.query);
    const wants = (violation: NumberedViolation): boolean =>
      violation.id > (after ?? 0) &&
      (kind === undefined || violation.kind === kind) &&
      (all || (violation.specification === name.specification && violation.session === name.session));
    const hasAny = (): boolean => this.service.violations(after ?? 0).some(wants);
    const answer = (): void => {
      if (!response.headersSent) this.send(response, after ?? 0, wants);
    };
    if (after === undefined || wait === 0 || this.isClosed || hasAny()) return answer();
    if (this.waiters.size >= LIMITS.waitingRequests) {
      throw new HttpError(429, `the limit of ${LIMITS.waitingRequests} waiting requests is reached`);
    }
    const waiter = { wants, answer };
    const timer = setTimeout(answer, Math.min(wait, LIMITS.waitMs));
    this.waiters.add(waiter);
    response.once('close', () => {
      clearTimeout(timer);
      this.waiters.delete(waiter);
    });
  }

  close(): void {
    this.isClosed = true;
    for (const { answer } of this.waiters) answer();
  }

  /** Writes only as fast as the client reads. What the service forgets in the meantime is left out. */
  private send(response: Response, after: number, wants: Waiter['wants']): void {
    const { kept, lastId: last } = this.service.state;
    let [position, separator, text] = [after, '', '{"violations":['];
    const write = (): void => {
      for (let next = kept.next(position); next && next.id <= last; next = kept.next(position)) {
        position = next.id;
        if (wants(next)) [text, separator] = [text + separator + JSON.stringify(next), ','];
        if (text.length < CHUNK_CHARACTERS) continue;
        this.unread.note(response, text.length);
        const chunk = text;
        text = '';
        return void response.write(chunk, (error) => void (error || setImmediate(write)));
      }
      response.end(`${text}],"last":${last}}`);
    };
    response.writeHead(200, { 'Content-Type': 'application/json; charset=utf-8' });
    write();
  }
}

function readQuery(query: Request['query']): { after?: number; wait: number; kind?: string; all: boolean } {
  const read = <Value>(
    key: string,
    advice: string,
    parse: (text: string) => Value | undefined,
  ): Value | undefined => {
    const text = query[key];
    if (text === undefined) return undefined;
    const value = typeof text === 'string' ? parse(text) : undefined;
    if (value === undefined) throw new HttpError(400, `"${key}" must be ${advice}`);
    return value;
  };
  const oneOf = (key: string, choices: string[]): string | undefined =>
    read(key, choices.join(' or '), (text) => choices.find((choice) => choice === text));
  return {
    after: read('after', "a violation's id, or 0", (text) => (/^\d+$/.test(text) ? Number(text) : undefined)),
    wait: read('wait', 'a duration, such as 25s', parseDuration) ?? 0,
    kind: oneOf('kind', ['event', 'deadline']),
    all: oneOf('scope', ['session', 'all']) === 'all',
  };
}
