import { bisect } from '../structures/bisect';

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

/** Gives the positions of many character offsets, reading the text once. */
export function positionsIn(text: string, lineBreak = /\n/g): (offset: number) => Position {
  const lineStarts = [0];
  for (const { 0: found, index } of text.matchAll(lineBreak)) lineStarts.push(index + found.length);
  return (offset) => {
    const line = Math.max(
      1,
      bisect(lineStarts, (start) => start > offset),
    );
    return { line, column: offset - (lineStarts[line - 1] as number) + 1 };
  };
}

export function positionAt(text: string, offset: number): Position {
  return positionsIn(text.slice(0, offset))(offset);
}
