import { pathOf, withMember } from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import type { NodeType } from './node-type';

export default {
  names: ['template'],
  bypass: 'always',
  // Not self-contained: a template that reads context may come in a message.
  ties: { passive: true },
  read(node, msg, context) {
    for (const [, path = ''] of textIn(node.template).matchAll(/\{\{+\s*(payload[\w.]*)/g))
      context.findings.member(msg, ...pathOf(path));
    context.send(0, withMember(msg, pathOf(textIn(node.field) || 'payload'), []));
  },
  drawing: { fill: '#f3b567', icon: 'template' },
} satisfies NodeType;
