// Says in words what a test pins: what goes in, and what then comes out.
import type { TraceEvent } from '../../base/events/event';
import { valueAt, type Json } from '../../base/input/json';
import { shorten } from '../../base/text/splice';
import { formatDuration } from '../../base/time/duration';
import { fieldsOf, keyOfPath, type Field } from '../inputs/fields';
import type { Script, Step } from '../inputs/script';
import { slug } from './names';

export interface Behaviour {
  /** For its file. */
  name: string;
  sentence: string;
}

export interface ChannelFacts {
  /** What people call it. */
  labelOf(channel: string): string;
  /** Whether it acts on the world, and nothing comes after it. */
  isEnd(channel: string): boolean;
}

interface Phrase {
  subject: string;
  value?: string;
}

const MOST_TOLD = 4;
const LONGEST_VALUE = 24;
const IS_A_TIME = /^(1\d{9}(\d{3})?$|\d{4}-\d\d-\d\d)/;
/** The fields that say most of a message, the most telling first. */
const TELLING = ['action', 'service', 'state', 'payload', 'value', 'command', 'url', 'statusCode'];

function valueOf(data: Json | undefined, usual?: Json): string | undefined {
  const known = new Map(fieldsOf(usual ?? null).map(({ path, value }) => [keyOfPath(path), value]));
  const fields = fieldsOf(data ?? {}).filter(
    ({ path, value }) =>
      path.join() !== 'topic' && typeof value !== 'object' && value !== '' && !IS_A_TIME.test(String(value)),
  );
  const rank = ({ path, value }: Field): number => {
    const telling = TELLING.findIndex((name) => path.includes(name));
    return (known.get(keyOfPath(path)) === value ? 100 : 0) + (telling === -1 ? TELLING.length : telling);
  };
  const [field] = fields.sort((one, other) => rank(one) - rank(other));
  if (!field) return undefined;
  const name = String(field.path.at(-1) ?? '');
  const isPlain = TELLING.includes(name) || /^\d*$|\./.test(name);
  return shorten(`${isPlain ? '' : `${name} `}${String(field.value)}`, LONGEST_VALUE);
}

const lastOf = (place: string): string =>
  (place.split('›').at(-1) as string).replace(/ \([\w.]{8,}\)$/, '').trim();

function causeOf({ kind, data, control }: Step): Phrase {
  if (!kind) return { subject: `a ${Object.keys(control ?? {})[0] ?? 'line'}` };
  const topic = kind.isEvent && kind.input.channel === undefined ? valueAt(data, ['topic']) : undefined;
  return {
    subject: typeof topic === 'string' ? topic : lastOf(kind.label),
    value: valueOf(data, kind.usual),
  };
}

const told = ({ subject, value }: Phrase): string =>
  value === undefined ? subject : `${subject} (${value})`;

export function behaviourOf(
  { steps, entries = [] }: Script,
  events: TraceEvent[],
  facts: ChannelFacts,
): Behaviour {
  const effectOf = ({ channel, data }: TraceEvent): Phrase => ({
    subject: lastOf(facts.labelOf(channel)),
    value: valueOf(data),
  });
  let time = 0;
  const causes = steps.map((step) => ({ cause: causeOf(step), time: (time += step.gap) }));
  const [entry] = entries;
  const all =
    causes.length > 0
      ? causes
      : [
          {
            cause: {
              subject: entry ? lastOf(facts.labelOf(entry.channel)) : 'the start',
              value: entry && 'by itself',
            },
            time: 0,
          },
        ];
  const links = all.map(({ cause, time: from }, at) => {
    const after = events.filter((each) => each.time >= from && each.time < (all[at + 1]?.time ?? Infinity));
    const event = after.find(({ channel }) => facts.isEnd(channel)) ?? after.at(-1);
    return { cause, effect: event && effectOf(event), delay: (event?.time ?? from) - from };
  });
  const shown = links.filter(({ effect }) => effect);
  const [{ cause, effect } = links.at(-1) as (typeof links)[number]] = shown;
  const brief = ({ subject, value = '' }: Phrase): string =>
    `${slug(subject, 24)} ${value && slug(value, 14)}`;
  const sentences = (shown.length > 0 ? shown : links.slice(-1)).map(
    (link) =>
      `${told(link.cause)} gives ${link.effect ? told(link.effect) : 'nothing'}${link.delay > 0 ? ` after ${formatDuration(link.delay)}` : ''}`,
  );
  const distinct = [...new Set(sentences)];
  return {
    name: slug(`${brief(cause)} gives ${effect ? brief(effect) : 'nothing'}`.replaceAll('-', ' ')),
    sentence: distinct.slice(0, MOST_TOLD).join('; ') + (distinct.length > MOST_TOLD ? '; and more' : ''),
  };
}
