import { InputError, messageOf } from '../../lib/base/input/input-error';
import { isJsonObject, type Json } from '../../lib/base/input/json';
import type { Log } from '../log';
import type { SessionName } from '../observer';
import type { Checked, Standing } from '../state/change';
import type { Session, Sessions } from '../state/sessions';

export function eventReply(event: Json, { verdict, violations: [refusal], missed }: Checked): object {
  const reply = refusal
    ? { error: true, ...refusal, position: undefined, verdict }
    : { error: false, event, verdict };
  return missed.length > 0 ? { ...reply, missed } : reply;
}

export function batchReply({ verdict, violations, missed, repeated, incomplete }: Checked): object {
  return {
    error: violations.length > 0,
    verdict,
    violations,
    ...(missed.length > 0 && { missed }),
    ...(repeated > 0 && { repeated }),
    ...(incomplete && { incomplete }),
  };
}

export function standingReply(standing: Standing): object {
  return { error: standing.verdict === 'violated', ...standing };
}

/** As ROSMonitoring's RML oracle answers: the event with a verdict in it, which stays false once it is false. */
export function rosMonitoringReply(
  event: Json,
  checked: Checked,
  sessions: Sessions,
  name: SessionName,
): object {
  const session = sessions.get(name) as Session;
  const { violations } = session;
  const echo = isJsonObject(event) ? event : { event };
  if (violations === 0) {
    if (sessions.isSatisfied(session)) return { ...echo, verdict: true };
    return { ...echo, verdict: checked.verdict === 'accepted' ? 'currently_true' : 'currently_false' };
  }
  const fresh = [...checked.missed, ...checked.violations];
  const first = fresh.length === violations ? fresh[0] : undefined;
  return { ...echo, verdict: false, spec: first?.reason ?? '0' };
}

/** The status and message for anything thrown. Only a fault of the monitor's own is logged. */
export function failureOf(error: unknown, log: Log): { status: number; message: string } {
  const status = error instanceof InputError ? 400 : ((error as { status?: number }).status ?? 500);
  const message = messageOf(error);
  if (status === 500) log('error', 'internal-error', message, { stack: (error as Error).stack ?? '' });
  return { status, message };
}
