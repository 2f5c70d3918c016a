import path from 'node:path';
import { InputError } from '../../base/input/input-error';
import { isJsonObject, type JsonObject } from '../../base/input/json';
import { isRecord } from '../output/json';
import { attributeText } from '../../base/text/xml';
import { Observations } from './observations';
import { complex, numberType, textType, type Tag, type Typed } from './types';

const MAX_BLOCKS = 100;

/** Writes the definition of events like those in a scenario's lines, with a block for each channel or topic. */
export function inferDefinition(
  lines: Iterable<JsonObject>,
  file: string,
): { text: string; warnings: string[] } {
  const streams = new Map<string, Observations>();
  for (const { channel, data } of lines) {
    if (data === undefined) continue;
    const way = channel ?? (isJsonObject(data) && 'payload' in data ? data.topic : undefined);
    const name = typeof way === 'string' ? way.trim() : '';
    if (!streams.has(name)) streams.set(name, new Observations());
    if (streams.size > MAX_BLOCKS)
      throw new InputError(`the recording has more than ${MAX_BLOCKS} channels or topics`, { file });
    streams.get(name)?.add(isRecord(data) ? data : { payload: data });
  }
  const leftOut: string[] = [];
  const blocks = [...streams]
    .map(([name, seen]): Tag => ({
      name: 'block',
      attributes: { name: name || 'feeds', repeat: seen.count },
      children: members(seen, [], leftOut),
    }))
    .filter(({ children }) => children?.length);
  if (blocks.length === 0)
    throw new InputError('the recording has no values to infer a definition from', { file });
  const name = (streams.size === 1 && [...streams.keys()][0]) || path.parse(file).name;
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${written({ name: 'event_type', attributes: { name }, children: blocks })}`;
  const warnings =
    leftOut.length === 0
      ? []
      : [`left out ${leftOut.join(', ')}: lists, bytes and deep nesting need a JSON Schema`];
  return { text, warnings };
}

function members(parent: Observations, at: string[], leftOut: string[]): Tag[] {
  return [...parent.fields].flatMap(([name, seen]): Tag[] => {
    if (seen.hasLists) leftOut.push([...at, name].join('.'));
    const typed = name.trim() === '' ? undefined : typeOf(seen, [...at, name], leftOut);
    if (!typed) return [];
    const field = { ...typed, name: 'field', attributes: { name, ...typed.attributes } };
    return [
      seen.count === parent.records ? field : { name: 'optionalfields', attributes: {}, children: [field] },
    ];
  });
}

function typeOf(seen: Observations, at: string[], leftOut: string[]): Typed | undefined {
  const { numbers, quotedNumbers, texts, truths } = seen;
  if (seen.records * 2 > seen.count) {
    const children = members(seen, at, leftOut);
    return children.length === 0 ? undefined : { attributes: { type: 'ComplexType' }, children };
  }
  const kinds: Typed[] = [
    ...(numbers.count > 0 ? [numberType(numbers)] : []),
    ...(quotedNumbers.count > 0 ? [quoted(numberType(quotedNumbers))] : []),
    ...(texts.count > 0 ? [textType(texts)] : []),
    ...(truths.size > 0
      ? [{ attributes: { type: 'Boolean', ...(truths.size === 1 && { value: truths.has(true) }) } }]
      : []),
  ];
  if (kinds.length === 0) return undefined;
  const typed = complex(kinds, true);
  return numbers.count === 0 && truths.size === 0 ? quoted(typed) : typed;
}

const quoted = (typed: Typed): Typed => ({ ...typed, attributes: { ...typed.attributes, quotes: true } });

function written({ name, attributes, children = [] }: Tag, indent = ''): string {
  const settings = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${attributeText(String(value))}"`,
  );
  const start = `${indent}<${name}${settings.join('')}`;
  if (children.length === 0) return `${start}/>\n`;
  return `${start}>\n${children.map((child) => written(child, `${indent}  `)).join('')}${indent}</${name}>\n`;
}
