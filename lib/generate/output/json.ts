import { isJsonObject, type Json } from '../../base/input/json';
import { plainJson } from '../../base/input/long-integer';
import type { Generation } from '../generation';

/** The text of a cell or an element. */
export const plainText = (value: Json): string => (typeof value === 'string' ? value : plainJson(value));

export const isRecord = (value: Json | undefined): value is Record<string, Json> =>
  isJsonObject(value) && !Object.hasOwn(value, '$bigint');

/** One object, keyed by block. */
export function* jsonText(generation: Generation): Generator<string> {
  yield '{';
  for (const [index, block] of generation.blocks.entries()) {
    yield `${index > 0 ? ',' : ''}\n  ${JSON.stringify(block.name)}: `;
    if (block.kind === 'text') yield blockText(block.text);
    else if (block.kind === 'header') yield plainJson(generation.headerOf(block));
    else {
      let separator = '';
      yield '[';
      for (const event of generation.eventsOf(block)) {
        yield `${separator}\n    ${plainJson(event)}`;
        separator = ',';
      }
      yield '\n  ]';
    }
  }
  yield '\n}\n';
}

/** IoT-TEG puts a block's text between braces. Text that would not be JSON there becomes a string. */
function blockText(text: string): string {
  try {
    JSON.parse(`{${text}}`);
    return `{${text}}`;
  } catch {
    return JSON.stringify(text);
  }
}
