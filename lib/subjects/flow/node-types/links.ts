// Which link leads where is in connections.ts, with wires and the ports of subflows.
import { listIn } from '../../../base/input/json';
import { textIn } from '../model/flow-map';
import { linksOf } from '../model/select-tab';
import { sendOnEachOutput, TRANSFORMER, type NodeType } from './node-type';

const LINK_END = { fill: '#dddddd', icon: 'link-out', shape: 'icon' } as const;

export default [
  { names: ['link in'], bypass: 'never', drawing: { ...LINK_END, hasInput: false } },
  {
    names: ['link out'],
    bypass: 'never',
    read: (node, msg, context) => (node.mode === 'return' ? context.answer(msg) : context.send(0, msg)),
    drawing: { ...LINK_END, links: linksOf },
  },
  {
    names: ['link call'],
    bypass: 'always',
    read(node, msg, context) {
      if (!context.call(textIn(listIn(node.links)[0]), msg)) sendOnEachOutput(node, msg, context);
    },
    drawing: { fill: LINK_END.fill, icon: 'link-call' },
  },
  { names: ['junction'], ...TRANSFORMER, bypass: 'never', drawing: { shape: 'dot' } },
] satisfies NodeType[];
