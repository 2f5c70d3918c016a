import { parseXml, XmlError, type XmlElement } from '@rgrove/parse-xml';
import type { Source } from './files';
import { InputError } from './input-error';

/** The root, and the text that its offsets count in. The parser reads no DTD, so it expands no entity but XML's own five. */
export function parseXmlSource(
  { name, text: written }: Source,
  limits: { text: number; nesting: number },
): { root: XmlElement; source: Source } {
  // Pasted text often has blank lines before its declaration, where XML allows none.
  const text = written.replace(/^\s+<\?xml\s[^>]*\?>/, (start) => start.replace(/[^\n]/g, ' '));
  if (text.length > limits.text) {
    throw new InputError(`the text is longer than the limit of ${limits.text / 1e6} million characters`, {
      file: name,
    });
  }
  try {
    return { root: parseXml(text, { includeOffsets: true }).root as XmlElement, source: { name, text } };
  } catch (error) {
    if (error instanceof RangeError)
      throw new InputError(`elements are nested deeper than ${limits.nesting} levels`, { file: name });
    if (!(error instanceof XmlError)) throw error;
    const cause = error.message
      .replace(/ \(line \d+, column \d+\)[^]*/, '')
      .replace(/^./, (first) => first.toLowerCase());
    throw new InputError(`not valid XML: ${cause}`, { file: name, line: error.line, column: error.column });
  }
}
