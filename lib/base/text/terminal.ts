/** Users' text must not break a line or steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

/** A heading with its lines indented, or nothing if there are none. */
export const section = (heading: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : [[heading, ...lines].join('\n  ')];
