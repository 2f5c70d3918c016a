import type { FlowNode } from '../../model/flow-node';
import { textIn, type FlowMap } from '../../model/flow-map';
import { numberIn } from '../numbers';
import { phrase, type Passage } from '../passage';
import { Settings, type Family } from './choices';
import { expression, typedValue } from './values';

function reduceLines(node: FlowNode, map: FlowMap): Passage[] {
  const start = {
    value: textIn(node.reduceInit),
    type: textIn(node.reduceInitType),
    valuePath: ['reduceInit'],
    typePath: ['reduceInitType'],
  };
  const lines = [
    phrase('start from', typedValue(node, map, start, { operator: 'JoinSetting', retype: 'JoinSetting' })),
    phrase('reduce with', expression(node, map, ['reduceExp'], textIn(node.reduceExp))),
  ];
  const fixup = textIn(node.reduceFixup);
  return fixup ? [...lines, phrase('finish with', expression(node, map, ['reduceFixup'], fixup))] : lines;
}

export const joinLines: Family = (node, map) => {
  if (node.mode === 'reduce') return reduceLines(node, map);
  if ((node.mode || 'auto') === 'auto') return [];
  const settings = new Settings(node, 'JoinSetting');
  const lines: Passage[] = [];
  if (numberIn(node.count)) lines.push(phrase('send after', settings.number('count', 1), 'parts'));
  if (numberIn(node.timeout)) lines.push(phrase('send after', settings.time('timeout'), 'seconds'));
  if (node.build === 'object' || node.build === 'merged') {
    const keeps = node.accumulate === true;
    lines.push(
      settings.toggle(
        'accumulate',
        keeps,
        [true, 'keep parts after sending'],
        [false, 'start afresh after sending'],
      ),
    );
  }
  if (node.build === 'string' && node.joinerType !== 'bin') {
    const joiner = { value: textIn(node.joiner), type: 'str', valuePath: ['joiner'] };
    lines.push(phrase('join with', typedValue(node, map, joiner, { operator: 'JoinSetting' })));
  }
  return lines;
};

export const sortLines: Family = (node, map) => {
  const settings = new Settings(node, 'SortSetting');
  const key = node.targetType === 'msg' ? 'msgKey' : 'seqKey';
  const isExpression = node[`${key}Type`] === 'jsonata';
  return [
    ...(isExpression ? [phrase('sort by', expression(node, map, [key], textIn(node[key])))] : []),
    settings.toggle(
      'order',
      node.order === 'descending',
      ['descending', 'sort descending'],
      ['ascending', 'sort ascending'],
    ),
    ...(node.as_num
      ? [settings.toggle('as_num', true, [true, 'compare as numbers'], [false, 'compare as given'])]
      : []),
  ];
};
