import type { Json } from '../../../base/input/json';
import type { HintContext } from '../analysis/inputs/context';
import type { FlowNode } from '../model/flow-node';
import type { NodeType } from './node-type';

/** The nodes whose status tells of a connection that may drop. */
const KEEPS_CONNECTION = /^(mqtt|tcp|websocket) (in|out)$/;

function readStatus(_node: FlowNode, context: HintContext): void {
  for (const { id, type } of context.observed()) {
    if (!KEEPS_CONNECTION.test(type)) continue;
    const line = (): Json => ({ connection: 'up' });
    context.ask({
      id: `connection ${id}`,
      kind: 'signal',
      nodeId: id,
      line,
      rough: [{ connection: 'down' }],
      slots: [],
    });
  }
}

export default [
  { names: ['catch'], ties: { observes: 'errors' }, drawing: { fill: '#e49191', icon: 'alert' } },
  {
    names: ['status'],
    readAtStart: readStatus,
    ties: { observes: 'status' },
    drawing: { fill: '#94c1d0', icon: 'status' },
  },
  { names: ['complete'], ties: { observes: 'completion' }, drawing: { fill: '#c0edc0', icon: 'alert' } },
] satisfies NodeType[];
