import { isJsonObject, objectIn, type Json } from '../../../base/input/json';
import { isJsonText, isObject } from '../analysis/conditions/samples';
import type { HintContext } from '../analysis/inputs/context';
import { asJson, type Encoding } from '../analysis/inputs/shape';
import { asText } from '../analysis/inputs/text';
import { constantsOf, either, fieldsOf, list, withMember, type Value } from '../analysis/inputs/values';
import { numberIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { expecting } from '../settings/clues';
import { propertyOf, readValue } from '../settings/typed-values';
import { TRANSFORMER, type NodeType } from './node-type';

/** One row, under a header if the node expects one. */
function asCsv(node: FlowNode): Encoding {
  const separator = textIn(node.sep).replace('\\t', '\t') || ',';
  const named = textIn(node.temp)
    .split(',')
    .map((name) => name.trim().replace(/^"|"$/g, ''));
  return (value) => {
    const row = objectIn(value);
    const numbered = Object.keys(row).map((name) => Number(/^col(\d{1,3})$/.exec(name)?.[1] ?? 0));
    let columns = Array.from({ length: Math.max(2, ...numbered) }, (_, index) => `col${index + 1}`);
    if (node.hdrin && Object.keys(row).length > 0) columns = Object.keys(row);
    else if (node.temp) columns = named;
    const cells = columns.map((name, index) => asText(row[name] ?? index + 1));
    const skipped = Array<string[]>(Math.min(numberIn(node.skip) ?? 0, 100)).fill(['-']);
    return [...skipped, ...(node.hdrin ? [columns] : []), cells]
      .map((line) => line.join(separator))
      .join('\n');
  };
}

const escaped = (value: Json): string =>
  asText(value).replace(/[<&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** As the XML node reads it: attributes are under `$`, text is under `_`, and children are lists. */
function element(name: string, value: Json): string {
  if (Array.isArray(value)) return value.map((item) => element(name, item)).join('');
  const { $: attributes, _: text = '', ...children } = isJsonObject(value) ? value : { _: value };
  const written = Object.entries(objectIn(attributes)).map(([key, each]) => ` ${key}="${escaped(each)}"`);
  const inner = Object.entries(children).map(([key, child]) => element(key, child));
  return `<${name}${written.join('')}>${escaped(text)}${inner.join('')}</${name}>`;
}

const asXml: Encoding = (value) => element(...(Object.entries(objectIn(value))[0] ?? ['root', value]));

/** An element for each step of a simple selector. */
function asHtml({ tag }: FlowNode): Encoding {
  const steps = (textIn(tag).split(',')[0] ?? '').split(/[\s>]+/).filter(Boolean);
  return (value) =>
    steps.reduceRight((inner, step) => {
      const name = /^\w+/.exec(step)?.[0] ?? 'div';
      const [id, classes] = [/#([\w-]+)/g, /\.([\w-]+)/g].map((mark) =>
        [...step.matchAll(mark)].map(([, word]) => word).join(' '),
      );
      return `<${name} id="${id}" class="${classes}">${inner}</${name}>`;
    }, escaped(value));
}

const READABLE: Record<string, (text: string) => boolean> = {
  json: isJsonText,
  csv: (text) => /[,;\t\n]/.test(text),
  xml: (text) => text.includes('<'),
  html: (text) => text.includes('<'),
};

/** What comes from outside is taken for text, and the result has the fields within it. */
function parser(
  name: string,
  encoding: (node: FlowNode) => Encoding,
  givesList?: (node: FlowNode) => boolean,
): NodeType {
  return {
    names: [name],
    ...TRANSFORMER,
    read(node: FlowNode, msg: Value, context: HintContext) {
      const given = context.findings.member(msg, ...propertyOf(node));
      if (node.action === 'str') return context.send(0, msg);
      const parsed = context.findings.parsed(fieldsOf(given), encoding(node));
      const written = constantsOf(given).flatMap((text) => readValue(text, 'json', msg, context));
      const result = name === 'json' ? either(given, written) : givesList?.(node) ? list(parsed) : parsed;
      context.send(0, withMember(msg, propertyOf(node), result));
    },
    clues(node) {
      const isReadable = READABLE[name];
      if (!isReadable || node.action === 'str') return {};
      // Each also turns an object into text.
      const fits = (value: unknown): boolean =>
        typeof value === 'string' ? isReadable(value) : isObject(value);
      return expecting(node, {
        words: name.toUpperCase(),
        fits,
        sample: encoding(node)(name === 'html' ? 21 : {}),
      });
    },
    drawing: { fill: '#debd5c', icon: `parser-${name}` },
  };
}

export default [
  // JSON is YAML too.
  ...['json', 'yaml'].map((name) => parser(name, () => asJson)),
  parser('csv', asCsv, ({ multi }) => multi === 'mult'),
  parser('xml', () => asXml),
  parser('html', asHtml, ({ as }) => as !== 'multi'),
] satisfies NodeType[];
