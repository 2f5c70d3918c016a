import { fillWildcards } from '../analysis/inputs/topics';
import * as values from '../analysis/inputs/values';
import { phrase } from '../analysis/mutations/excerpt';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { Appearance, NodeType } from './node-type';

const OTHER_TOPIC = 'something/else';

const drawing: Appearance = {
  fill: '#d8bfd8',
  icon: 'bridge',
  label: (node) => textIn(node.topic) || 'mqtt',
};

/** An empty topic comes in a message, and one with a `$` may come from the environment. */
const subscription = ({ topic }: FlowNode): string | undefined => /^[^$]+$/.exec(textIn(topic))?.[0];

export default [
  {
    names: ['mqtt in'],
    ties: { selfContained: true, startsItself: true, broker: 'subscribes' },
    mutants(node, mutate) {
      const topic = textIn(node.topic);
      const others = /(^|\/)#$/.test(topic) ? [OTHER_TOPIC, `${topic.slice(0, -1)}+`] : [OTHER_TOPIC];
      return [topic !== '' && phrase('subscribe to', mutate('Topic').choice('topic', topic, others))];
    },
    source: {
      subscription,
      event(node, payload) {
        const filter = subscription(node);
        return filter ? { data: { topic: fillWildcards(filter), payload } } : undefined;
      },
      message: (_, at) => values.object(['topic', 'payload'].map((key) => [key, at(key)])),
    },
    drawing,
  },
  {
    names: ['mqtt out'],
    ties: { selfContained: true, broker: 'publishes' },
    mutants(node, mutate) {
      const topic = textIn(node.topic);
      return [topic !== '' && phrase('publish to', mutate('Topic').choice('topic', topic, [OTHER_TOPIC]))];
    },
    drawing,
  },
] satisfies NodeType[];
