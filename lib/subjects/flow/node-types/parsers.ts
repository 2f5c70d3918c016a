import { propertyOf } from '../settings/typed-values';
import { replacePayload, TRANSFORMER, type NodeType } from './node-type';

const parser = (name: string): NodeType => ({
  names: [name],
  ...TRANSFORMER,
  read: replacePayload,
  drawing: { fill: '#debd5c', icon: `parser-${name}` },
});

export default [
  ...['csv', 'html', 'xml', 'yaml'].map(parser),
  {
    ...parser('json'),
    read(node, msg, context) {
      if (node.action !== 'str') context.findings.parsed(context.findings.member(msg, ...propertyOf(node)));
      context.send(0, msg);
    },
    starter: { parsesJson: true },
  },
] satisfies NodeType[];
