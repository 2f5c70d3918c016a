import { textIn } from '../../model/flow-map';
import { neighbours, numberIn } from '../numbers';
import { phrase } from '../passage';
import { Settings, type Family, type Option } from './choices';

/** Each mode, how it reads, and the modes that it is mistaken for. The node's names for the last two are crossed. */
const MODES = new Map<string, [string, string[]]>([
  ['rbe', ['pass changes', ['rbei']]],
  ['rbei', ['pass changes, but not the first value', ['rbe']]],
  ['deadband', ['pass a change >', ['deadbandEq', 'narrowband']]],
  ['deadbandEq', ['pass a change >=', ['deadband', 'narrowbandEq']]],
  ['narrowband', ['pass a change <=', ['narrowbandEq', 'deadband']]],
  ['narrowbandEq', ['pass a change <', ['narrowband', 'deadbandEq']]],
]);

export const filterLines: Family = (node) => {
  const settings = new Settings(node, 'FilterSetting');
  const func = textIn(node.func) || 'rbe';
  const [text, others] = MODES.get(func) ?? [func, []];
  const mode = settings.choice(
    'func',
    text,
    others.map((other): Option => [other, MODES.get(other)?.[0] ?? other]),
  );
  const perTopic = new Settings(node, 'PerTopic').toggle(
    'septopics',
    node.septopics !== false,
    [true, `filter each msg.${textIn(node.topi) || 'topic'} apart`],
    [false, 'filter all messages together'],
  );
  if (func.startsWith('rbe')) return [phrase(mode), perTopic];

  const gap = textIn(node.gap) || '0';
  const unit = gap.endsWith('%') ? '%' : '';
  const size = numberIn(gap.replace(/%$/, ''));
  const gaps = (size === undefined ? [] : neighbours(size)).filter((other) => other >= 0);
  return [
    phrase(
      mode,
      settings.choice(
        'gap',
        gap,
        gaps.map((other): Option => [other + unit, other + unit]),
      ),
    ),
    settings.toggle(
      'inout',
      node.inout === 'in',
      ['in', 'compare with the last input'],
      ['out', 'compare with the last output'],
    ),
    perTopic,
  ];
};
