// node-red-node-smooth
import { phrase } from '../analysis/mutations/excerpt';
import { opposites } from '../analysis/mutations/replacements';
import { numberIn, textIn } from '../model/flow-map';
import { propertyOf } from '../settings/typed-values';
import { sendOnEachOutput, type NodeType } from './node-type';

const OTHER_ACTIONS = new Map([
  ...opposites(['max', 'min'], ['low', 'high']),
  ['mean', ['max']],
  ['sd', ['mean']],
]);

export default {
  names: ['smooth'],
  mutants(node, mutate) {
    const settings = mutate('SmoothSetting');
    const action = textIn(node.action);
    // The two filters send each value, whatever "reduce" says.
    const mayReduce = action !== 'low' && action !== 'high' && Number(node.count) > 1;
    return [
      phrase('take the', settings.choice('action', action, OTHER_ACTIONS.get(action) ?? [])),
      phrase('over', settings.number('count', 1), 'values'),
      numberIn(node.round) !== undefined && phrase('round to', settings.number('round', 0), 'decimal places'),
      mayReduce && settings.checkbox('reduce', 'send once for each batch', 'send for each value'),
      node.mult === 'multi' &&
        mutate('PerTopic').toggle(
          'mult',
          true,
          ['multi', 'smooth each topic apart'],
          ['single', 'smooth all messages together'],
        ),
    ];
  },
  read(node, msg, context) {
    const { findings } = context;
    findings.expect(findings.member(msg, ...propertyOf(node)), 1);
    findings.count(Number(node.count));
    sendOnEachOutput(node, msg, context);
  },
} satisfies NodeType;
