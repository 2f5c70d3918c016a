import { InputError } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import type { Generation } from '../generation';
import type { Shape } from '../shape';
import { isDecimal } from '../shapes/decimal';
import { isRecord, plainText } from './json';

interface Column {
  path: string[];
  quoted: boolean;
}

/** The repeating block, with a column for every field that an event may have. */
export function* csvText(generation: Generation): Generator<string> {
  const [block, ...others] = generation.eventBlocks();
  if (others.length > 0) {
    const names = [block, ...others].map(({ name }) => name).join(', ');
    throw new InputError(`CSV holds one repeating block; choose with --block from ${names}`, {
      file: generation.definition.file,
    });
  }
  const all = columnsOf(block.shape, [], false);
  const columns = [...new Map(all.map((column) => [JSON.stringify(column.path), column])).values()];
  yield `${columns.map(({ path }) => cell(path.join('.') || 'value', false)).join(',')}\n`;
  for (const event of generation.eventsOf(block)) {
    const cells = columns.map(({ path, quoted }) => {
      const value = path.reduce<Json | undefined>(
        (parent, name) => (isRecord(parent) && Object.hasOwn(parent, name) ? parent[name] : undefined),
        event,
      );
      return value === undefined || value === null || isRecord(value) ? '' : cell(plainText(value), quoted);
    });
    yield `${cells.join(',') || '""'}\n`;
  }
}

/** A list takes one cell, as JSON. */
function columnsOf(shape: Shape, path: string[], quoted: boolean): Column[] {
  const inner = (shape.fields ?? [])
    .filter((field) => !field.isItem)
    .flatMap((field) => columnsOf(field.shape, [...path, field.name], field.quoted));
  return shape.isRecord ? inner : [{ path, quoted }, ...inner];
}

function cell(text: string, quoted: boolean): string {
  // A spreadsheet would run it as a formula.
  const safe = /^(\s*[=+\-@]|[\t\r])/.test(text) && !isDecimal(text) ? `'${text}` : text;
  return quoted || /[",\r\n]|^\s|\s$/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
