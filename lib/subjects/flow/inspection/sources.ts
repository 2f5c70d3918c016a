// What each property that a node sets is made from, so that a scan can trace a flawed one to its context key.
import type { PartTraits } from '../../../kernel/subject/evidence';
import { pathOf } from '../analysis/inputs/values';
import { contextInSettings } from '../dependencies/focus/context-use';
import { sourcesInCode } from '../languages/javascript/sources';
import { objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';

export function sourcesIn(node: FlowNode): PartTraits['sources'] {
  if (node.type === 'function') return sourcesInCode(node);
  if (node.type !== 'change') return undefined;
  return objectsIn(node.rules).map((rule) => {
    const keys = contextInSettings({ id: node.id, type: node.type, ...rule }, false)
      .filter(({ reads }) => reads)
      .map(({ scope, prefix }) => `${scope}.${prefix.replace(/\.$/, '')}`);
    const names = /^(msg|jsonata)$/.test(textIn(rule.tot)) ? (textIn(rule.to).match(/\w+/g) ?? []) : [];
    const [path, scope] = [textIn(rule.p), textIn(rule.pt) || 'msg'];
    return [scope === 'msg' ? (pathOf(path).at(-1) ?? '') : `${scope}.${path}`, [...keys, ...names]];
  });
}
