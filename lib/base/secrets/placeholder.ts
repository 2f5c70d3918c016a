// What stands for a secret. It says where the value came from, and nothing of the value.
// It is a valid name in code, and the same when it is escaped for a URL, JSON, XML or a shell.
export const PLACEHOLDER_MARK = '__SECRET_';
const NUMBER_MARK = `${PLACEHOLDER_MARK}NUMBER_`;
export const PLACEHOLDERS = /__SECRET_\w+?__/g;

export function placeholderFor(name: string): string {
  return `${PLACEHOLDER_MARK}${name.match(/[a-z\d]+/gi)?.join('_') ?? 'value'}__`;
}

/** Stands for the same secret as a number, so that a change of type still shows. */
export const asNumber = (placeholder: string): string => placeholder.replace(PLACEHOLDER_MARK, NUMBER_MARK);
export const asText = (placeholder: string): string => placeholder.replace(NUMBER_MARK, PLACEHOLDER_MARK);
export const standsForNumber = (text: string): boolean => /^__SECRET_NUMBER_\w+__$/.test(text);

export const nameIn = (placeholder: string): string => asText(placeholder).slice(PLACEHOLDER_MARK.length, -2);
