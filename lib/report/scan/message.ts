// Also used in the editor, so it imports nothing.

export interface MessagePart {
  text: string;
  /** A name such as "too warm?" is hard to see in a sentence unless it stands out. */
  isPlace: boolean;
}

/** A finding's sentence, cut at the names of its nodes. */
export function messageParts({ message, places }: { message: string; places: string[] }): MessagePart[] {
  const cut = (text: string, [name, ...others]: string[]): MessagePart[] =>
    name === undefined
      ? [{ text, isPlace: false }]
      : text
          .split(name)
          .flatMap((part, at) => [...(at > 0 ? [{ text: name, isPlace: true }] : []), ...cut(part, others)]);
  return cut(
    `${message}.`,
    places.filter(Boolean).sort((a, b) => b.length - a.length),
  );
}
