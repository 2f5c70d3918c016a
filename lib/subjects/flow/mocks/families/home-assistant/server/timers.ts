// The timer helper.
import type { Message } from '../../../../runtime/internals';
import { fieldsOf } from '../../../fields';
import { Refusal, type Target } from './effects';
import type { EntityUpdate, Home } from './home';

/** Takes seconds, "HH:MM", "HH:MM:SS" or `{hours, minutes, seconds}`. */
function milliseconds(duration: unknown): number {
  const parts = String(duration).split(':');
  const {
    hours = 0,
    minutes = 0,
    seconds = 0,
  } = parts.length > 1 ? { hours: parts[0], minutes: parts[1], seconds: parts[2] } : fieldsOf(duration);
  const total = typeof duration === 'object' || parts.length > 1 ? seconds : duration;
  const length = 1000 * (3600 * Number(hours) + 60 * Number(minutes) + Number(total));
  if (!(length >= 0)) throw new Refusal(`${JSON.stringify(duration)} is not a duration`);
  return length;
}

function written(length: number): string {
  const seconds = Math.round(length / 1000);
  const pad = (part: number): string => String(Math.floor(part) % 60).padStart(2, '0');
  return `${Math.floor(seconds / 3600)}:${pad(seconds / 60)}:${pad(seconds)}`;
}

export function awaitFinish(home: Home, entity_id: string, set: (update: EntityUpdate) => void): void {
  const end = (): unknown => home.states[entity_id]?.attributes.finishes_at;
  const time = end();
  if (!time || home.script.later(entity_id)?.state) return;
  const finish = (): void => {
    if (end() !== time) return;
    set({ state: 'idle', attributes: { finishes_at: null, remaining: null } });
    home.fire('timer.finished', { entity_id });
  };
  setTimeout(finish, Date.parse(String(time)) - Date.now());
}

export function runTimer(
  home: Home,
  { entity_id, state, attributes }: Target,
  service: string,
  data: Message,
  set: (update: EntityUpdate) => void,
): void {
  const become = (next: string, event: string, changes: Message = {}): void => {
    set({ state: next, attributes: { finishes_at: null, remaining: null, ...changes } });
    home.fire(`timer.${event}`, { entity_id });
  };
  const isRunning = state === 'active' || state === 'paused';
  if (service === 'start') {
    const duration = data.duration ?? (state === 'paused' ? attributes.remaining : attributes.duration);
    // Only Home Assistant's own configuration knows how long it runs.
    if (duration === undefined) return become('active', 'started');
    const length = milliseconds(duration);
    const finishes_at = new Date(Date.now() + length).toISOString();
    become('active', isRunning ? 'restarted' : 'started', { finishes_at, remaining: written(length) });
    awaitFinish(home, entity_id, set);
  } else if (service === 'pause' && state === 'active') {
    const left = Date.parse(String(attributes.finishes_at)) - Date.now();
    become('paused', 'paused', left >= 0 ? { remaining: written(left) } : {});
  } else if (isRunning && (service === 'cancel' || service === 'finish')) {
    become('idle', service === 'cancel' ? 'cancelled' : 'finished');
  }
}
