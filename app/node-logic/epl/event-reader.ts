import { types } from 'node:util';
import type { Node, NodeAPI } from 'node-red';
import { InputError } from '../../../lib/base/input/input-error';
import { weightOf } from '../../../lib/base/structures/weight';
import type { Message } from '../shared/define-node';
import { instantReader } from '../shared/engines';
import { parsedPayload } from '../shared/json-payload';
import { shortText } from '../shared/status';
import { immediateInput, typedInput } from '../shared/typed-input';
import type { Job } from './job-queue';
import type { EplSettings } from './settings';
import { shallowCopy } from './shallow-copy';

/** A property that the query does not read is let go, if it weighs more than this. */
const MAX_UNREAD_BYTES = 100;
const MAX_DATE_MS = 8.64e15;
/** The years 2020 to 2100 in seconds. Taken for milliseconds, they make every window a thousand times too long. */
const LIKELY_SECONDS = { from: 1.58e9, to: 4.1e9 };

export interface Reading {
  /** The types that the query waits for, and all that it knows. */
  inputs: string[];
  known: readonly string[];
  /** Those that matter to the query, unless all do. */
  properties?: Set<string>;
}

type Read = Omit<Job, 'settle'>;

/** Makes the engine's job from a message. Throws or rejects with what is wrong with the message. */
export function eventReader(
  RED: NodeAPI,
  node: Node,
  settings: EplSettings,
  reading: Reading,
): (msg: Message) => Read | Promise<Read> {
  const { eventType, eventTypeType, property, propertyType } = settings;
  const automatic = eventTypeType === 'str' && eventType.trim() === '';
  if (eventTypeType === 'str' && !automatic) checkedType(eventType, reading);
  const usesEventTime = settings.clock === 'event';
  const inputs: [value: string, type: string][] = [
    [eventType, eventTypeType],
    [property, propertyType === 'full' ? 'none' : propertyType],
    [settings.time, usesEventTime ? settings.timeType : 'none'],
  ];
  const awaited = inputs.map((input) => typedInput(RED, node, ...input));
  const [readType, readData, readTime] = inputs.map((input) => immediateInput(RED, node, ...input));
  const timeName = settings.timeType === 'msg' ? `msg.${settings.time}` : settings.time;

  let doubtsUnit = usesEventTime && settings.timeUnit !== 's';

  const jobOf = (msg: Message, seen: Message, type: unknown, data: unknown, stamp: unknown): Read => {
    const time = usesEventTime ? instantOf(stamp, settings.timeUnit, timeName) : 0;
    if (doubtsUnit && Number(stamp) === time && time >= LIKELY_SECONDS.from && time < LIKELY_SECONDS.to) {
      doubtsUnit = false;
      node.warn(`${timeName} is ${time}, which is in 1970; if it counts seconds, say so beside "Time"`);
    }
    if (msg.tick !== undefined && msg.tick !== false) return { time };
    return {
      time,
      event: {
        type: automatic ? typeByTopic(msg.topic, reading) : checkedType(type, reading),
        data: withoutUnread(
          propertyType === 'full' ? wholeMessage(seen) : eventData(data, msg.topic, property),
          reading,
        ),
        msg,
      },
    };
  };

  return (msg) => {
    if (msg.reset !== undefined && msg.reset !== false) return { time: 0, reset: true };
    const payload = parsedPayload(msg.payload);
    const seen = payload === msg.payload ? msg : { ...msg, payload };
    if (readType && readData && readTime)
      return jobOf(msg, seen, readType(seen), readData(seen), readTime(seen));
    return Promise.all(awaited.map((read) => read(seen))).then(([type, data, stamp]) =>
      jobOf(msg, seen, type, data, stamp),
    );
  };
}

function typeByTopic(topic: unknown, reading: Reading): string {
  if (typeof topic === 'string' && reading.known.includes(topic)) return topic;
  const [only, other] = reading.inputs;
  if (only !== undefined && other === undefined) return only;
  if (reading.known.length === 0) throw new InputError('the query reads no events');
  const choices = reading.known.join(', ');
  throw new InputError(
    `msg.topic is ${shortText(topic)}: set it, or the node's event type, to one of ${choices}`,
  );
}

function checkedType(type: unknown, { known }: Reading): string {
  if (typeof type === 'string' && known.includes(type.trim())) return type.trim();
  throw new InputError(`the event type is ${shortText(type)}, but the query has only ${known.join(', ')}`);
}

function eventData(data: unknown, topic: unknown, property: string): object {
  if (data === undefined) throw new InputError(`the message has no ${property}, so there is no event`);
  const isRecord = typeof data === 'object' && data !== null && !Array.isArray(data) && !types.isDate(data);
  const event = isRecord ? data : { value: data };
  return topic === undefined || 'topic' in event ? event : Object.assign(shallowCopy(event), { topic });
}

/** A picture that only travels with the readings is not worth saving. Its name stays, for hints at a misspelling. */
function withoutUnread(event: object, { properties }: Reading): object {
  if (!properties || ArrayBuffer.isView(event)) return event;
  let kept = event;
  for (const name in event) {
    const value: unknown = Reflect.get(event, name);
    if (!properties.has(name) && typeof value !== 'number' && weightOf(value) > MAX_UNREAD_BYTES)
      kept = { ...kept, [name]: null };
  }
  return kept;
}

/** Without Node-RED's own properties, and the live objects of an HTTP request. */
function wholeMessage(msg: Message): object {
  return Object.fromEntries(Object.entries(msg).filter(([key]) => !/^(_|req$|res$)/.test(key)));
}

function instantOf(stamp: unknown, unit: string, name: string): number {
  let time = NaN;
  if (types.isDate(stamp)) time = stamp.getTime();
  else if (typeof stamp === 'string' && /^\s*\d{4}-\d\d-\d\d/.test(stamp)) {
    time = instantReader().parseInstant(stamp.trim(), 'system') ?? NaN;
  } else if (typeof stamp === 'number' || (typeof stamp === 'string' && stamp.trim() !== '')) {
    time = Math.round(Number(stamp) * (unit === 's' ? 1000 : 1));
  }
  if (Math.abs(time) <= MAX_DATE_MS) return time;
  const number = unit === 's' ? 'seconds' : 'milliseconds';
  throw new InputError(
    `${name} is ${shortText(stamp)}: a time is a Date, ISO 8601 text or ${number} since 1970`,
  );
}
