import type { Alarm, Host } from './contracts';
import type { Archive } from '../state/archive';

/** Gives the timer. On loading it is cancelled, and the saved one is set in its place, if there was one. */
export function persistTimer(
  archive: Archive,
  host: Pick<Host, 'schedule'>,
  timer: Alarm | undefined,
  callback: () => void,
): Alarm | undefined {
  const time = archive.value(timer?.pending ? timer.time : null);
  const turn = time === null ? 0 : archive.value(timer?.turn);
  if (!archive.loading) return timer;
  timer?.cancel();
  return time === null ? undefined : host.schedule(time, callback, turn);
}
