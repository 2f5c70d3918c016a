import type { Source } from '../../../base/input/files';
import { isJsonObject, parseJson } from '../../../base/input/json';

const MARKS = { arcs: 'esg', models: 'graphwalker', states: 'xstate' } as const;

export type JsonFormat = (typeof MARKS)[keyof typeof MARKS];

export function jsonFormatOf(value: unknown): JsonFormat | undefined {
  return Object.entries(MARKS).find(([key]) => isJsonObject(value) && key in value)?.[1];
}

/** GraphWalker lets a comment, such as a licence, stand above the JSON. Blanks keep the places of errors right. */
export const withoutHeader = ({ name, text }: Source): Source => ({
  name,
  text: text.replace(/^\s*\/\*[^]*?\*\//, (comment) => comment.replace(/[^\n]/g, ' ')),
});

/** Tells a model from a flow, which is a list or has none of the models' properties. */
export function isModel(source: Source): boolean {
  const { name, text } = withoutHeader(source);
  if (/\.(esg\.json|mxe|graphml)$/i.test(name)) return true;
  return /^\s*\{/.test(text) && jsonFormatOf(parseJson(text, name)) !== undefined;
}
