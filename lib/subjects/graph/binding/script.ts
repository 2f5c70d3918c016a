import { checkEventCount } from '../cover/postman';
import type { Binding, BoundLine } from './read';

export type ScriptLine = Omit<BoundLine, 'repeat' | 'wait'> & { time: number; comment?: string };

/** A test as a scenario for the flow. */
export interface Script {
  lines: ScriptLine[];
  /** When each event begins. What comes out from then until the next begins is its answer. */
  starts: number[];
}

export function scriptFor(binding: Binding, events: readonly string[]): Script {
  const script: Script = { lines: [], starts: [] };
  let time = 0;
  function send({ repeat, wait, ...line }: BoundLine, comment?: string): void {
    checkEventCount(script.lines.length + repeat);
    for (let count = 0; count < repeat; count++, time += wait)
      script.lines.push({ time, ...line, ...(count === 0 && comment !== undefined && { comment }) });
  }

  // Control lines take no time here, so that they act before the flow starts.
  for (const line of binding.setup) send(line.control === undefined ? line : { ...line, wait: 0 });
  time = Math.max(time, binding.wait);
  for (const event of events) {
    // A millisecond on, so that an answer at the very end of a wait is not taken for the next event's.
    script.starts.push((time += 1));
    binding.events.get(event)?.forEach((line, index) => send(line, index === 0 ? event : undefined));
  }
  script.lines.push({ time });
  return script;
}
