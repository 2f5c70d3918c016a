import { objectIn, type JsonObject } from '../../../base/input/json';
import { isJsonText, isObject } from '../analysis/conditions/samples';
import type { HintContext } from '../analysis/inputs/context';
import { asHtml, asXml } from '../analysis/inputs/markup';
import { asJson, type Encoding } from '../analysis/inputs/shape';
import { asText } from '../analysis/inputs/text';
import { constantsOf, either, fieldsOf, withMember, type Value } from '../analysis/inputs/values';
import { numberIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { expecting } from '../settings/clues';
import { propertyOf, readValue } from '../settings/typed-values';
import { TRANSFORMER, type NodeType } from './node-type';

/** A row, or a list of rows, under a header if the node expects one. */
function asCsv(node: FlowNode): Encoding {
  const separator = textIn(node.sep).replace('\\t', '\t') || ',';
  const named = textIn(node.temp)
    .split(',')
    .map((name) => name.trim().replace(/^"|"$/g, ''));
  return (value) => {
    const rows = [value].flat().map(objectIn);
    const row = Object.assign({}, ...rows) as JsonObject;
    const numbered = Object.keys(row).map((name) => Number(/^col(\d{1,3})$/.exec(name)?.[1] ?? 0));
    let columns = Array.from({ length: Math.max(2, ...numbered) }, (_, index) => `col${index + 1}`);
    if (node.hdrin && Object.keys(row).length > 0) columns = Object.keys(row);
    else if (node.temp) columns = named;
    const cells = rows.map((own) => columns.map((name, index) => asText(own[name] ?? index + 1)));
    const skipped = Array<string[]>(Math.min(numberIn(node.skip) ?? 0, 100)).fill(['-']);
    return [...skipped, ...(node.hdrin ? [columns] : []), ...cells]
      .map((line) => line.join(separator))
      .join('\n');
  };
}

const READABLE: Record<string, (text: string) => boolean> = {
  json: isJsonText,
  csv: (text) => /[,;\t\n]/.test(text),
  xml: (text) => text.includes('<'),
  html: (text) => text.includes('<'),
};

/** What comes from outside is taken for text, and the result has the fields within it. */
function parser(name: string, encoding: (node: FlowNode) => Encoding): NodeType {
  return {
    names: [name],
    ...TRANSFORMER,
    read(node: FlowNode, msg: Value, context: HintContext) {
      const given = context.findings.member(msg, ...propertyOf(node));
      if (node.action === 'str') return context.send(0, msg);
      const parsed = context.findings.parsed(fieldsOf(given), encoding(node));
      const written = constantsOf(given).flatMap((text) => readValue(text, 'json', msg, context));
      const result = name === 'json' ? either(given, written) : parsed;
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
  parser('csv', asCsv),
  parser('xml', () => asXml),
  parser('html', ({ tag }) => asHtml(textIn(tag))),
] satisfies NodeType[];
