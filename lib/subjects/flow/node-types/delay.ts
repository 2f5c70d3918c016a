import { phrase } from '../analysis/mutations/excerpt';
import { numberIn, textIn } from '../model/flow-map';
import type { Choice } from '../settings/mutator';
import { millisecondsIn, noteTime } from '../settings/typed-values';
import { lacks, watchModes } from '../settings/watch';
import type { NodeType } from './node-type';

const TOPIC_MODES: [string, string][] = [
  ['queue', 'for each topic, in turn'],
  ['timed', 'for each topic, all at once'],
];

export default {
  names: ['delay'],
  bypass: 'always',
  ties: { selfContained: true },
  mutants(node, mutate) {
    const [times, modes] = [mutate('DelayTime'), mutate('DelayMode')];
    const { pauseType } = node;
    if (pauseType === 'delay' || pauseType === 'delayv') {
      return [
        phrase('delay', times.time('timeout'), textIn(node.timeoutUnits) || 'seconds'),
        pauseType === 'delayv' &&
          modes.toggle('pauseType', true, ['delayv', 'obey msg.delay'], ['delay', 'ignore msg.delay']),
      ];
    }
    if (pauseType === 'random') {
      const units = textIn(node.randomUnits) || 'seconds';
      return [phrase('delay between', times.time('randomFirst'), 'and', times.time('randomLast'), units)];
    }
    const mode = TOPIC_MODES.find(([value]) => value === pauseType);
    if (!mode && pauseType !== 'rate') return [];
    const period = `${numberIn(node.nbRateUnits) || 1} ${textIn(node.rateUnits) || 'second'}`;
    const others: Choice[] = [...TOPIC_MODES.filter((other) => other !== mode), ['rate', 'for all messages']];
    return [
      phrase('limit to', times.time('rate'), `per ${period}`),
      mode
        ? phrase('limit', modes.choice('pauseType', mode[1], others))
        : modes.toggle('drop', node.drop, [true, 'drop extra messages'], [false, 'queue extra messages']),
      Boolean(node.allowrate) &&
        modes.toggle('allowrate', true, [true, 'obey msg.rate'], [false, 'ignore msg.rate']),
    ];
  },
  watch: watchModes({ allowrate: lacks('rate') }),
  read(node, msg, context) {
    if (node.pauseType === 'random') {
      for (const bound of [node.randomFirst, node.randomLast]) noteTime(bound, node.randomUnits, context);
    } else if (textIn(node.pauseType).startsWith('delay')) noteTime(node.timeout, node.timeoutUnits, context);
    else noteTime(node.nbRateUnits || 1, node.rateUnits, context, Number(node.rate) || 1);
    if (node.pauseType === 'delayv') context.findings.expect(context.findings.member(msg, 'delay'), 1000);
    context.send(0, msg);
  },
  wait: (node) => millisecondsIn(node.timeout, node.timeoutUnits),
  drawing: { fill: '#e6e0f8', icon: 'timer' },
} satisfies NodeType;
