import { replacePayload, type NodeType } from './node-type';

const WEB = { fill: '#d7d7a0', icon: 'white-globe' };
const PLAIN = { fill: '#c0c0c0', icon: 'bridge-dash' };

export default [
  { names: ['websocket in'], source: { sendsText: true }, drawing: WEB },
  { names: ['websocket out'], drawing: WEB },
  { names: ['tcp in', 'udp in'], source: { sendsText: true }, drawing: PLAIN },
  { names: ['tcp out', 'udp out'], drawing: PLAIN },
  { names: ['tcp request'], read: replacePayload, drawing: PLAIN },
  { names: ['serial in'], source: { sendsText: true } },
] satisfies NodeType[];
