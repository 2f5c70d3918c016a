// Places where function code may treat numbers as text: `+`, and `sort` with no function. Only a scan listens.
import type { AnyNode } from 'acorn';
import { condition, quoted } from '../../../analysis/conditions/log';
import { numberIn } from '../../../model/flow-map';
import { namedMember } from '../syntax';
import { isQuoted } from '../wrapping';
import type { SitePlan } from './sites';

const MEANS_TEXT = /["'`]|String|pad(Start|End)|slice|substr|charAt|join/;

function planSum(plan: SitePlan, node: AnyNode, left: AnyNode, right: AnyNode): void {
  const meansText = (side: AnyNode): boolean => {
    const source = plan.origins.definitionOf(side);
    return MEANS_TEXT.test(plan.sourceOf(source).replace(/\.get\([^)]*\)|\[[^\]]*\]/g, ''));
  };
  if (meansText(left) || meansText(right) || /Function|Class/.test(right.type)) return;
  const added = plan.kept(right);
  plan.after(node, [], (scope, sum) => {
    if (typeof sum !== 'string' || numberIn(added(scope)) === undefined) return;
    const last = String(added(scope));
    const first = sum.slice(0, -last.length);
    if (numberIn(first) !== undefined)
      scope.log.listener?.joined(plan.element, quoted(plan.sourceOf(node)), first, last);
  });
}

function planSort(plan: SitePlan, node: AnyNode): void {
  const place = condition(plan.element, `${node.start} sort`, quoted(plan.sourceOf(node)));
  plan.after(node, [], ({ log }, list) => {
    const items: unknown[] = log.listener && Array.isArray(list) ? list : [];
    const at = items.findIndex(
      (item, index) => (numberIn(item) ?? NaN) > (numberIn(items[index + 1]) ?? NaN),
    );
    if (at !== -1) log.listener?.compared(place, true, '<', String(items[at]), String(items[at + 1]));
  });
}

export function planTexts(plan: SitePlan): void {
  for (const node of plan.syntax.nodes) {
    const isSum =
      (node.type === 'BinaryExpression' || node.type === 'AssignmentExpression') &&
      /^\+=?$/.test(node.operator);
    const isSort =
      node.type === 'CallExpression' &&
      node.arguments.length === 0 &&
      namedMember(node.callee)?.property.name === 'sort';
    if (!(isSum || isSort) || isQuoted(node, plan.syntax) || plan.sourceOf(node).includes('?.')) continue;
    if (isSum) planSum(plan, node, node.left, node.right);
    else planSort(plan, node);
  }
}
