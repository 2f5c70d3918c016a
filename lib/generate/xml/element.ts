import { XmlElement, XmlText } from '@rgrove/parse-xml';
import type { Source } from '../../base/input/files';
import { positionAt } from '../../base/text/position';
import { InputError, placed, type Place } from '../../base/input/input-error';
import { parseXmlSource } from '../../base/input/xml';
import { LIMITS } from '../definition';
import { isDecimal } from '../shapes/decimal';

const YES_OR_NO = new Map(
  Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }),
);

/** An XML element that can say where it stands. Names count in any letter case. */
export class Element {
  readonly name: string;
  readonly children: Element[];
  private readonly attributes: Map<string, string>;
  private readonly read = new Set<string>();

  constructor(
    private readonly node: XmlElement,
    private readonly source: Source,
    depth = 0,
  ) {
    this.name = node.name.toLowerCase();
    if (depth > LIMITS.nesting) this.fail(`elements are nested deeper than ${LIMITS.nesting} levels`);
    const own = Object.entries(node.attributes).filter(([name]) => !/^xmlns$|:/.test(name));
    this.attributes = new Map(own.map(([name, value]) => [name.toLowerCase(), value]));
    this.children = node.children.flatMap((child) => {
      if (child instanceof XmlText && child.text.trim() !== '') {
        const offset = child.start + source.text.slice(child.start).search(/\S/);
        const reason = `<${node.name}> holds text, which means nothing here; settings go in attributes`;
        throw new InputError(reason, { file: source.name, ...positionAt(source.text, offset) });
      }
      return child instanceof XmlElement ? [new Element(child, source, depth + 1)] : [];
    });
  }

  /** Where the element, or one of its attributes, starts. */
  place(attribute?: string): Place {
    const { name: file, text } = this.source;
    const start = Math.max(0, this.node.start);
    const written = /(\s+)([^\s=]+)\s*=\s*("[^"]*"|'[^']*')/gy;
    written.lastIndex = start + 1 + this.node.name.length;
    const found = [...text.matchAll(written)].find((match) => match[2]?.toLowerCase() === attribute);
    return { file, ...positionAt(text, found ? found.index + (found[1]?.length ?? 0) : start) };
  }

  fail(reason: string, attribute?: string): never {
    throw new InputError(reason, this.place(attribute));
  }

  /** Fails with a sentence that starts with the attribute as it was written. */
  refuse(attribute: string, predicate: string): never {
    return this.fail(`${attribute}="${this.attributes.get(attribute)}" ${predicate}`, attribute);
  }

  has(name: string): boolean {
    return this.attributes.has(name);
  }

  /** The first of an attribute's spellings that the element has, or else the first of all. */
  spelling(name: string, ...others: string[]): string {
    return [name, ...others].find((spelling) => this.has(spelling)) ?? name;
  }

  text(name: string): string | undefined {
    this.read.add(name);
    return this.attributes.get(name);
  }

  required(name: string): string {
    return this.text(name)?.trim() || this.fail(`<${this.node.name}> needs the attribute "${name}"`);
  }

  flag(name: string): boolean | undefined {
    const text = this.text(name)?.trim().toLowerCase();
    return text === undefined
      ? undefined
      : (YES_OR_NO.get(text) ?? this.refuse(name, 'must be true or false'));
  }

  oneOf<Word extends string>(name: string, words: readonly Word[]): Word | undefined {
    const text = this.text(name)?.trim().toLowerCase();
    if (text === undefined) return undefined;
    return words.find((word) => word === text) ?? this.refuse(name, `must be one of ${words.join(', ')}`);
  }

  decimal(name: string): string | undefined {
    const text = this.text(name)?.trim();
    if (text === undefined || isDecimal(text)) return text;
    const advice = text.includes(',') ? '; write decimals after a point, and no other separator' : '';
    return this.refuse(name, `is not a number${advice}`);
  }

  whole(name: string, least: number, most = Number.MAX_SAFE_INTEGER): number | undefined {
    const text = this.decimal(name);
    if (text === undefined) return undefined;
    if (Number.isInteger(Number(text)) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    return this.refuse(name, `must be a whole number ${range}`);
  }

  /** Refuses other attributes and other children than these. */
  expect(attributes: string[], children: string[]): void {
    const unknown = [...this.attributes.keys()].find((name) => !attributes.includes(name));
    if (unknown !== undefined) {
      const known = attributes.length === 0 ? 'it takes none' : `it takes ${attributes.join(', ')}`;
      this.fail(`<${this.name}> has no attribute "${unknown}"; ${known}`, unknown);
    }
    const stray = this.children.find(({ name }) => !children.includes(name));
    const known = children.length === 0 ? 'no elements' : children.map((name) => `<${name}>`).join(', ');
    stray?.fail(`<${stray.node.name}> cannot stand in <${this.name}>, which takes ${known}`);
  }

  /** A warning for each attribute that nothing has asked for. */
  unread(): string[] {
    return [...this.attributes.keys()]
      .filter((name) => !this.read.has(name))
      .map((name) => placed(`"${name}" has no effect here`, this.place(name)));
  }
}

export function readXml(written: Source): Element {
  const { root, source } = parseXmlSource(written, LIMITS);
  return new Element(root, source);
}
