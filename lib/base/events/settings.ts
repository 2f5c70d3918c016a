import { InputError, type Place } from '../input/input-error';
import { shapeCheck } from '../input/schema';
import { parseDuration } from '../time/duration';
import type { RunSettings } from './event';
import { canonicalTimezone, parseInstant } from '../time/instant';
import { offsetIn, Offsets } from '../time/offsets';

/** Run settings as people write them: in flags, the config file, the library, or a scenario's first line. */
export interface WrittenSettings extends Partial<Omit<RunSettings, 'start' | 'until' | 'timezoneGiven'>> {
  start?: string;
  until?: string | number;
}

export const SETTINGS_PROPERTIES = {
  seed: { type: 'integer', minimum: 0 },
  start: { type: 'string' },
  timezone: { type: 'string' },
  until: { type: ['string', 'number'], minimum: 0 },
  env: { type: 'object', additionalProperties: { type: ['string', 'number', 'boolean'] } },
  notSecret: { type: 'array', items: { type: 'string', minLength: 1 } },
  ignore: { type: 'array', items: { type: 'string', minLength: 1 } },
  tolerance: { type: 'object', additionalProperties: { type: ['string', 'number'], minimum: 0 } },
};

const CHANNELS = { type: 'array', items: { type: 'string', minLength: 1 } };

/** For a scenario's own settings. */
export const checkSettings = shapeCheck<WrittenSettings>({
  type: 'object',
  properties: { ...SETTINGS_PROPERTIES, focus: { ...CHANNELS, minItems: 1 }, debug: CHANNELS },
  additionalProperties: false,
});

export const namesZone = ({ timezone, timezoneGiven }: RunSettings): boolean =>
  timezoneGiven ?? timezone !== 'UTC';

/** `base` with `written` laid over it. Lists and maps add up. */
export function mergeSettings(
  base: RunSettings,
  written: WrittenSettings,
  locate: (setting: string) => Place | undefined = () => undefined,
): RunSettings {
  const need = <Value>(value: Value | undefined, setting: keyof WrittenSettings, kind: string): Value => {
    if (value !== undefined) return value;
    throw new InputError(`${setting}: ${JSON.stringify(written[setting])} is not ${kind}`, locate(setting));
  };
  const merged = { ...base, seed: written.seed ?? base.seed };
  if (written.timezone !== undefined) {
    merged.timezone = need(
      canonicalTimezone(written.timezone),
      'timezone',
      'a zone name, such as Europe/Rome',
    );
    merged.timezoneGiven = true;
  }
  if (written.start !== undefined) {
    const start = parseInstant(written.start, merged.timezone);
    merged.start = need(start, 'start', 'an ISO 8601 time, such as 2024-06-01T08:00:00Z');
    const offset = offsetIn(written.start);
    if (offset && !namesZone(merged)) {
      const offsets = new Offsets();
      offsets.add(merged.start, offset);
      merged.timezone = need(offsets.zone(), 'start', 'in any time zone; name one with --timezone');
      merged.timezoneGiven = false;
    }
  }
  if (written.until !== undefined) {
    merged.until = need(
      parseDuration(String(written.until)),
      'until',
      'a duration, such as 500ms, 30s, 2h or 4d',
    );
  }
  for (const [field, amount] of Object.entries(written.tolerance ?? {})) {
    need(
      parseTolerance(field, amount),
      'tolerance',
      'made of amounts such as 0.5 or "2%", or for time "250ms"',
    );
  }
  if (written.env) merged.env = { ...base.env, ...written.env };
  if (written.notSecret) merged.notSecret = [...new Set([...(base.notSecret ?? []), ...written.notSecret])];
  if (written.ignore) merged.ignore = [...(base.ignore ?? []), ...written.ignore];
  if (written.tolerance) merged.tolerance = { ...base.tolerance, ...written.tolerance };
  if (written.focus) merged.focus = written.focus;
  if (written.debug) merged.debug = written.debug;
  return merged;
}

export interface Tolerance {
  amount: number;
  /** Whether `amount` is a share of the expected value. */
  relative: boolean;
}

export function parseTolerance(field: string, written: string | number): Tolerance | undefined {
  const [, number, percent] = /^\s*([\d.e-]+)\s*(%?)\s*$/.exec(String(written)) ?? [];
  const amount = field === 'time' ? parseDuration(String(written)) : Number(number) / (percent ? 100 : 1);
  return amount !== undefined && amount >= 0 ? { amount, relative: Boolean(percent) } : undefined;
}
