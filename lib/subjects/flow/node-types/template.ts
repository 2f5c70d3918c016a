import { constant, textsOf } from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import { readTemplate, readValue, writeValue } from '../settings/typed-values';
import type { NodeType } from './node-type';

export default {
  names: ['template'],
  bypass: 'always',
  // Not self-contained: a template that reads context may come in a message.
  ties: { passive: true },
  read(node, msg, context) {
    const text =
      node.syntax === 'plain' ? constant(textIn(node.template)) : readTemplate(node.template, msg, context);
    const value =
      node.output === 'json' ? textsOf(text).flatMap((each) => readValue(each, 'json', msg, context)) : text;
    context.send(0, writeValue(node.field || 'payload', node.fieldType, value, msg, context));
  },
  drawing: { fill: '#f3b567', icon: 'template' },
} satisfies NodeType;
