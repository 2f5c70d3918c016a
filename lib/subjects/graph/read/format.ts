import type { Source } from '../../../base/input/files';
import { isJsonObject, parseJson } from '../../../base/input/json';

const MARKS = { arcs: 'esg', models: 'graphwalker', states: 'xstate' } as const;

export type JsonFormat = (typeof MARKS)[keyof typeof MARKS];

export function jsonFormatOf(value: unknown): JsonFormat | undefined {
  return Object.entries(MARKS).find(([key]) => isJsonObject(value) && key in value)?.[1];
}

/** Tells a model from a flow, which is a list or has none of the models' properties. */
export function isModel({ name, text }: Source): boolean {
  if (/\.(esg\.json|mxe)$/i.test(name)) return true;
  return /^\s*\{/.test(text) && jsonFormatOf(parseJson(text, name)) !== undefined;
}
