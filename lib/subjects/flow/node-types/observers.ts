import type { NodeType } from './node-type';

export default [
  { names: ['catch'], ties: { observes: 'errors' }, drawing: { fill: '#e49191', icon: 'alert' } },
  { names: ['status'], ties: { observes: 'status' }, drawing: { fill: '#94c1d0', icon: 'status' } },
  { names: ['complete'], ties: { observes: 'completion' }, drawing: { fill: '#c0edc0', icon: 'alert' } },
] satisfies NodeType[];
