import type { InputHints } from '../../../kernel/subject/hints';
import type { Mutant } from '../../../kernel/subject/mutant';

/** Another subject's language in a setting of a node type, as the composition root hands it over. */
export interface EmbeddedLanguage {
  setting: string;
  /** For the report. */
  suffix: string;
  highlighting: string;
  /** As edits of the text. None if the text itself is broken. */
  mutants(text: string): Mutant[];
  /** About the events that the text reads, unless it is broken. */
  hints(text: string): InputHints | undefined;
  /** Whether the mutant can do nothing before its node gets a message. */
  waitsForInput(mutant: Mutant): boolean;
}

/** By node type. */
export type EmbeddedLanguages = ReadonlyMap<string, EmbeddedLanguage>;
