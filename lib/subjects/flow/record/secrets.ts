import { isJsonObject, type Json } from '../../../base/input/json';
import { publicHeaders, publicQuery, publicUrls, REDACTED } from '../mocks/core/secrets';
import type { Message } from '../runtime/internals';

const WORDS =
  'authorization|cookies?|passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|secret)[-_]?key';
const SECRET_NAME = new RegExp(`(?:${WORDS})$`, 'i');
const MENTION = new RegExp(WORDS, 'i');
/** In a form, in JSON that is still text, and in a header that is. */
const SECRETS_IN_TEXT = [
  new RegExp(`((?:${WORDS})=)[^\\s&"';]+`, 'gi'),
  new RegExp(`((?:${WORDS})"\\s{0,9}:\\s{0,9}")(?:[^"\\\\]|\\\\.){1,10000}`, 'gi'),
  /((?:authorization|cookie): )[^\r\n"']+/gi,
];
/** A shorter value is too likely to be an ordinary word to be sought in other text. */
const MIN_SOUGHT_LENGTH = 8;
const MAX_SOUGHT = 200;

export const mentionsSecrets = (text: string): boolean => MENTION.test(text);

/** Takes secrets out of tagged JSON: by the name that they go under, and by value wherever they were copied to. */
export class Secrets {
  private readonly values = new Set<string>();

  /** `flowText` tells which secrets the flow itself would produce again in a replay. */
  constructor(private readonly flowText: string) {}

  learnCredentials(credentials: object): void {
    for (const [name, value] of Object.entries(credentials))
      if (typeof value === 'string' && !/user/i.test(name)) this.remember(value);
  }

  /** A scenario never holds these parts of an HTTP request, but the flow may copy them elsewhere. */
  learnRequest({ headers, query, cookies }: Message): void {
    for (const [all, shown] of [
      [headers, publicHeaders(headers)],
      [query, publicQuery(query)],
      [cookies, {}],
    ] as [Message?, Message?][]) {
      for (const [name, value] of Object.entries(all ?? {}))
        if (typeof value === 'string' && shown?.[name] !== value) this.learn(value, true);
    }
  }

  learn(value: Json, isSecret = false): void {
    if (typeof value === 'string' && isSecret) this.remember(value.replace(/^(Bearer|Basic) /i, ''));
    if (typeof value !== 'object' || value === null) return;
    for (const [key, child] of Object.entries(value)) this.learn(child, isSecret || SECRET_NAME.test(key));
  }

  /** `onUnsure` gets the path of each field that a replay may fill with something other than the redacted form. */
  redact(value: Json, onUnsure: (path: string[]) => void = () => {}, path: string[] = []): Json {
    if (typeof value === 'string') return this.redactText(value, () => onUnsure(path));
    if (Array.isArray(value)) return value.map((item) => this.redact(item, onUnsure, [...path, '*']));
    if (!isJsonObject(value) || '$buffer' in value) return value;
    const entries = Object.entries(value).map(([key, child]): [string, Json] => {
      const isSecretHeader = path.at(-1) === 'headers' && !publicHeaders({ [key]: child });
      if (!SECRET_NAME.test(key) && !isSecretHeader)
        return [key, this.redact(child, onUnsure, [...path, key])];
      onUnsure([...path, key]);
      return [key, blank(child)];
    });
    return Object.fromEntries(entries);
  }

  private remember(value: string): void {
    if (value.length >= MIN_SOUGHT_LENGTH && this.values.size < MAX_SOUGHT) this.values.add(value);
  }

  private redactText(text: string, onUnsure: () => void): string {
    let clean = text;
    for (const secret of this.values) {
      if (!clean.includes(secret)) continue;
      clean = clean.replaceAll(secret, REDACTED);
      if (this.flowText.includes(secret)) onUnsure();
    }
    const cleaner = SECRETS_IN_TEXT.reduce(
      (left, pattern) => left.replace(pattern, `$1${REDACTED}`),
      publicUrls(clean),
    );
    if (cleaner !== clean) onUnsure();
    return cleaner;
  }
}

/** Keeps the shape, so that code which reads `cookies.session` still runs. */
function blank(value: Json): Json {
  if (Array.isArray(value)) return value.map(blank);
  if (isJsonObject(value) && !('$buffer' in value))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, blank(child)]));
  return value === null || value === '' || typeof value === 'boolean' ? value : REDACTED;
}
