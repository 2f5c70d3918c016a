// File names that say what a scenario pins down.
import { disambiguator } from '../../base/structures/digests';

const LONGEST = 88;
/** What is left of a phrase that a cut went through. */
const DANGLING = /(-(a|and|at|do|from|not|of|on|or|to))+$/;
const WORDS: [RegExp, string][] = [
  [/>=/g, 'at least'],
  [/<=/g, 'at most'],
  [/!==?|<>/g, 'differs from'],
  [/=>|->/g, 'then'],
  [/={2,3}/g, 'equals'],
  [/>/g, 'over'],
  [/</g, 'under'],
  [/&&/g, 'and'],
  [/\|\|/g, 'or'],
  [/!/g, 'not'],
  [/\+/g, 'plus'],
  [/(?<![\p{L}\d])-/gu, 'minus'],
  [/\*/g, 'times'],
  [/\b(the|was|were)\b/g, ''],
];

export function slug(text: string, longest = LONGEST): string {
  const spelled = WORDS.reduce((all, [symbol, word]) => all.replace(symbol, ` ${word} `), text);
  const whole = (spelled.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['scenario']).join('-');
  return whole.length <= longest
    ? whole
    : whole
        .slice(0, longest + 1)
        .replace(/-[^-]*$|.$/u, '')
        .replace(DANGLING, '');
}

/** Adds a number to a name that it has been given before. */
export function distinctNames(): (name: string) => string {
  return disambiguator((name, count) => (count === 0 ? name : `${name}-${count + 1}`));
}
