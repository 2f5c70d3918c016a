import { phrase } from '../analysis/mutations/excerpt';
import type { NodeType } from './node-type';

export default {
  names: ['debug'],
  ties: { passive: true, selfContained: true },
  mutants: (node, mutate) => [
    node.targetType === 'jsonata' &&
      node.active !== false &&
      phrase('show', mutate('JSONata').value('complete', 'jsonata')),
  ],
  isSwitchedOff: (node) => node.active === false,
  drawing: { fill: '#87a980', icon: 'debug' },
} satisfies NodeType;
