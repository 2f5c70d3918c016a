import type { NodeType } from './node-type';

export default { names: ['comment'], drawing: { fill: '#ffffff', icon: 'comment' } } satisfies NodeType;
