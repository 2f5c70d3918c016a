// Events as short lines of text.
import { InputError } from '../../../lib/base/input/input-error';
import { isJsonObject, type Json } from '../../../lib/base/input/json';
import { shorten } from '../../../lib/base/text/splice';
import type { EventLine, Excerpt } from './state';

export const MOST_LINES = 100;
const LONGEST_TEXT = 300;

/** The first events that carry data or press a button. */
export function excerptOf(
  events: Iterable<{ time: number; channel?: string; data?: Json; control?: Json }>,
): Excerpt {
  const lines: Excerpt['lines'] = [];
  try {
    for (const { time, channel, data, control } of events) {
      const isPress = channel !== undefined && control === undefined;
      if (data === undefined && !isPress) continue;
      if (lines.length === MOST_LINES) return { lines, more: true };
      lines.push(lineOf({ time, channel, data }));
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { lines, more: false, fault: error.message };
  }
  return { lines, more: false };
}

export const lineOf = ({
  time,
  channel,
  data,
}: {
  time: number;
  channel?: string;
  data?: Json;
}): EventLine => ({
  time,
  channel: channel ?? 'MQTT',
  text: data === undefined ? 'pressed' : shorten(gistOf(data), LONGEST_TEXT),
});

function gistOf(data: Json): string {
  if (!isJsonObject(data)) return JSON.stringify(data);
  const fields = Object.entries(data).filter(([key, value]) => key !== 'topic' || value !== '');
  return fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(', ') || '{}';
}
