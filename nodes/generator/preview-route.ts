import type { Request, Response } from 'express';
import type { JsonObject } from '../../lib/base/input/json';
import { faultOf } from '../shared/admin';
import { eventGenerator } from '../shared/engines';
import { wholeNumber } from '../shared/whole-number';
import { messagesOf } from './messages';

export type Preview =
  { events: string[]; total: number; warnings: string[] } | { error: string; line?: number };

const SHOWN_EVENTS = 5;
const SHOWN_LENGTH = 1000;

/** Gives the form the first events of its settings, or what is wrong with them. */
export function preview(request: Request, response: Response): void {
  try {
    response.json(firstEvents((request.body ?? {}) as JsonObject));
  } catch (error) {
    const { reason, line } = faultOf(error);
    response.json({ error: reason, line } satisfies Preview);
  }
}

function firstEvents({ definition, seed, count }: JsonObject): Preview {
  const { Generation, plainJson, readDefinition } = eventGenerator();
  const generation = new Generation(readDefinition({ name: 'definition', text: String(definition ?? '') }), {
    seed: wholeNumber(seed, 'seed'),
    count: wholeNumber(count, 'count'),
    flat: false,
  });
  const events: string[] = [];
  for (const { data } of messagesOf(generation, { topic: '', interval: 0, endless: false })) {
    const text = plainJson((data as JsonObject).payload ?? null);
    if (events.push(text.slice(0, SHOWN_LENGTH)) === SHOWN_EVENTS) break;
  }
  const total = generation.eventBlocks().reduce((sum, block) => sum + generation.countOf(block), 0);
  return { events, total, warnings: generation.warnings };
}
