// Says what came out in the place of what a step wanted.
import { valueText } from '../../../base/events/yaml-tests/sentences';
import { fieldOf, isJsonObject, type Json } from '../../../base/input/json';
import { formatDuration } from '../../../base/time/duration';
import type { FieldDifference } from '../../comparison/field-rules';
import type { Output } from './outputs';

const MOST_SHOWN = 5;

export class OutputTeller {
  constructor(
    private readonly placeOf: (channel: string) => string,
    /** Only the lines of a trace come with placeholders for their secrets. */
    private readonly conceal: (data: Json) => Json,
  ) {}

  /** `"on" on hall/lamp from Hall › lamp, at 5 s`. */
  tell({ kind, channel, data, time, error, removed }: Output): string {
    const at = `at ${formatDuration(time)}`;
    if (error) return `the error ${valueText(data)} from ${error.place}, ${at}`;
    if (kind !== 'line' && kind !== 'debug')
      return `${valueText(fieldOf(this.conceal(data), 'payload'))} for ${channel}, ${at}`;
    const from = `from ${this.placeOf(channel)}, ${at}`;
    if (!isJsonObject(data)) return `${valueText(data)} ${from}`;
    const { topic, ...fields } = data;
    const isOnTopic = typeof topic === 'string';
    const shown = isOnTopic ? fields : data;
    const value = Object.keys(shown).join() === 'payload' ? shown.payload : shown;
    return `${removed ? 'the removed row ' : ''}${valueText(value)}${isOnTopic && topic !== '' ? ` on ${topic}` : ''} ${from}`;
  }

  list(heading: string, outputs: Output[]): string[] {
    if (outputs.length === 1) return [`${heading} ${this.tell(outputs[0] as Output)}`];
    const more = outputs.length > MOST_SHOWN ? [`… and ${outputs.length - MOST_SHOWN} more`] : [];
    const lines = [...outputs.slice(0, MOST_SHOWN).map((output) => this.tell(output)), ...more];
    return [heading, ...lines.map((line) => `  ${line}`)];
  }

  value(key: string, value: Json | undefined): string {
    return value === undefined ? 'not set' : valueText(fieldOf(this.conceal({ [key]: value }), key));
  }
}

export const tellDifference = ({ path, expected, actual }: FieldDifference): string =>
  expected === undefined
    ? `It also has ${path.join('.')}, and an exact test compares the whole message`
    : `Its ${path.join('.') || 'message'} is ${valueText(actual)}, and not ${valueText(expected)}`;
