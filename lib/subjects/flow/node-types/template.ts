import { constant, textsOf } from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import { reading } from '../settings/clues';
import { readTemplate, readValue, writeValue } from '../settings/typed-values';
import type { NodeType } from './node-type';

export default {
  names: ['template'],
  bypass: 'always',
  // Not self-contained: a template that reads context may come in a message.
  ties: { passive: true },
  clues(node) {
    const text = node.syntax === 'plain' ? '' : textIn(node.template);
    // Inside a section, a name is one of the section's own.
    const outer = text.replace(/(\{\{#\s*([^\s}]+)\s*\}\})[^]*?\{\{\/\s*\2\s*\}\}/g, '$1');
    const paths = [...outer.matchAll(/\{\{[{#^&\s]*(?!(?:flow|global|env)\b)([A-Za-z_][\w.]*)/g)].map(
      ([, path = '']) => path,
    );
    const reads = [...new Set(paths)].map((path) => reading(node, path));
    return { received: (scope) => reads.forEach((read) => read(scope)) };
  },
  read(node, msg, context) {
    const text =
      node.syntax === 'plain' ? constant(textIn(node.template)) : readTemplate(node.template, msg, context);
    const value =
      node.output === 'json' ? textsOf(text).flatMap((each) => readValue(each, 'json', msg, context)) : text;
    context.send(0, writeValue(node.field || 'payload', node.fieldType, value, msg, context));
  },
  drawing: { fill: '#f3b567', icon: 'template' },
} satisfies NodeType;
