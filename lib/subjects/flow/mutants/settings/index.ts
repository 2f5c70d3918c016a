import type { FlowNode } from '../../model/flow-node';
import { pointsThatWake, subflowOf, textIn, type FlowMap } from '../../model/flow-map';
import { phrase, reachedBy, type Passage } from '../passage';
import { changeLines } from './change';
import type { Family } from './choices';
import { delayLines } from './delay';
import { environmentLines } from './environment';
import { filterLines } from './filter';
import { injectLines } from './inject';
import { rangeLines } from './range';
import { joinLines, sortLines } from './sequence';
import { switchLines } from './switch';
import { topicLines } from './topics';
import { triggerLines } from './trigger';
import { expression } from './values';

const debugLines: Family = (node, map) =>
  node.targetType === 'jsonata' && node.active !== false
    ? [phrase('show', expression(node, map, ['complete'], textIn(node.complete)))]
    : [];

const FAMILIES = new Map<string, Family>([
  ['switch', switchLines],
  ['change', changeLines],
  ['delay', delayLines],
  ['trigger', triggerLines],
  ['inject', injectLines],
  ['rbe', filterLines],
  ['range', rangeLines],
  ['join', joinLines],
  ['sort', sortLines],
  ['debug', debugLines],
  ['mqtt in', topicLines],
  ['mqtt out', topicLines],
]);

/** A node's settings, a line each, with their faults. */
export function settingLines(node: FlowNode, map: FlowMap): Passage[] {
  if (['tab', 'group', 'subflow'].includes(node.type) || subflowOf(node) !== undefined) {
    return environmentLines(node, map);
  }
  const lines = FAMILIES.get(node.type)?.(node, map) ?? [];
  return lines.map((line) => reachedBy(pointsThatWake(node, map), line));
}
