import type { FlowNode } from '../../model/flow-node';
import { textIn } from '../../model/flow-map';
import { numberIn } from '../numbers';
import { phrase, type Passage } from '../passage';
import { Settings, type Family, type Option } from './choices';

const TOPIC_MODES: Option[] = [
  ['queue', 'for each topic, in turn'],
  ['timed', 'for each topic, all at once'],
];

function rateLines(node: FlowNode): Passage[] {
  const [times, modes] = [new Settings(node, 'DelayTime'), new Settings(node, 'DelayMode')];
  const period = `${numberIn(node.nbRateUnits) || 1} ${textIn(node.rateUnits) || 'second'}`;
  const lines = [phrase('limit to', times.time('rate'), `per ${period}`)];
  const mode = TOPIC_MODES.find(([value]) => value === node.pauseType);
  if (mode) {
    const others: Option[] = [...TOPIC_MODES.filter((other) => other !== mode), ['rate', 'for all messages']];
    lines.push(phrase('limit', modes.choice('pauseType', mode[1], others)));
  } else {
    lines.push(
      modes.toggle(
        'drop',
        Boolean(node.drop),
        [true, 'drop extra messages'],
        [false, 'queue extra messages'],
      ),
    );
  }
  if (node.allowrate)
    lines.push(modes.toggle('allowrate', true, [true, 'obey msg.rate'], [false, 'ignore msg.rate']));
  return lines;
}

export const delayLines: Family = (node) => {
  const [times, modes] = [new Settings(node, 'DelayTime'), new Settings(node, 'DelayMode')];
  const fixed = phrase('delay', times.time('timeout'), textIn(node.timeoutUnits) || 'seconds');
  switch (node.pauseType) {
    case 'delay':
      return [fixed];
    case 'delayv':
      return [
        fixed,
        modes.toggle('pauseType', true, ['delayv', 'obey msg.delay'], ['delay', 'ignore msg.delay']),
      ];
    case 'random': {
      const units = textIn(node.randomUnits) || 'seconds';
      return [phrase('delay between', times.time('randomFirst'), 'and', times.time('randomLast'), units)];
    }
    case 'rate':
    case 'queue':
    case 'timed':
      return rateLines(node);
    default:
      return [];
  }
};
