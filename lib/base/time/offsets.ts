// What the offsets of a recording's times, such as +02:00, say about the place where it was made.
import { DateTime, FixedOffsetZone, IANAZone } from 'luxon';

const WEEK = 7 * 86_400_000;
/** Tried first, so that the choice does not depend on the runtime's list. Those with no summer time lead. */
const USUAL_ZONES =
  `Asia/Kolkata Asia/Kathmandu Asia/Kabul Asia/Yangon Australia/Darwin Europe/London Europe/Berlin
  Europe/Athens America/New_York America/Chicago America/Denver America/Los_Angeles America/Halifax
  America/St_Johns Australia/Sydney Australia/Adelaide Pacific/Auckland`.split(/\s+/);

export const NO_ZONE =
  'no time zone has all the offsets of these times, so local time is unclear; name the zone with --timezone, such as Europe/Rome or UTC';

interface OffsetTime {
  instant: number;
  /** Minutes ahead of UTC. */
  offset: number;
}

/** The offset that ends an ISO 8601 time. `Z` gives none: it names an instant, and no place. */
export function offsetIn(text: string): number | undefined {
  const [, sign, hours, minutes = '0'] = /[t ][\d:.,]+([+-])(\d\d)(?::?(\d\d))?\s*$/i.exec(text) ?? [];
  return sign === undefined ? undefined : Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
}

/** ISO 8601, with `Z` if there is no offset to write. */
export function formatInstant(instant: number, offset?: number): string {
  if (offset === undefined || !Number.isInteger(offset)) return new Date(instant).toISOString();
  const wall = new Date(instant + offset * 60_000).toISOString().slice(0, -1);
  return wall + FixedOffsetZone.instance(offset).formatOffset(instant, 'short');
}

export class Offsets {
  /** The times on both sides of each change of offset, and one a week between. */
  private readonly samples: OffsetTime[] = [];
  private last?: OffsetTime;

  add(instant: number, offset: number): void {
    const kept = this.samples.at(-1);
    const time = { instant, offset };
    if (this.last && this.last !== kept && this.last.offset !== offset) this.samples.push(this.last);
    if (kept?.offset !== offset || Math.abs(instant - kept.instant) > WEEK) this.samples.push(time);
    this.last = time;
  }

  /** Many systems write UTC as +00:00 wherever they are, so that alone says nothing. */
  get areLocal(): boolean {
    return this.samples.some(({ offset }) => offset !== 0);
  }

  get change(): boolean {
    return this.samples.some(({ offset }) => offset !== this.last?.offset);
  }

  /** A zone that has each offset at its time, if there is one. */
  zone(): string | undefined {
    const hours = (this.last?.offset ?? 0) / 60;
    if (!this.areLocal) return 'UTC';
    // These names have the sign the other way round.
    const fixed = `Etc/GMT${hours > 0 ? '-' : '+'}${Math.abs(hours)}`;
    if (!this.change && IANAZone.isValidZone(fixed)) return fixed;
    return [...USUAL_ZONES, ...Intl.supportedValuesOf('timeZone')].find((zone) => !this.misfit(zone));
  }

  /** Says where the offsets and a zone disagree, if they do. */
  disagreement(zone: string): string | undefined {
    const time = this.areLocal ? this.misfit(zone) : undefined;
    if (!time) return undefined;
    const written = formatInstant(time.instant, time.offset).replace('.000', '');
    const local = DateTime.fromMillis(time.instant, { zone }).toFormat('HH:mm', { locale: 'en' });
    return `the time zone is set to ${zone}, so ${written} counts as ${local} local time`;
  }

  private misfit(name: string): OffsetTime | undefined {
    const zone = IANAZone.create(name);
    const differs = (time?: OffsetTime): boolean => !!time && zone.offset(time.instant) !== time.offset;
    return this.samples.find(differs) ?? (differs(this.last) ? this.last : undefined);
  }
}
