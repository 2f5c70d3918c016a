import type { Json } from '../../base/input/json';
import { topicMatches } from '../../base/mqtt/topic';
import type { Heading } from '../../base/events/heading';
import type { Mention } from '../rules/outline';

/** One thing that happened in a run. A rule sees it once, in the first of its forms that the rule names. */
export interface Observation {
  forms: Form[];
  /** A line of the scenario or the trace, a probe's event, or the state of an entity. */
  origin: 'line' | 'probe' | 'state';
  /** It tells how things stand, and changes nothing. So it asks for no response, and counts towards no rate. */
  isStanding?: boolean;
  /** Only what names its channel sees it. */
  isOptional?: boolean;
  /** It only shows a value, so it does not stand for a topic that devices use. */
  isDebug?: boolean;
  /** Its part does nothing with the topic, so it does not stand for one that goes through the broker. */
  showsTopic?: boolean;
}

export interface Form {
  event: Json;
  /** Under an id, which is no name to suggest. */
  isAlias?: boolean;
  /** A command under the name of its device, which is no reading and no sign of life. */
  isCommand?: boolean;
}

/** What a subject has that events are named after, whether or not any come. */
export interface EventNames {
  /** Names and topics. */
  known: string[];
  /** Those of them at which the subject acts on the world. No probe's event stands in for these. */
  outputs?: string[];
  /** Those in a part that is not under test. */
  elsewhere?: string[];
  /** Whether probes are running, and whether the user chose them as all that is judged. */
  probes?: 'running' | 'chosen';
  /** Whether lines count beside the chosen probes, as those of a tab that a probe watches do. */
  hasTabs?: boolean;
}

/** Whether an event has the name and the topic, whatever else it holds. */
export const isAt = ({ names, topic }: Mention, heading: Heading): boolean =>
  (names.length > 0 || topic !== undefined) &&
  (names.length === 0 || names.includes(heading.name ?? '')) &&
  (topic === undefined || (heading.topic !== undefined && topicMatches(topic, heading.topic)));

/** By its name, or else by its topic. Either side's topic may have wildcards. */
export const isAmong = ({ names, topic }: Mention, known: string[] = []): boolean =>
  names.length > 0
    ? names.some((name) => known.includes(name))
    : topic !== undefined && known.some((other) => topicMatches(topic, other) || topicMatches(other, topic));
