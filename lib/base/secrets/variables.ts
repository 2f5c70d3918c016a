// Which parts of an environment variable are secret.
import type { RunSettings } from '../events/event';
import { findInText, findUnder } from './in-text';
import { isPlainSetting, isWordy, kindOfName, kindOfVariable, mayBeSecret } from './names';
import type { Found } from './shapes';

/** A variable that is typed in a flow is a secret by its name or its shape. */
export function findInVariable(name: string, value: string): Found[] {
  const inner = findInText(value);
  const isStructured = inner.length > 0 && /^\s*[{[]|:\/\/|=.*;.*=/.test(value);
  const whole = isStructured ? [] : findUnder(name, value, kindOfVariable(name, value));
  const found = whole.length > 0 ? whole : inner;
  const path = /hook/i.test(name) ? pathOf(value) : undefined;
  return named(name, found.length === 0 && path ? [{ name, value: path }] : found);
}

/** One from outside the flow is a secret unless it is plainly a setting. A URL keeps its host, so that it stays a URL. */
export function findInOutsideVariable(name: string, value: string): Found[] {
  const found = findInVariable(name, value);
  if (/^\w+:\/\//.test(value)) {
    const path = pathOf(value) ?? '';
    const rest = found.reduce((left, secret) => left.replace(secret.value, ''), path);
    return mayBeSecret(path) && !isWordy(rest.replace(/[?&=]/g, '/'))
      ? named(name, [...found, { name, value: path }])
      : found;
  }
  if (/^\s*[{[]/.test(value)) {
    const texts = [...value.matchAll(/"([^"\\]+)"\s*[,}\]]/g)].map(([, text = '']) => ({
      name,
      value: text,
    }));
    return named(name, [
      ...found,
      ...texts.filter((text) => !isWordy(text.value) && mayBeSecret(text.value)),
    ]);
  }
  if (found.length > 0 || isPlainSetting(name, value) || (kindOfName(name) === 'pin' && value.length < 7))
    return found;
  return [{ name, value }];
}

/** Settings that are safe to take a digest of: a short secret could be guessed from one. */
export function withoutSecrets<Settings extends Pick<RunSettings, 'env'>>(settings: Settings): Settings {
  const isSecret = ([name, value]: [string, unknown]): boolean =>
    findInOutsideVariable(name, String(value)).length > 0;
  const hidden = Object.entries(settings.env ?? {})
    .filter(isSecret)
    .map(([name]): [string, string] => [name, '']);
  return hidden.length === 0
    ? settings
    : { ...settings, env: { ...settings.env, ...Object.fromEntries(hidden) } };
}

const pathOf = (url: string): string | undefined => /^\w+:\/\/[^/]*\/(.+)/.exec(url)?.[1];

const named = (name: string, found: Found[]): Found[] => found.map(({ value }) => ({ name, value }));
