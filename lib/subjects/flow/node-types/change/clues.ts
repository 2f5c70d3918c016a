// A change node needs the properties that it copies, and each "change" rule is a condition.
import type { JsonObject } from '../../../../base/input/json';
import { condition, quoted } from '../../analysis/conditions/log';
import { pathOf } from '../../analysis/inputs/values';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { pathTo, reading, type ClueMaker, type ClueScope } from '../../settings/clues';

type Report = (scope: ClueScope) => void;

function searching(node: FlowNode, rule: JsonObject, index: number): Report {
  const target = { value: textIn(rule.p), type: textIn(rule.pt) || 'msg' };
  const [from, fromType] = [textIn(rule.from), rule.re ? 're' : textIn(rule.fromt) || 'str'];
  const words = `${target.type}.${target.value} ${fromType === 're' ? 'matches' : 'has'} ${JSON.stringify(from)}`;
  const place = condition(node.id, index, quoted(words), pathTo(target));
  return (scope) => {
    const { log } = scope;
    if (!log.isOpen(place)) return;
    const [actual, sought] = [scope.read(target.value, target.type), scope.read(from, fromType)];
    const isText = typeof actual === 'string';
    if (sought instanceof RegExp) log.matched(place, isText && sought.test(actual), actual, sought);
    else if (isText && typeof sought !== 'object')
      log.compared(place, actual.includes(String(sought)), 'contains', actual, String(sought));
    else log.compared(place, actual === sought, '=', actual, sought);
  };
}

export const changeClues: ClueMaker = (node) => {
  const reports: Report[] = [];
  // What an earlier rule has set is not what the message came with.
  const written = new Set<string | undefined>();
  const isAsReceived = (property: string): boolean => !written.has(pathOf(property)[0]);
  objectsIn(node.rules).forEach((rule, index) => {
    const [target, source, isOnMessage] = [textIn(rule.p), textIn(rule.to), (rule.pt || 'msg') === 'msg'];
    if (rule.t === 'move' && isOnMessage && isAsReceived(target)) reports.push(reading(node, target));
    else if (rule.t !== 'move' && rule.tot === 'msg' && isAsReceived(source))
      reports.push(reading(node, source));
    if (rule.t === 'change' && isAsReceived(target)) reports.push(searching(node, rule, index));
    else if (isOnMessage) written.add(pathOf(rule.t === 'move' ? source : target)[0]);
  });
  return { received: (scope) => reports.forEach((report) => report(scope)) };
};
