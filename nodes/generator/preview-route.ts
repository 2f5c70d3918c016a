import type { JsonObject } from '../../lib/base/input/json';
import { paced } from '../../lib/base/time/pace';
import { textErrorOf } from '../shared/admin';
import { eventGenerator } from '../../app/node-logic/shared/engines';
import { wholeNumber } from '../../app/node-logic/shared/whole-number';
import { messagesOf } from '../../app/node-logic/generator/messages';

export type Preview =
  { events: string[]; total: number; warnings: string[] } | { error: string; line?: number };

const SHOWN_EVENTS = 5;
const SHOWN_LENGTH = 1000;

/** Gives the form the first events of its settings, or what is wrong with them. */
export async function preview(settings: JsonObject): Promise<Preview> {
  try {
    return await firstEvents(settings);
  } catch (error) {
    const { reason, line } = textErrorOf(error);
    return { error: reason, line };
  }
}

async function firstEvents({ definition, seed, count }: JsonObject): Promise<Preview> {
  const { Generation, plainJson, readDefinition } = eventGenerator();
  const generation = new Generation(readDefinition({ name: 'definition', text: String(definition ?? '') }), {
    seed: wholeNumber(seed, 'seed'),
    count: wholeNumber(count, 'count'),
    flat: false,
  });
  const events: string[] = [];
  for await (const { data } of paced(messagesOf(generation, { topic: '', interval: 0, endless: false }))) {
    if (data === undefined) continue;
    const text = plainJson((data as JsonObject).payload ?? null);
    if (events.push(text.slice(0, SHOWN_LENGTH)) === SHOWN_EVENTS) break;
  }
  const total = generation.eventBlocks().reduce((sum, block) => sum + generation.countOf(block), 0);
  return { events, total, warnings: generation.warnings };
}
