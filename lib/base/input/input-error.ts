/** Where a piece of the user's input stands. Lines and columns count from 1. */
export interface Place {
  file: string;
  line?: number;
  column?: number;
}

/** Something that the user can mend. Commands print it without a stack and exit 2. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    readonly reason: string,
    readonly place?: Place,
  ) {
    super(placed(reason, place));
  }
}

/** Starts a message with `file:line:column`, as far as those are known. */
export function placed(text: string, place?: Place): string {
  if (!place) return text;
  return `${[place.file, place.line, place.column].filter((part) => part !== undefined).join(':')}: ${text}`;
}

/** The text of anything thrown, including errors from another realm such as a function node's. */
export function messageOf(thrown: unknown): string {
  const isErrorLike = typeof thrown === 'object' && thrown !== null && 'message' in thrown;
  return String(isErrorLike ? thrown.message : thrown);
}
