// Tells a secret from an ordinary value, by the name that it goes under and by how it looks.
import { PLACEHOLDER_MARK } from './placeholder';

/** `secret` names always hold one. The others are everyday words too, so the value decides. */
export type NameKind = 'secret' | 'token' | 'pass' | 'pin' | 'key';

const KEYS =
  'api|app|access|private|secret|local|network|auth|encryption|signing|master|license|licence|session|shared|account|subscription|write|client|link|bind|aes|nwks|apps';
/** Each is tried on a name's last words, in lower case and with spaces between them. */
const KINDS: [NameKind, RegExp][] = [
  ['secret', /(pass ?(word|wd|wort|phrase|code)( hash)?|secret|credentials?|authorization|cookies?)$/],
  ['secret', new RegExp(`(^| )(pwd|psk|jwt|(${KEYS}) ?key|(access|auth|refresh|api|bot|bearer) ?token)$`)],
  ['secret', /(^| )(db|mqtt|smtp|mail|wifi|user|admin|broker|ftp|ssh|sql|proxy) ?(pass|pw)$|apikey$/],
  ['token', /token$|(^| )(auth|bearer|sig|signature|app ?id|session ?id)$/],
  ['pass', /(^| )(pass|pw)$/],
  ['pin', /(^| )(pin|pin ?code|otp|(door|alarm|access|lock|unlock|arm|disarm|security|secret|user) ?code)$/],
  ['key', /(^| )key$/],
];
/** Any name that has a kind matches this, which is quicker to look for in a long text. */
export const NAME_HINT =
  /pass|secret|credential|auth|cookie|pw|psk|jwt|key|token|bearer|sig|(app|session).?id|pin|otp|code/i;

const SETTING_NAME =
  /(^| )(topic|prefix|mode|level|units?|room|area|zone|tz|timezone|lang|language|locale|env|environment|host|hostname|server|broker|address|ip|port|path|dir|folder|file|name|label|title|type|format|colou?r|state|scene|entity|device|sensor|id|location|site|city|region|version|cron|schedule|time)$/;
/** What stands beside a secret, in `credentials` or a cookie. */
const PUBLIC_PART = /(^| )(user|username|login|name|type|scope|expires|max age|path|domain|same ?site)$/;
const STATUS =
  /^(REDACTED|undefined|null|NaN|true|false|yes|no|none|on|off|ok|(in)?valid|(in)?correct|wrong|missing|required|expired|changed|accepted|granted|denied|failed|success|error|pending|unknown|unavailable|enabled|disabled|include|omit|same-origin|basic|bearer|digest|password|secret|token|string|\W*|\[object Object\])$/i;
const TEMPLATE = /\{\{|\$[{(]/;
const WORD =
  /^((\p{Lu}?[\p{Ll}\p{Lo}]+(\p{Lu}\p{Ll}+)*)?(\d+(\p{Lu}?\p{Ll}+)?)?|\p{Lu}+\d*|\d+\p{Lu}{1,3})$/u;
const ORDINARY_ID =
  /^(0x[\da-f]{1,16}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|([\da-f]{2}[:-]){5,7}[\da-f]{2}|\d{4}-\d\d-\d\d.*)$/i;
const MOST_NAMES_KEPT = 10_000;
const LONGEST_WORD = 40;

function wordsOf(name: string): string {
  const spaced = name.slice(-80).replace(/([a-z])([A-Z])/g, '$1 $2');
  return (spaced.toLowerCase().match(/[a-z]+/g) ?? []).join(' ');
}

const kinds = new Map<string, NameKind | undefined>();

export function kindOfName(name: string): NameKind | undefined {
  if (!kinds.has(name)) {
    if (kinds.size === MOST_NAMES_KEPT) kinds.clear();
    const words = wordsOf(name);
    kinds.set(
      name,
      name.includes(PLACEHOLDER_MARK) ? undefined : KINDS.find(([, is]) => is.test(words))?.[0],
    );
  }
  return kinds.get(name);
}

export const isPublicPart = (name: string): boolean => PUBLIC_PART.test(wordsOf(name));

/** Made of words and numbers, as topics, hosts and most ids are. */
export const isWordy = (text: string): boolean =>
  text.split(/[\s_./:,+#*%°-]+/).every((piece) => piece.length <= LONGEST_WORD && WORD.test(piece)) &&
  !/(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{12}/i.test(text.slice(0, 1000));

export const looksRandom = (text: string): boolean =>
  text.length >= 8 && !/\s/.test(text) && !isWordy(text) && !ORDINARY_ID.test(text);

/** Whether the text could be a secret at all, and not a report on one or a gap for one. */
export const mayBeSecret = (text: string): boolean =>
  !STATUS.test(text) && !TEMPLATE.test(text) && !text.includes(PLACEHOLDER_MARK);

export function isSecretValue(kind: NameKind | undefined, value: string | number): boolean {
  const text = String(value);
  if (kind === undefined || !mayBeSecret(text)) return false;
  if (kind === 'secret') return true;
  if (kind === 'key') return looksRandom(text);
  // A board's pins have small numbers.
  if (kind === 'pin') return /^\d{4,12}$/.test(text) || looksRandom(text);
  if (typeof value === 'number' || text.length < 6 || /\s/.test(text)) return false;
  return kind === 'token' || looksRandom(text) || /^[a-z]+\d+$/i.test(text);
}

/** A variable is named by its author, who would not call a setting `PASS` or `CODE`. */
export function kindOfVariable(name: string, value: string): NameKind | undefined {
  const kind = kindOfName(name) ?? (/(^| )code$/.test(wordsOf(name)) ? 'pin' : undefined);
  if (/^\d{4,}$/.test(value) && kind && !/(low|high|band)\W?_?pass/i.test(name)) return 'secret';
  return (kind === 'pass' || kind === 'token') && !/^[\d.]+$/.test(value) ? 'secret' : kind;
}

/** A threshold, a flag, a duration, a topic, or a word under a name such as `MODE`. */
export function isPlainSetting(name: string, value: string): boolean {
  if (!mayBeSecret(value) || /^[-+]?[\d.,: ]+(e-?\d+)?\s?(%|°?[a-z]{0,4})$/i.test(value)) return true;
  if (SETTING_NAME.test(wordsOf(name))) return isWordy(value) || ORDINARY_ID.test(value);
  return isWordy(value) && (value.length <= 4 || /\w[/.]\w/.test(value));
}
