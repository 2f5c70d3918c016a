import { textIn } from '../../model/flow-map';
import { phrase } from '../passage';
import { Settings, type Family, type Option } from './choices';

const OTHER_TOPIC = 'something/else';

export const topicLines: Family = (node) => {
  const topic = textIn(node.topic);
  if (topic === '') return [];
  const subscribes = node.type === 'mqtt in';
  const others =
    subscribes && /(^|\/)#$/.test(topic) ? [OTHER_TOPIC, `${topic.slice(0, -1)}+`] : [OTHER_TOPIC];
  const options = others.map((other): Option => [other, other]);
  return [
    phrase(
      subscribes ? 'subscribe to' : 'publish to',
      new Settings(node, 'Topic').choice('topic', topic, options),
    ),
  ];
};
