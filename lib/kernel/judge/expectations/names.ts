// A name that matches nothing in the subject. A `never` would pass on it, having checked nothing.
import type { OutputFilter } from '../../../base/events/yaml-tests/model';
import { renaming, suggestion } from '../../../base/text/suggestion';
import { someOf, wordsIn } from '../../../base/text/words';
import type { NamedPart, OutputNames } from '../../subject';
import { BuiltTopics } from './built-topics';
import { overlap } from './filter';
import type { Outputs } from './outputs';

const MOST_LISTED = 6;
const HOME_ASSISTANT_ID = /^\w+\.\w+$/;

export class KnownNames {
  private readonly words: Set<string>;
  private built?: BuiltTopics;

  constructor(
    private readonly known: OutputNames,
    private readonly parts: NamedPart[],
    /** What came out in this run, and what went in. */
    private readonly seen: Outputs['seen'],
    private readonly inputs: { topics: string[]; text: string },
  ) {
    this.words = new Set([...known.words, ...wordsIn(inputs.text)]);
  }

  /** Why nothing could ever fit the filter. */
  objectionTo({ name, topic, entity, service, error }: OutputFilter): string | undefined {
    return (
      (name === undefined ? undefined : this.ofName(name, error !== undefined)) ??
      (topic === undefined ? undefined : this.ofTopic(topic)) ??
      (entity === undefined ? undefined : this.ofId('entity', entity)) ??
      (service === undefined ? undefined : this.ofId('service', service))
    );
  }

  ofKey(key: string): string | undefined {
    return this.canBuild(key)
      ? undefined
      : `Nothing in the flow has the key "${key}"${suggestion(key, this.words)}`;
  }

  ofId(kind: 'entity' | 'service', id: string): string | undefined {
    const { others, callsAny } = this.known;
    if (!HOME_ASSISTANT_ID.test(id)) return `The ${kind} "${id}" needs its domain, as in light.${id}`;
    const ids = [...others, ...this.seen.names].filter((other) => HOME_ASSISTANT_ID.test(other));
    if (ids.includes(id) || (callsAny && this.canBuild(id))) return undefined;
    return `The flow has no ${kind} "${id}"${suggestion(id, ids)}`;
  }

  private ofName(name: string, isAnyPart: boolean): string | undefined {
    const { parts, events = [], others, published } = this.known;
    const known = [...parts, ...events, ...this.seen.names];
    const isPart = this.parts.some((part) => part.id === name || part.name === name);
    if (known.includes(name) || (isPart ? isAnyPart : !this.ofId('entity', name))) return undefined;
    if (published.includes(name) || this.seen.topics.has(name))
      return `"${name}" is a topic, and no name; write { topic: ${name} }`;
    const channels = this.parts.flatMap(({ channel }) =>
      isAnyPart || parts.includes(channel) ? channel : [],
    );
    const quoted = (this.parts.length > 0 ? channels : parts).map((other) => `"${other}"`);
    const listed = quoted.length > 0 ? `; the outputs are ${someOf(quoted, MOST_LISTED)}` : '';
    if (isPart) return `"${name}" is no output, so a test does not see what it sends${listed}`;
    const near = [...channels, ...known, ...others.filter((other) => HOME_ASSISTANT_ID.test(other))];
    return `Nothing has the name "${name}"${suggestion(name, near) || renaming(name, channels) || listed}`;
  }

  private ofTopic(topic: string): string | undefined {
    const { published, publishesAny, others, showsTopics } = this.known;
    const channels = new Set(this.parts.map(({ channel }) => channel));
    const written = others.filter((other) => !channels.has(other));
    const isBuilt = publishesAny || (showsTopics && published.length === 0);
    const shown = showsTopics || isBuilt ? [...written, ...this.inputs.topics] : [];
    const topics = [...published, ...this.seen.topics, ...shown].filter((other) => !/[+#]/.test(other));
    if (topics.some((other) => overlap(topic, other)) || !this.ofId('entity', topic)) return undefined;
    const built = isBuilt ? this.builtTopics() : undefined;
    if (built?.has(topic)) return undefined;
    const sent = [...published, ...(built?.examples ?? [])];
    const listed = sent.length > 0 ? `; it publishes to ${someOf(sent, MOST_LISTED)}` : '';
    return `Nothing in the flow sends to "${topic}"${suggestion(topic, topics) || listed}`;
  }

  private builtTopics(): BuiltTopics {
    return (this.built ??= new BuiltTopics(
      this.known.builtTexts?.() ?? { forms: [], text: '' },
      this.inputs.text,
    ));
  }

  /** A name that is put together in a run is made of words of the subject and of its inputs. */
  private canBuild(name: string): boolean {
    return wordsIn(name).every((word) => this.words.has(word));
  }
}
