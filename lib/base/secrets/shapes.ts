// Knows the keys of well-known services by their shape, under whatever name.
export interface Found {
  /** What it goes under, or else what it is. */
  name: string;
  value: string;
}

interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: { content: string }): unknown };
}

/** These need a file, or report more than the secret. URLs and named values are read in in-text.ts. */
const UNUSED_RULES = /-(aws|gcp|basicauth|database-connection-string|filter-comments)$/;
/** Common in flows, and not among secretlint's rules. */
const OWN_SHAPES: [string, RegExp][] = [
  ['jwt', /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g],
  ['telegram', /(?<=\/bot\d{1,12}:)[\w-]{6,}|(?<=(?<!\d)\d{8,12}:)AA[\w-]{30,}/g],
  ['google', /\bAIza[\w-]{35}/g],
  ['aws', /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g],
  ['stripe', /\b[rs]k_(?:live|test)_\w{16,}/g],
  ['webhook', /(?<=\/api\/webhooks\/\d{1,24}\/|\/with\/key\/|\/api\/webhook\/)[\w-]{16,}/g],
  ['webhook', /(?<=\/\/hooks\.[\w.-]{1,60}\/services\/\w{1,20}\/\w{1,20}\/)\w{6,}/g],
];
/** Every shape has one of these, and few other texts do. */
export const SHAPE_HINT = /[\w-]{20}|\/bot\d|hooks?[./]|\/with\/key\/|xox.-|eyJ/;

let scanners: ((content: string) => void)[] | undefined;
let reported: Found[] = [];

/** The library is an ES module, so it is loaded ahead. Until then only our own shapes are known. */
export async function loadShapes(): Promise<void> {
  const { rules } = (await import('@secretlint/secretlint-rule-preset-recommend')) as unknown as {
    rules: Rule[];
  };
  scanners ??= rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id)).map(scannerFor);
}

function scannerFor(rule: Rule): (content: string) => void {
  const name = rule.meta.id.replace(/.*-rule-/, '');
  const source = { content: '' };
  const report = ({ range }: { range: [number, number] }): void =>
    void reported.push({ name, value: source.content.slice(...range) });
  const handlers = rule.create({ createTranslator: () => () => '', report }, {});
  return (content) => void handlers.file(Object.assign(source, { content }));
}

export function findByShape(text: string): Found[] {
  if (!SHAPE_HINT.test(text)) return [];
  reported = OWN_SHAPES.flatMap(([name, shape]) =>
    (text.match(shape) ?? []).map((value) => ({ name, value })),
  );
  for (const scan of scanners ?? []) scan(text);
  // Of a URL, our own shapes take the secret part alone.
  return reported.filter(({ value }) => !value.startsWith('https://'));
}
