// XML and HTML from which a parser gets a value.
import { isJsonObject, objectIn, type Json } from '../../../../base/input/json';
import type { Encoding } from './shape';
import { asText } from './text';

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

export const asXml: Encoding = (value) => element(...(Object.entries(objectIn(value))[0] ?? ['root', value]));

/** A parser of HTML drops these outside a table. */
const TABLE_PART = /^t(d|h|r|body|head|foot)$/;
const MOST_SIBLINGS = 50;
const tagOf = (step: string): string => /^\w+/.exec(step)?.[0] ?? 'div';

/** An element that one step of a selector finds, after the empty ones that its position asks for. */
function selected(step: string, value: Json): string {
  const plain = step.replace(/\[.*?\]/g, '');
  const [id, classes] = [/#([\w-]+)/g, /\.([\w-]+)/g].map((mark) =>
    [...plain.matchAll(mark)].map(([, word]) => word).join(' '),
  );
  const asked = [...step.matchAll(/\[([\w-]+)(?:\W?=["']?(.*?)["']?)?\]/g)].map(
    ([, key = '', text = '']): [string, string] => [key, text],
  );
  const attributes = { ...objectIn(value), ...(id && { id }), ...(classes && { class: classes }) };
  const written = Object.entries<Json>({ ...attributes, ...Object.fromEntries(asked) }).map(
    ([key, each]) => ` ${key}="${escaped(each)}"`,
  );
  const position = Math.min(Number(/:nth-(?:child|of-type)\((\d+)\)/.exec(step)?.[1]) || 1, MOST_SIBLINGS);
  const tag = tagOf(step);
  return `${`<${tag}></${tag}>`.repeat(position - 1)}<${tag}${written.join('')}>${isJsonObject(value) ? '' : asText(value)}</${tag}>`;
}

/** A page in which the selector finds each item of the value. An object gives attributes. */
export function asHtml(selector: string): Encoding {
  const steps: string[] = selector.split(',')[0]?.match(/(\[.*?\]|[^\s>])+/g) ?? ['div'];
  const part = steps.findIndex((step) => TABLE_PART.test(tagOf(step)));
  if (part >= 0 && !steps.map(tagOf).includes('table')) steps.splice(part, 0, 'table');
  const last = steps.pop() as string;
  return (value) => {
    const items = [value].flat().map((item) => selected(last, isJsonObject(item) ? item : escaped(item)));
    return steps.reduceRight((inner, step) => selected(step, inner), items.join(''));
  };
}
