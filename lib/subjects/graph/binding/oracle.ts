// A model's outputs as the oracle of a flow.
import type { TraceEvent } from '../../../base/events/event';
import { contains, type JsonObject } from '../../../base/input/json';
import type { Model } from '../model';
import { emittedBy, type Step } from '../walk';
import { boundOutput, type Binding, type Pattern } from './read';

/** The lines that came out for one event, of those that the binding knows. */
export type Answer = JsonObject[];

export interface Expectation {
  /** In words, such as `the output "open"`. */
  name: string;
  required: Pattern[];
  /** What may come beside those. Absent: anything but a refusal. */
  allowed?: Pattern[];
}

export const knownPatterns = ({ outputs, refused }: Binding): Pattern[] =>
  [...outputs.values(), refused].flat();

export function answersIn(trace: Iterable<TraceEvent>, starts: number[], known: Pattern[]): Answer[] {
  const answers = starts.map((): Answer => []);
  let current = -1;
  for (const { time, channel, data } of trace) {
    while (time >= (starts[current + 1] ?? Infinity)) current += 1;
    const line = { channel, data };
    if (known.some((pattern) => contains(line, pattern))) answers[current]?.push(line);
  }
  return answers;
}

export function expectationOf(
  binding: Binding,
  model: Model,
  step: Pick<Step, 'from' | 'to' | 'legal' | 'taken'>,
): Expectation {
  const output = boundOutput(model, step.to);
  // In a model whose actions emit the outputs, a state with none is silent.
  const patterns = output === undefined ? [] : binding.outputs.get(output);
  if (!step.legal) {
    const name = binding.refused.length > 0 ? 'a refusal' : 'no new output';
    return { name, required: binding.refused, allowed: patterns ?? [] };
  }
  const emitted = emittedBy(step).filter((name) => binding.outputs.has(name));
  const names = [...emitted, ...(patterns && output !== undefined ? [output] : [])].map(
    (name) => `"${name}"`,
  );
  const name = names.length > 0 ? `the output ${names.join(' and ')}` : patterns ? 'no output' : 'no refusal';
  const sent = emitted.flatMap((each) => binding.outputs.get(each) ?? []);
  const optional = binding.onChangeOnly && output === boundOutput(model, step.from);
  return { name, required: optional ? sent : [...sent, ...(patterns ?? [])], allowed: patterns };
}

export function meets(answer: Answer, { required, allowed }: Expectation, { refused }: Binding): boolean {
  const fitsAny = (line: JsonObject, patterns: Pattern[]): boolean =>
    patterns.some((pattern) => contains(line, pattern));
  return (
    required.every((pattern) => answer.some((line) => contains(line, pattern))) &&
    answer.every((line) => (allowed ? fitsAny(line, [...required, ...allowed]) : !fitsAny(line, refused)))
  );
}
