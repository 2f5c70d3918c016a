import type { Request, Response } from 'express';
import { parseDuration } from '../../lib/base/time/duration';
import { HttpError } from '../http-error';
import { LIMITS } from '../limits';
import type { NumberedViolation, SessionName } from '../observer';
import type { Service } from '../service';

interface Waiter {
  wants(violation: NumberedViolation): boolean;
  answer(): void;
}

/** Answers GET /violations, at once or when there is something to tell. */
export class ViolationFeed {
  private readonly waiters = new Set<Waiter>();
  private isClosed = false;

  constructor(private readonly service: Service) {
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
    const found = (): NumberedViolation[] => this.service.violations(after ?? 0).filter(wants);
    const answer = (): void => {
      if (!response.headersSent) response.json({ violations: found(), last: this.service.state.lastId });
    };
    if (after === undefined || wait === 0 || this.isClosed || found().length > 0) return answer();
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
