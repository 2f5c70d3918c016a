import { topicMatches } from '../../../base/mqtt/topic';
import { addTo } from '../../../base/structures/groups';
import type { InputFindings } from '../analysis/inputs/findings';
import { topicsFor, type TopicTest } from '../analysis/inputs/topics';

const MAX_OVERHEARD = 64;

/** The topics that a flow tells apart, from the tests that an earlier reading found. */
export class Topics {
  private readonly byNode = new Map<string, TopicTest[]>();
  private readonly askers = new Set<string>();
  private readonly published = new Set<string>();

  constructor(private readonly earlier?: InputFindings[]) {
    for (const { form, fires, topicTests } of earlier ?? []) {
      const tests = [...new Map(topicTests.map((test) => [JSON.stringify(test), test])).values()];
      for (const id of fires) for (const test of tests) addTo(this.byNode, id, test);
      for (const topic of form.filter ? topicsFor(form.filter, tests) : [])
        this.published.add(topic as string);
    }
  }

  wereAskedFor(nodeId: string): boolean {
    return this.askers.has(nodeId);
  }

  /** Undefined stands for any topic, or none. A subscriber also hears what is published for the others. */
  of(nodeId: string, filter?: string): (string | undefined)[] {
    if (filter !== undefined && !/[+#]/.test(filter)) return [filter];
    this.askers.add(nodeId);
    if (!this.earlier) return [undefined];
    const own = topicsFor(filter, this.byNode.get(nodeId) ?? []);
    const overheard = filter ? [...this.published].filter((topic) => topicMatches(filter, topic)) : [];
    return [...new Set([...own, ...overheard.slice(0, MAX_OVERHEARD)])];
  }
}
