import { clip } from '../../../lib/base/text/clip';
import { listIn, isJsonObject, type Json, type JsonObject } from '../../../lib/base/input/json';
import type { Refusal } from '../../../lib/probe/link';
import { preview } from '../../../monitor/live/preview';
import type { Explanation } from './protocol';

const TEXT_LENGTH = 300;
const EVENT_LENGTH = 800;
const ITEMS = 10;

const objectIn = (value: Json | undefined): JsonObject =>
  value !== undefined && isJsonObject(value) ? value : {};
const textOf = (value: Json): string =>
  typeof value === 'string' ? clip(value, TEXT_LENGTH) : preview(value, TEXT_LENGTH);

/** Of a service's answer, only the reason is known to have its proper shape. */
export function explain(refusal: Refusal): Omit<Explanation, 'id' | 'probe' | 'heard' | 'skipped'> {
  const { kind, time, event, expected, variables, rule, history, device } = refusal as unknown as JsonObject;
  // The variables and lines of a rule's expansion are none that its author wrote.
  const isRule = objectIn(rule).name !== undefined;
  const { line, text } = isRule ? {} : objectIn(rule);
  const values = isRule ? (device === undefined ? {} : { device }) : objectIn(variables);
  return {
    kind: kind === 'deadline' ? kind : 'event',
    reason: clip(refusal.reason, EVENT_LENGTH),
    event: event === undefined ? undefined : preview(event, EVENT_LENGTH),
    expected: listIn(expected).slice(0, ITEMS).map(textOf),
    variables: Object.entries(values)
      .slice(0, ITEMS)
      .map(([name, value]) => `${textOf(name)} = ${preview(value, TEXT_LENGTH)}`),
    rule:
      typeof line === 'number' && typeof text === 'string' ? { line, text: textOf(text.trim()) } : undefined,
    history: listIn(history)
      .slice(-ITEMS)
      .map(objectIn)
      .map((witness) => ({
        before:
          typeof time === 'number' && typeof witness.time === 'number' ? time - witness.time : undefined,
        text: preview(witness.event ?? null, TEXT_LENGTH),
      })),
  };
}
