import { importRecording } from '../../../lib/import';

export function imported(text, options = {}, name = 'log.csv') {
  const { lines, notes, warnings } = importRecording({ name, text }, options);
  return { lines: [...lines], notes: notes.join('\n'), warnings: warnings.join('\n') };
}

export const linesOf = (...args) => imported(...args).lines;
export const timesOf = (...args) => linesOf(...args).map(({ time }) => time);
export const payloadsOf = (...args) => linesOf(...args).map(({ data }) => data.payload);
