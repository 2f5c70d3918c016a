import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { replacePayload, type NodeType } from './node-type';

const WEB = { fill: '#d7d7a0', icon: 'white-globe' };
const PLAIN = { fill: '#c0c0c0', icon: 'bridge-dash' };

export const delimiterOf = ({ newline }: FlowNode): string =>
  textIn(newline).replaceAll('\\n', '\n').replaceAll('\\r', '\r').replaceAll('\\t', '\t');

export default [
  { names: ['websocket in'], source: { sendsText: true }, drawing: WEB },
  { names: ['websocket out'], drawing: WEB },
  {
    names: ['tcp in'],
    source: {
      sendsText: true,
      event(node, payload, channel) {
        const isCut = typeof payload === 'string' && node.datatype === 'utf8' && node.datamode !== 'single';
        return { channel, data: { payload: isCut ? payload + delimiterOf(node) : payload } };
      },
    },
    drawing: PLAIN,
  },
  { names: ['udp in'], source: { sendsText: true }, drawing: PLAIN },
  { names: ['tcp out', 'udp out'], drawing: PLAIN },
  { names: ['tcp request'], read: replacePayload, drawing: PLAIN },
  { names: ['serial in'], source: { sendsText: true } },
] satisfies NodeType[];
