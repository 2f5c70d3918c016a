import type { Request, Response } from 'express';
import { InputError, messageOf } from '../../lib/input/input-error';
import type { JsonObject } from '../../lib/input/json';
import { eventGenerator } from './engines';
import { messagesOf, wholeNumber } from './messages';

export type Preview =
  { events: string[]; total: number; warnings: string[] } | { error: string; line?: number };

const SHOWN_EVENTS = 5;
const SHOWN_LENGTH = 1000;

/** Gives the form the first events of its settings, or what is wrong with them. */
export function preview(request: Request, response: Response): void {
  try {
    response.json(firstEvents((request.body ?? {}) as JsonObject));
  } catch (error) {
    const known = error instanceof InputError ? error : undefined;
    response.json({ error: known?.reason ?? messageOf(error), line: known?.place?.line } satisfies Preview);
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
