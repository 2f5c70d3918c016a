// node-red-contrib-hysteresis
import { phrase } from '../analysis/mutations/excerpt';
import { textIn } from '../model/flow-map';
import { readValue } from '../settings/typed-values';
import { sendOnEachOutput, type NodeType } from './node-type';

const EDGES = [
  { name: 'Rising', level: 'high', operator: '>=', sign: '+' },
  { name: 'Falling', level: 'low', operator: '<=', sign: '-' },
] as const;

export default {
  names: ['hysteresis'],
  mutants(node, mutate) {
    // Another package has a type of this name, with other settings.
    if (!('ThresholdRising' in node || 'ThresholdType' in node)) return [];
    const settings = mutate('HysteresisSetting');
    return [
      ...EDGES.flatMap(({ name, level, operator, sign }) => [
        node.ThresholdType === 'dynamic'
          ? phrase(
              `go ${level} at ${operator} the target ${sign}`,
              settings.number(`ThresholdDelta${name}`, 0),
            )
          : phrase(`go ${level} at ${operator}`, settings.number(`Threshold${name}`)),
        !/^(pay|)$/.test(textIn(node[`Out${name}Type`])) &&
          phrase(`when ${level}, send`, settings.input(`Out${name}Value`, `Out${name}Type`)),
      ]),
      settings.checkbox('InitialMessage', 'send for the first value'),
    ];
  },
  read(node, msg, context) {
    const { findings } = context;
    const input = findings.member(msg, 'payload');
    for (const { name, operator } of node.ThresholdType === 'dynamic' ? [] : EDGES)
      findings.compare(operator, input, readValue(node[`Threshold${name}`], 'num', msg, context));
    sendOnEachOutput(node, msg, context);
  },
} satisfies NodeType;
