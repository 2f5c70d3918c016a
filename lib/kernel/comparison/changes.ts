// What two versions did otherwise on one scenario, as the world would notice it.
import type { RunSettings, TraceEvent } from '../../base/events/event';
import { fieldOf } from '../../base/input/json';
import { addTo, groupBy } from '../../base/structures/groups';
import { alignEvents, holdTheSame } from './alignment';
import { FieldRules, type FieldDifference } from './field-rules';
import {
  both,
  otherVersion,
  runsIn,
  VERSIONS,
  type Both,
  type Version,
  type VersionedPart,
  type Versions,
} from './versions';

/** Something that went wrong in a run. */
export interface Mishap {
  kind: 'error' | 'storm';
  element: string;
  time: number;
  message: string;
}

export interface Outcome {
  /** Absent if the run did not come to its end. */
  events?: TraceEvent[];
  mishaps: Mishap[];
}

/** The first thing that a part did otherwise. */
export interface Change extends Partial<Both<TraceEvent>> {
  element: string;
  /** `only`: one version gave an event, or had a mishap, and the other did not. */
  manner: 'value' | 'time' | 'order' | 'only';
  /** For `only`: which version. */
  version?: Version;
  mishap?: Mishap;
  fields?: FieldDifference[];
  /** The same for two changes that a person would call one. */
  key: string;
}

interface Unmatched {
  version: Version;
  part: VersionedPart;
  event: TraceEvent;
}

const MOST_FIELDS = 4;
const MOST_AT_ONCE = 1000;
/** The fields that say who gets an event. The order of events for different receivers does not count. */
const ADDRESS = ['topic', 'url', 'filename', 'target'];
/** The engine's own words quote the code, and so change when a variable is renamed. */
const ENGINE_ERROR = /^(Type|Reference|Range|Syntax)Error\b/;

const addressOf = ({ data }: TraceEvent): string =>
  JSON.stringify(ADDRESS.map((name) => fieldOf(data, name)));

const gistOf = ({ kind, message }: Mishap): string =>
  kind === 'storm' ? kind : ENGINE_ERROR.test(message) ? 'code' : message.replace(/\d+/g, '#');

export class ChangeFinder {
  private readonly byChannel: Both<Map<string, VersionedPart>>;

  constructor(private readonly versions: Versions) {
    const parts = [...versions.parts.values()].filter(({ role }) => role !== 'tab');
    this.byChannel = both((version) => new Map(parts.map((part) => [part.channels[version], part])));
  }

  /** The part that a version's runs call by this channel. */
  partAt(channel: string, version: Version): VersionedPart | undefined {
    return this.byChannel[version].get(channel);
  }

  rulesFor({ ignore, tolerance }: RunSettings): FieldRules {
    return new FieldRules({ ignore, tolerance, incidental: (field) => this.versions.incidental(field) });
  }

  /** The event in the new version's terms, if it counts. That of a debug part does only where both versions have it. */
  restated(event: TraceEvent, version: Version, rules: FieldRules): TraceEvent | undefined {
    const part = this.partAt(event.channel, version);
    if (!part || !runsIn(part, version) || rules.ignoresChannel(part.channels.new)) return undefined;
    if (part.role === 'debug' && !runsIn(part, otherVersion(version))) return undefined;
    return { ...event, channel: part.channels.new, data: this.versions.restate(event.data) };
  }

  /** Takes events that are `restated`. Two with one of the `inputTimes` between them have different causes. */
  changesIn(outcomes: Both<Outcome>, rules: FieldRules, inputTimes: number[] = []): Change[] {
    const { old, new: now } = both((version) => outcomes[version].events);
    const unmatched = old && now ? withoutSwaps(this.unmatchedIn({ old, new: now }, rules), rules) : [];
    return [
      ...[...groupBy(unmatched, ({ part }) => part).values()].map((all) =>
        firstChange(beyondOrder(all, rules), rules, inputTimes),
      ),
      ...VERSIONS.flatMap((version) => mishapsOnlyIn(version, outcomes)),
    ];
  }

  private unmatchedIn(events: Both<TraceEvent[]>, rules: FieldRules): Unmatched[] {
    const lanes = both((version) => groupBy(events[version], (event) => event.channel + addressOf(event)));
    return [...new Set([...lanes.old.keys(), ...lanes.new.keys()])]
      .flatMap((lane) => alignEvents(lanes.old.get(lane) ?? [], lanes.new.get(lane) ?? [], rules))
      .flatMap(({ expected, actual, same }) =>
        VERSIONS.flatMap((version) => {
          const event = version === 'old' ? expected : actual;
          return event && !same
            ? { version, event, part: this.partAt(event.channel, 'new') as VersionedPart }
            : [];
        }),
      )
      .sort((one, other) => one.event.time - other.event.time);
  }
}

const areAlike = (one: Unmatched, other: Unmatched, rules: FieldRules): boolean =>
  one.version === 'old'
    ? holdTheSame(one.event, other.event, rules)
    : holdTheSame(other.event, one.event, rules);

/** Without the events that came at the same time all the same: by a part with the same outlet, or in another lane. */
function withoutSwaps(unmatched: Unmatched[], rules: FieldRules): Unmatched[] {
  const keyOf = ({ part, version, event }: Unmatched): string =>
    `${part.role === 'debug' ? part.id : part.outlet[version]} ${event.time}`;
  const waiting = new Map<string, Unmatched[]>();
  for (const each of unmatched) if (each.version === 'old') addTo(waiting, keyOf(each), each);
  const gone = new Set<Unmatched>();
  for (const each of unmatched.filter(({ version }) => version === 'new')) {
    const isReordered = (other: Unmatched): boolean =>
      other.part === each.part &&
      each.part.role !== 'debug' &&
      addressOf(other.event) === addressOf(each.event);
    const others = waiting.get(keyOf(each)) ?? [];
    const at = others.findIndex((other) => !isReordered(other) && areAlike(other, each, rules));
    if (at !== -1) gone.add(each).add(others.splice(at, 1)[0] as Unmatched);
  }
  return unmatched.filter((each) => !gone.has(each));
}

type Some = [Unmatched, ...Unmatched[]];

/** Without the events of the first instant that both versions have, unless their order is all that differs there. */
function beyondOrder(all: Some, rules: FieldRules): Some {
  const left: Unmatched[] = [];
  const atOnce = all.filter(({ event }) => event.time === all[0].event.time).slice(0, MOST_AT_ONCE);
  for (const each of atOnce) {
    const at = left.findIndex((other) => other.version !== each.version && areAlike(other, each, rules));
    if (at === -1) left.push(each);
    else left.splice(at, 1);
  }
  return left.length > 0 ? ([...left, ...all.slice(atOnce.length)] as Some) : all;
}

function firstChange([first, ...rest]: Some, rules: FieldRules, inputTimes: number[]): Change {
  const { version, part, event } = first;
  const element = part.id;
  const others = rest.filter((other) => other.version !== version);
  const atOnce = others.filter((other) => other.event.time === event.time);
  const isAlike = (other: Unmatched): boolean => areAlike(first, other, rules);
  const nextInput = inputTimes.find((time) => time > event.time) ?? Infinity;
  const partner =
    atOnce.find(isAlike) ??
    atOnce.find((other) => addressOf(other.event) === addressOf(event)) ??
    atOnce[0] ??
    others.find((other) => other.event.time < nextInput && isAlike(other));
  if (!partner)
    return { element, manner: 'only', version, [version]: event, key: `${element} only ${version}` };
  const events = both((each) => (each === version ? event : partner.event));
  if (isAlike(partner)) {
    const manner = atOnce.includes(partner) ? 'order' : 'time';
    return { element, manner, ...events, key: `${element} ${manner}` };
  }
  const fields = rules.differences(event.channel, events.old.data, events.new.data, MOST_FIELDS);
  return { element, manner: 'value', ...events, fields, key: `${element} value` };
}

/** One that only moved to another part, as when a node is split in two, is no change. */
function mishapsOnlyIn(version: Version, outcomes: Both<Outcome>): Change[] {
  const other = outcomes[otherVersion(version)];
  const isShared = (mishap: Mishap): boolean =>
    other.mishaps.some(
      (each) =>
        gistOf(each) === gistOf(mishap) &&
        (each.element === mishap.element || each.time === mishap.time || each.kind === 'storm'),
    );
  // A run that was cut short may have had the same error still to come.
  const own = outcomes[version].mishaps.filter(
    (mishap) => (other.events !== undefined || mishap.kind === 'storm') && !isShared(mishap),
  );
  return [...groupBy(own, ({ element, kind }) => `${element} ${kind} only ${version}`)].map(
    ([key, [mishap]]) => ({ element: mishap.element, manner: 'only', version, mishap, key }),
  );
}
