import { attributeText, elementText } from '../../base/text/xml';
import type { Json } from '../../base/input/json';
import type { Generation } from '../generation';
import { ITEM, type Field } from '../shape';
import { isRecord, plainText } from './json';

const NAME_START =
  'A-Za-z_\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u02ff\\u0370-\\u037d\\u037f-\\u1fff\\u3001-\\ud7ff';
const NOT_IN_NAME = new RegExp(`[^${NAME_START}\\d.-]`, 'gu');
const STARTS_NAME = new RegExp(`^[${NAME_START}]`);

/** A name that XML cannot take is mended, and kept whole in an attribute. */
function tags(name: string, type?: string): [open: string, close: string] {
  const mended = name.replace(NOT_IN_NAME, '_');
  const tag = STARTS_NAME.test(mended) ? mended : `_${mended}`;
  const original = tag === name ? '' : ` name="${attributeText(name)}"`;
  return [`<${tag}${original}${type ? ` type="${type}"` : ''}>`, `</${tag}>`];
}

type Writer = (value: Json, indent: string) => string;

/** Writes an element with all that is inside it. Tags are worked out once for each field. */
function writerFor(name: string, fields: Field[], own?: Field): Writer {
  const [open, close] = tags(name, own?.type);
  const writers = new Map<string, Writer>();
  const child = (key: string, tag: string): Writer => {
    if (!writers.has(key)) {
      const alike = fields.filter((field) => field.name === key);
      const inner = alike.flatMap(({ shape }) => shape.fields ?? []);
      writers.set(key, writerFor(tag, inner, alike[0]));
    }
    return writers.get(key) as Writer;
  };
  const itemKey = (index: number): string =>
    fields.some((field) => field.name === String(index)) ? String(index) : ITEM;
  return (value, indent) => {
    const inside = Array.isArray(value)
      ? value.map((item, index) => child(itemKey(index), 'item')(item, `${indent}  `))
      : isRecord(value) && Object.entries(value).map(([key, item]) => child(key, key)(item, `${indent}  `));
    if (inside) return `${indent}${open}\n${inside.join('')}${indent}${close}\n`;
    const text = value === null ? '' : elementText(plainText(value));
    return `${indent}${open}${own?.quoted ? `"${text}"` : text}${close}\n`;
  };
}

/** An element for each block, and a `feed` for each event. */
export function* xmlText(generation: Generation): Generator<string> {
  yield '<xml>\n';
  for (const block of generation.blocks) {
    const [open, close] = tags(block.name);
    if (block.kind === 'text') yield `  ${open}${elementText(block.text)}${close}\n`;
    else if (block.kind === 'header')
      yield writerFor(block.name, block.shape.fields ?? [])(generation.headerOf(block), '  ');
    else {
      const write = writerFor('feed', block.shape.fields ?? []);
      yield `  ${open}\n`;
      for (const event of generation.eventsOf(block)) yield write(event, '    ');
      yield `  ${close}\n`;
    }
  }
  yield '</xml>\n';
}
