import { textIn } from '../../model/flow-map';
import { phrase } from '../passage';
import { Settings, type Family, type Option } from './choices';

const OUTSIDE = new Map([
  ['clamp', 'limit'],
  ['roll', 'wrap'],
  ['drop', 'drop'],
]);

export const rangeLines: Family = (node) => {
  const settings = new Settings(node, 'RangeSetting');
  const action = OUTSIDE.get(textIn(node.action));
  const other: Option = action ? ['scale', 'scale'] : ['clamp', 'limit'];
  return [
    phrase('map from', settings.number('minin'), 'to', settings.number('maxin')),
    phrase('map onto', settings.number('minout'), 'to', settings.number('maxout')),
    phrase(settings.choice('action', action ?? 'scale', [other]), 'values out of range'),
    settings.toggle('round', Boolean(node.round), [true, 'round the result'], [false, 'do not round']),
  ];
};
