// A node is shown as readable text. An excerpt is a piece of that text, with the mutations that can be made in it.
import { digest } from '../../../../base/structures/digests';
import { describeSplice, type Splice } from '../../../../base/text/splice';
import type { Edit } from '../../model/edits';

/** A mutant before it has an id. The splice is what the report shows; the edits are what changes in the flow. */
export interface Mutation extends Splice {
  operator: string;
  edits: Edit[];
  /** Left out, it is taken from the line that holds the mutation. */
  description?: string;
  /** What tells it from the node's other mutations, wherever it moves. Left out, it is taken from the line too. */
  identity?: string;
  /** What a mark knows it by, where that takes more than its identity. */
  likeness?: string[];
  site?: string;
  invalid?: string;
  equivalent?: string;
  reachedBy?: string[];
}

export interface Excerpt {
  text: string;
  mutations: Mutation[];
}

/** An excerpt that the report shows as a file of its own. */
export interface SourceFile extends Excerpt {
  suffix: string;
  language: string;
}

export type Wording = string | Excerpt;

/** A mutation that replaces a whole excerpt. */
export type Alternative = Omit<Mutation, 'start' | 'end'>;

export function concat(parts: Wording[], separator = ''): Excerpt {
  const texts: string[] = [];
  const mutations: Mutation[] = [];
  let offset = 0;
  for (const part of parts) {
    const { text, mutations: own } = typeof part === 'string' ? { text: part, mutations: [] } : part;
    for (const mutation of own)
      mutations.push({ ...mutation, start: mutation.start + offset, end: mutation.end + offset });
    texts.push(text);
    offset += text.length + separator.length;
  }
  return { text: texts.join(separator), mutations };
}

export function replaceable(part: Wording, alternatives: Alternative[]): Excerpt {
  const { text, mutations } = concat([part]);
  return {
    text,
    mutations: [...alternatives.map((other) => ({ ...other, start: 0, end: text.length })), ...mutations],
  };
}

/** Words that are quoted together, before and after, to describe each mutation in them. */
export function phrase(...parts: Wording[]): Excerpt {
  const { text, mutations } = concat(parts, ' ');
  const fingerprint = digest(text);
  return {
    text,
    mutations: mutations.map((mutation) => ({
      ...mutation,
      description: mutation.description ?? describeSplice(text, mutation),
      identity: mutation.identity ?? `${fingerprint} ${mutation.start} ${mutation.replacement}`,
    })),
  };
}
