// A name that matches nothing in the subject. A `never` would pass on it, having checked nothing.
import type { OutputFilter } from '../../../base/events/yaml-tests/model';
import { suggestion } from '../../../base/text/suggestion';
import { someOf, wordsIn } from '../../../base/text/words';
import type { NamedPart, OutputNames } from '../../subject';
import { overlap } from './filter';

const MOST_LISTED = 6;

export class KnownNames {
  private readonly words: Set<string>;

  constructor(
    private readonly known: OutputNames,
    private readonly parts: NamedPart[],
    /** What came out in this run, and what went in. */
    private readonly seen: ReadonlySet<string>,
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
    if (this.seen.has(id) || others.includes(id) || (callsAny && this.canBuild(id))) return undefined;
    const ids = [...others, ...this.seen].filter((other) => /^\w+\.\w+$/.test(other));
    return `The flow has no ${kind} "${id}"${suggestion(id, ids)}`;
  }

  private ofName(name: string, isAnyPart: boolean): string | undefined {
    const { parts, others } = this.known;
    const isPart = this.parts.some((part) => part.id === name || part.name === name);
    if (this.seen.has(name) || parts.includes(name) || (isPart && isAnyPart)) return undefined;
    if (!isPart && (others.includes(name) || (name.includes('.') && !this.ofId('entity', name))))
      return undefined;
    const names =
      this.parts.length === 0
        ? parts
        : this.parts.flatMap(({ channel }) => (isAnyPart || parts.includes(channel) ? channel : []));
    const listed =
      names.length > 0
        ? `; the outputs are ${someOf(
            names.map((other) => `"${other}"`),
            MOST_LISTED,
          )}`
        : '';
    if (isPart) return `"${name}" is no output, so a test does not see what it sends${listed}`;
    return `Nothing has the name "${name}"${suggestion(name, [...names, ...others, ...this.seen]) || listed}`;
  }

  private ofTopic(topic: string): string | undefined {
    const { published, publishesAny, others, showsTopics } = this.known;
    const shown = showsTopics ? [...others, ...this.inputs.topics] : [];
    const topics = [...published, ...this.seen, ...shown].filter((other) => !/[+#]/.test(other));
    const isBuilt = publishesAny || (showsTopics && published.length === 0);
    if (topics.some((other) => overlap(topic, other)) || (isBuilt && this.canBuild(topic))) return undefined;
    if (/^\w+\.\w+$/.test(topic) && !this.ofId('entity', topic)) return undefined;
    const listed = published.length > 0 ? `; it publishes to ${someOf(published, MOST_LISTED)}` : '';
    const near = [...topics, ...(isBuilt ? others : [])].filter((other) => other !== topic);
    return `Nothing in the flow sends to "${topic}"${suggestion(topic, near) || listed}`;
  }

  /** A name that is put together in a run is made of words of the subject and of its inputs. */
  private canBuild(name: string): boolean {
    return wordsIn(name).every((word) => this.words.has(word));
  }
}
