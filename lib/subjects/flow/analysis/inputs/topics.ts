import { topicMatches } from '../../../../base/mqtt/topic';
import type { Comparison } from '../../../../kernel/subject/hints';
import type { Field } from './values';

export interface TopicTest {
  level: Field['level'];
  operator: Comparison['operator'];
  text: string;
}

const fillWildcards = (filter: string, word = 'example'): string => filter.replace(/[+#]/g, () => word);

export const secondTopic = (filter: string): string => fillWildcards(filter, 'other');

export function passes({ level, operator, text }: TopicTest, topic: string): boolean | undefined {
  if (level === 'all') return operator === 'contains' ? topic.split('/').includes(text) : undefined;
  const tested = (level === undefined ? topic : topic.split('/').at(level)) ?? '';
  const outcomes: Partial<Record<typeof operator, boolean>> = {
    '=': tested === text,
    '!=': tested !== text,
    contains: tested.includes(text),
    starts: tested.startsWith(text),
    ends: tested.endsWith(text),
  };
  return outcomes[operator];
}

const MAX_TOPICS = 64;

/** The topics within a subscription that these tests tell apart. With no filter, a message may have none. */
export function topicsFor(filter: string | undefined, tests: TopicTest[]): (string | undefined)[] {
  if (filter && !/[+#]/.test(filter)) return [filter];
  const named = tests.flatMap((test) => topicFor(filter ?? '#', test) ?? []);
  // Two that the flow does not name, for what it keeps apart by topic.
  const others = filter
    ? [fillWildcards(filter), ...(named.length === 0 ? [secondTopic(filter)] : [])]
    : [undefined];
  return [...new Set([...named, ...others])].slice(-MAX_TOPICS);
}

/** A topic within the subscription that has what the test looks for. */
function topicFor(filter: string, test: TopicTest): string | undefined {
  const { level, text } = test;
  const levels = fillWildcards(filter).split('/');
  const word = text.replace(/^\/|\/$/g, '');
  const wildcards = filter.split('/').flatMap((each, index) => (each === '+' || each === '#' ? index : []));
  const padded = [
    ...levels,
    ...Array<string>(Math.max(0, Math.min(Number(level) || 0, 16) + 1 - levels.length)).fill('example'),
  ];
  const candidates = [
    text,
    `${text}example`,
    ...wildcards.map((index) => levels.with(index, word).join('/')),
    ...wildcards.map((index) => padded.with(Math.max(index, padded.length - 1), word).join('/')),
    [...word.split('/'), ...levels.slice(word.split('/').length)].join('/'),
  ];
  const wanted = { ...test, operator: test.operator === '!=' ? ('=' as const) : test.operator };
  return candidates.find(
    (topic) =>
      topic !== '' &&
      !/[+#]/.test(topic) &&
      (filter === '#' || topicMatches(filter, topic)) &&
      passes(wanted, topic),
  );
}
