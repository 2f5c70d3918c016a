import { constant, withMember } from '../analysis/inputs/values';
import { phrase } from '../analysis/mutations/excerpt';
import { numberIn, textIn } from '../model/flow-map';
import { limiting } from '../settings/clues';
import type { Choice } from '../settings/mutator';
import { propertyOf } from '../settings/typed-values';
import { TRANSFORMER, type NodeType } from './node-type';

const OUTSIDE = new Map([
  ['clamp', 'limit'],
  ['roll', 'wrap'],
  ['drop', 'drop'],
]);

export default {
  names: ['range'],
  ...TRANSFORMER,
  mutants(node, mutate) {
    const settings = mutate('RangeSetting');
    const action = OUTSIDE.get(textIn(node.action));
    const other: Choice = action ? ['scale', 'scale'] : ['clamp', 'limit'];
    return [
      phrase('map from', settings.number('minin'), 'to', settings.number('maxin')),
      phrase('map onto', settings.number('minout'), 'to', settings.number('maxout')),
      phrase(settings.choice('action', action ?? 'scale', [other]), 'values out of range'),
      settings.toggle('round', node.round, [true, 'round the result'], [false, 'do not round']),
    ];
  },
  clues: (node) =>
    limiting(
      node,
      [
        ['<', 'the input range'],
        ['>', 'the input range'],
      ],
      () => [numberIn(node.minin), numberIn(node.maxin)],
    ),
  read(node, msg, context) {
    const { findings } = context;
    const bounds = [node.minin, node.maxin, node.minout, node.maxout].map(numberIn);
    const [minIn = 0, maxIn = 0, minOut = 0, maxOut = 0] = bounds;
    const input = findings.member(msg, ...propertyOf(node));
    findings.compare('<', input, constant(minIn));
    findings.compare('>', input, constant(maxIn));
    const scale = (maxOut - minOut) / (maxIn - minIn || 1);
    const stretched = findings.binary('*', input, constant(scale));
    const scaled = findings.binary('+', stretched, constant(minOut - minIn * scale));
    context.send(0, withMember(msg, propertyOf(node), scaled));
  },
  drawing: { fill: '#e2d96e', icon: 'range' },
} satisfies NodeType;
