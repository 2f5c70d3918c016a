const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\r': '&#13;' };

/** XML 1.0 cannot hold control characters or half a surrogate pair, even as references. */
export function elementText(text: string): string {
  return text
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[&<>\r]/g, (character) => ENTITIES[character] ?? '');
}

export const attributeText = (text: string): string =>
  elementText(text).replace(/["\t\n]/g, (character) => `&#${character.charCodeAt(0)};`);
