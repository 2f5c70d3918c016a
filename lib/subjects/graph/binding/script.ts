import { isJsonObject, valueAt, type Json, type JsonObject } from '../../../base/input/json';
import { checkEventCount } from '../cover/postman';
import { inputOf } from '../inputs';
import { placeholderOf, type Binding, type BoundLine } from './read';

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
    linesFor(binding, event).forEach((line, index) => send(line, index === 0 ? event : undefined));
  }
  script.lines.push({ time });
  return script;
}

/** An input's lines, with the values of its fields in their places. */
function linesFor(binding: Binding, label: string): BoundLine[] {
  const { event, data: given } = inputOf(binding, label);
  const lines = binding.events.get(event) ?? [];
  if (!given) return lines;
  const values = new Map<Json, Json | undefined>(
    binding.fields.get(event)?.map((field) => [placeholderOf(field), valueAt(given, field.path)]),
  );
  function filled(part: Json): Json {
    if (Array.isArray(part)) return part.map(filled);
    if (isJsonObject(part))
      return Object.fromEntries(Object.entries(part).map(([key, inner]) => [key, filled(inner)]));
    return values.has(part) ? (values.get(part) ?? null) : part;
  }
  return lines.map(({ data, control, ...line }) => ({
    ...line,
    ...(data !== undefined && { data: filled(data) }),
    ...(control && { control: filled(control) as JsonObject }),
  }));
}
