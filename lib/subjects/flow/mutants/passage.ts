// A node's settings are shown as readable text. A passage is a piece of it, with the faults that can be put there.
import { digest } from '../../../base/structures/digests';
import { describeSplice } from '../../../base/text/splice';
import type { Edit, Splice } from '../model/edits';

export interface Fault extends Splice {
  operator: string;
  edits: Edit[];
  /** Left out, it is taken from the line that holds the fault. */
  description?: string;
  /** What tells it from the node's other faults, wherever it moves. Left out, it is taken from the line too. */
  identity?: string;
  /** What a mark knows it by, where that takes more than its identity. */
  likeness?: string[];
  site?: string;
  invalid?: string;
  equivalent?: string;
  reachedBy?: string[];
}

export interface Passage {
  text: string;
  faults: Fault[];
}

export type Part = string | Passage;

/** A fault that replaces a whole passage. */
export type Alternative = Omit<Fault, 'start' | 'end'>;

export function concat(parts: Part[], separator = ''): Passage {
  const texts: string[] = [];
  const faults: Fault[] = [];
  let offset = 0;
  for (const part of parts) {
    const { text, faults: own } = typeof part === 'string' ? { text: part, faults: [] } : part;
    for (const fault of own) faults.push({ ...fault, start: fault.start + offset, end: fault.end + offset });
    texts.push(text);
    offset += text.length + separator.length;
  }
  return { text: texts.join(separator), faults };
}

export function offer(part: Part, alternatives: Alternative[]): Passage {
  const { text, faults } = concat([part]);
  return {
    text,
    faults: [...alternatives.map((other) => ({ ...other, start: 0, end: text.length })), ...faults],
  };
}

/** Words that are quoted together, before and after, to describe each fault in them. */
export function phrase(...parts: Part[]): Passage {
  const { text, faults } = concat(parts, ' ');
  const fingerprint = digest(text);
  return {
    text,
    faults: faults.map((fault) => ({
      ...fault,
      description: fault.description ?? describeSplice(text, fault),
      identity: fault.identity ?? `${fingerprint} ${fault.start} ${fault.replacement}`,
    })),
  };
}

export function reachedBy(points: string[] | undefined, { text, faults }: Passage): Passage {
  return { text, faults: faults.map((fault) => ({ ...fault, reachedBy: points })) };
}
