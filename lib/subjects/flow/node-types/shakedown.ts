import type { NodeType } from './node-type';

export default [
  { names: ['shakedown-actuator'], ties: { passive: true, selfContained: true } },
  { names: ['shakedown-sensor', 'shakedown-replay'], ties: { selfContained: true } },
  { names: ['shakedown-probe'], ties: { seesAll: (node) => (node.watch ?? 'input') !== 'input' } },
] satisfies NodeType[];
