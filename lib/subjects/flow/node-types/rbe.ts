import { phrase } from '../analysis/mutations/excerpt';
import { neighbours } from '../analysis/mutations/replacements';
import { numberIn, textIn } from '../model/flow-map';
import { limiting } from '../settings/clues';
import type { Choice } from '../settings/mutator';
import { propertyOf } from '../settings/typed-values';
import { oneTopic, watchModes } from '../settings/watch';
import { TRANSFORMER, type NodeType } from './node-type';

/** Each mode, how it reads, and the modes that it is mistaken for. The node's names for the last two are crossed. */
const MODES = new Map<string, [string, string[]]>([
  ['rbe', ['pass changes', ['rbei']]],
  ['rbei', ['pass changes, but not the first value', ['rbe']]],
  ['deadband', ['pass a change >', ['deadbandEq', 'narrowband']]],
  ['deadbandEq', ['pass a change >=', ['deadband', 'narrowbandEq']]],
  ['narrowband', ['pass a change <=', ['narrowbandEq', 'deadband']]],
  ['narrowbandEq', ['pass a change <', ['narrowband', 'deadbandEq']]],
]);

export default {
  names: ['rbe'],
  describe: () => 'filter',
  ...TRANSFORMER,
  mutants(node, mutate) {
    const settings = mutate('FilterSetting');
    const func = textIn(node.func) || 'rbe';
    const [text, others] = MODES.get(func) ?? [func, []];
    const modes = others.map((other): Choice => [other, MODES.get(other)?.[0] ?? other]);
    const mode = settings.choice('func', text, modes);
    const perTopic = mutate('PerTopic').toggle(
      'septopics',
      node.septopics !== false,
      [true, `filter each msg.${textIn(node.topi) || 'topic'} apart`],
      [false, 'filter all messages together'],
    );
    if (func.startsWith('rbe')) return [phrase(mode), perTopic];

    const gap = textIn(node.gap) || '0';
    const unit = gap.endsWith('%') ? '%' : '';
    const size = numberIn(gap.replace(/%$/, ''));
    const gaps = (size === undefined ? [] : neighbours(size))
      .filter((other) => other >= 0)
      .map((other) => other + unit);
    return [
      phrase(mode, settings.choice('gap', gap, gaps)),
      settings.toggle(
        'inout',
        node.inout === 'in',
        ['in', 'compare with the last input'],
        ['out', 'compare with the last output'],
      ),
      perTopic,
    ];
  },
  watch: watchModes({ septopics: oneTopic('topi') }),
  clues(node) {
    const gap = textIn(node.func).includes('band') ? numberIn(node.gap) : undefined;
    if (gap === undefined) return {};
    return limiting(
      node,
      [
        ['<', `the last value - ${gap}`],
        ['>', `the last value + ${gap}`],
      ],
      (last) => (last === undefined ? [] : [last - gap, last + gap]),
    );
  },
  read(node, msg, context) {
    const input = context.findings.member(msg, ...propertyOf(node));
    if (textIn(node.func).includes('band')) {
      context.findings.expect(input, 1);
      context.findings.constants.add(parseFloat(textIn(node.gap)) || 0);
    }
    context.send(0, msg);
  },
  drawing: { fill: '#e2d96e', icon: 'rbe', label: () => 'filter' },
} satisfies NodeType;
