import { addTo } from '../structures/groups';
import { topicMatches } from './topic';

/** A shared subscription hears what its filter does. */
export const withoutShare = (filter: string): string => filter.replace(/^\$share\/[^/]+\//, '');

/** Things filed by MQTT filter. Finding those for a topic takes no longer for more filters without wildcards. */
export class TopicIndex<Item> {
  private readonly exact = new Map<string, [rank: number, Item][]>();
  private readonly wild: [filter: string, [rank: number, Item]][] = [];

  constructor(entries: (readonly [filter: string, Item])[]) {
    for (const [rank, [written, item]] of entries.entries()) {
      const filter = withoutShare(written);
      if (/[+#]/.test(filter)) this.wild.push([filter, [rank, item]]);
      else addTo(this.exact, filter, [rank, item]);
    }
  }

  /** In the order given. */
  matching(topic: string): Item[] {
    const wild = this.wild.filter(([filter]) => topicMatches(filter, topic)).map(([, ranked]) => ranked);
    return [...(this.exact.get(topic) ?? []), ...wild]
      .sort(([one], [other]) => one - other)
      .map(([, item]) => item);
  }
}
