import { objectIn } from '../../../base/input/json';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import * as values from '../analysis/inputs/values';
import type { Value } from '../analysis/inputs/values';
import { phrase } from '../analysis/mutations/excerpt';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { ANY_PAYLOAD, overWire } from '../settings/inputs';
import type { Appearance, NodeType } from './node-type';

const OTHER_TOPIC = 'something/else';

const drawing: Appearance = {
  fill: '#d8bfd8',
  icon: 'bridge',
  label: (node) => textIn(node.topic) || 'mqtt',
};

/** An input for each topic within the subscription. All who subscribe to a topic share its input. */
function published(filter: string, { datatype }: FlowNode, context: HintContext): WayIn[] {
  const isExact = !/[+#]/.test(filter);
  const wire = overWire(datatype === 'buffer');
  return context.topics(filter).map((topic) => ({
    form: {
      id: `topic ${topic ?? filter}`,
      topic,
      filter,
      ...wire,
      line: (value) => ({ topic: topic ?? filter, payload: objectIn(wire.line?.(value)).payload ?? '' }),
      slots: [...ANY_PAYLOAD, ...(isExact ? [] : [{ path: ['topic'], type: 'string' as const, filter }])],
    },
    send(given, inner) {
      const [payload = [], heard = []] = ['payload', 'topic'].map((key) => values.memberOf(given, key));
      if (datatype === 'json') inner.findings.parsed(payload);
      inner.send(0, values.object(Object.entries({ payload, topic: heard })));
    },
  }));
}

/** A node with an input subscribes to what a message names: a topic, an object with one, or a list of those. */
function readSubscription(node: FlowNode, msg: Value, context: HintContext): void {
  const asked = values.memberOf(msg, 'topic');
  const items = values.either(
    asked,
    values.memberOf(
      asked.filter(({ kind }) => kind === 'object'),
      values.ANY,
    ),
  );
  const named = values.either(
    items,
    values.memberOf(
      items.filter(({ kind }) => kind === 'object'),
      'topic',
    ),
  );
  const filters = values.textsOf(context.findings.known(named)).filter(Boolean);
  for (const filter of filters) published(filter, node, context).forEach(context.enter);
  if (filters.length > 0) context.findings.obstacles.delete(node.id);
  else
    context.findings.obstacles.set(
      node.id,
      'its topic is worked out in the run, so it needs a sample message',
    );
}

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
      ways: (node, context) =>
        node.inputs === 1 || !node.topic
          ? []
          : published(textIn(node.topic).replace(/^\$share\/[^/]+\//, ''), node, context),
    },
    read: readSubscription,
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
