import { work } from '../../app/jobs/scale';
import { InputError } from '../../lib/base/input/input-error';
import type { Invocation } from '../shared/invocation';
import { notify } from '../shared/output';

export async function execute({ options: { queue, ...flags } }: Invocation<'worker'>): Promise<void> {
  if (!queue) throw new InputError("give the queue's address, such as --queue redis://host:6379");
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  await work(queue, { ...flags, signal: stop.signal, onNotice: notify });
}
