// The atomic conditions of function code: comparisons, tests of type and content, `case` labels and plain truth.
import { types } from 'node:util';
import type { AnyNode, BinaryExpression, CallExpression, SwitchStatement } from 'acorn';
import { MIRRORED } from '../../../../../kernel/subject/hints';
import { condition, quoted, type Place } from '../../../analysis/conditions/log';
import { OPERATORS } from '../../../analysis/operators';
import { readProperty } from '../../../analysis/terms/properties';
import { attempt, primitive } from '../../../analysis/terms/term';
import { knownCall } from '../calls';
import { calledName, isCondition, namedMember } from '../syntax';
import { isQuoted } from '../wrapping';
import { constantIn, isFromMessage, keyIn } from './origins';
import type { Operand, SitePlan, SiteScope } from './sites';

const MOST_CHOICES = 24;

/** The type that each function tests for, and what it gives for a value of that type. */
const TYPE_TESTS = new Map<string, [type: string, gives: boolean]>([
  ['Array.isArray', ['array', true]],
  ['Buffer.isBuffer', ['buffer', true]],
  ['isNaN', ['number', false]],
  ['Number.isNaN', ['number', false]],
  ['isFinite', ['number', true]],
  ['Number.isFinite', ['number', true]],
  ['Number.isInteger', ['number', true]],
]);

function placeOf(plan: SitePlan, node: AnyNode, tested: AnyNode, words = plan.sourceOf(node)): Place {
  return condition(plan.element, `${node.start}-${node.end}`, quoted(words), plan.origins.pathOf(tested));
}

/** Nothing, where the value cannot be had without running code. */
function peeked(plan: SitePlan, node: AnyNode): Operand {
  const operand = plan.worked(node);
  return (scope) => attempt(() => operand?.(scope), undefined);
}

/** The items or keys of a list, set or table that the code spells out. */
export function choicesIn(plan: SitePlan, node: AnyNode): unknown[] {
  const table = plan.origins.definitionOf(node);
  if (table.type === 'NewExpression' && table.arguments[0]?.type === 'ArrayExpression')
    return choicesIn(plan, table.arguments[0]);
  if (table.type === 'ArrayExpression')
    return table.elements.flatMap((item) => (item && constantIn(item)) ?? []);
  if (table.type !== 'ObjectExpression') return [];
  return table.properties.flatMap((each) =>
    each.type === 'Property' ? (keyIn(each.key, each.computed) ?? []) : [],
  );
}

/** Makes a goal of each value that `key` may have to be found in a table. */
export function choicePlaces(
  plan: SitePlan,
  key: AnyNode,
  choices: unknown[],
): { places: Place[]; report(scope: SiteScope, value: unknown): void } {
  const path = plan.origins.pathOf(key);
  const places = choices.slice(0, MOST_CHOICES).map((choice, index) => {
    const words = quoted(`${plan.sourceOf(key)} == ${JSON.stringify(String(choice))}`);
    return condition(plan.element, `${key.start}=${index}`, words, path);
  });
  return {
    places,
    report({ log }, value) {
      const text = String(primitive(value));
      places.forEach((place, at) =>
        log.compared(place, text === String(choices[at]), '=', value, choices[at]),
      );
    },
  };
}

/** A test of whether a table has a key or a list has an item, where the code spells the table out. */
function planChoice(
  plan: SitePlan,
  node: AnyNode,
  table: AnyNode,
  key: AnyNode,
  isFound: (result: unknown) => boolean = Boolean,
): boolean {
  const choices = choicesIn(plan, table);
  if (choices.length === 0 || constantIn(key)) return false;
  const [place, value, each] = [placeOf(plan, node, key), plan.kept(key), choicePlaces(plan, key, choices)];
  plan.after(node, [place, ...each.places], (scope, result) => {
    const found = isFound(result);
    scope.log.compared(place, found, '=', value(scope), found ? value(scope) : choices[0]);
    each.report(scope, value(scope));
  });
  return true;
}

function planKeyTest(plan: SitePlan, node: AnyNode, owner: AnyNode, key: AnyNode): true {
  if (planChoice(plan, node, owner, key)) return true;
  const [place, object, name] = [placeOf(plan, node, owner), peeked(plan, owner), plan.kept(key)];
  const report = (scope: SiteScope, result: unknown): void =>
    scope.log.keyed(place, Boolean(result), object(scope), String(primitive(name(scope))));
  plan.after(node, [place], report, [owner]);
  return true;
}

/** How likely it is that a scenario steers the value. */
function pull(plan: SitePlan, node: AnyNode): number {
  if (constantIn(node)) return -1;
  const path = plan.origins.pathOf(node);
  return isFromMessage(path) ? 2 : Number(path.length > 1);
}

function planBinary(plan: SitePlan, node: BinaryExpression): boolean {
  if (node.left.type === 'PrivateIdentifier') return false;
  if (node.operator === 'in') return planKeyTest(plan, node, node.right, node.left);
  const isMirrored = pull(plan, node.right) > pull(plan, node.left);
  const [tested, other] = isMirrored ? [node.right, node.left] : [node.left, node.right];
  const [constant] = constantIn(other) ?? [];
  if (node.operator === '&' && typeof constant === 'number') {
    const [place, value] = [placeOf(plan, node, tested), plan.kept(tested)];
    plan.after(node, [place], (scope, result) => {
      const bits = Number(primitive(value(scope)));
      const [operator, flipped] = result
        ? (['!=', bits & ~constant] as const)
        : (['=', bits | constant] as const);
      scope.log.compared(place, Boolean(result), operator, value(scope), flipped);
    });
    return true;
  }
  const compares = OPERATORS.get(node.operator)?.compares;
  if (!compares || constantIn(tested)) return compares !== undefined;
  // The call is a condition itself.
  if (/\.(indexOf|search)$/.test(calledName(tested)) && (constant === -1 || constant === 0)) return true;
  const place = placeOf(plan, node, tested);
  if (tested.type === 'UnaryExpression' && tested.operator === 'typeof' && typeof constant === 'string') {
    const value = peeked(plan, tested.argument);
    const report = (scope: SiteScope, result: unknown): void =>
      scope.log.typed(place, result === true, value(scope), result === (compares === '='), constant);
    plan.after(node, [place], report, [tested.argument]);
    return true;
  }
  const operator = (isMirrored && MIRRORED[compares]) || compares;
  const [actual, wanted] = [plan.kept(tested), plan.kept(other)];
  plan.after(node, [place], (scope, result) =>
    scope.log.compared(place, result === true, operator, actual(scope), wanted(scope)),
  );
  return true;
}

function planPattern(
  plan: SitePlan,
  node: CallExpression,
  receiver: AnyNode,
  argument: AnyNode,
  name: string,
): true {
  const [own, given] = [peeked(plan, receiver), plan.kept(argument)];
  const isOnText = name === 'match' || name === 'search';
  const [text, pattern] = isOnText ? [own, given] : [given, own];
  const place = placeOf(plan, node, isOnText ? receiver : argument);
  const report = (scope: SiteScope, result: unknown): void => {
    const [outcome, used] = [name === 'search' ? result !== -1 : Boolean(result), pattern(scope)];
    if (types.isRegExp(used)) scope.log.matched(place, outcome, text(scope), used);
    else if (typeof used === 'string')
      scope.log.matched(place, outcome, text(scope), { source: used, flags: '' });
    else scope.log.tested(place, outcome);
  };
  plan.after(node, [place], report, [receiver]);
  return true;
}

function planCall(plan: SitePlan, node: CallExpression): boolean {
  const [first, second] = node.arguments;
  // A call that is cut out of an optional chain would run although the chain has ended.
  const isLink =
    /^(Member|Call)Expression$/.test(plan.syntax.parentOf(node)?.type ?? '') &&
    /\?\./.test(plan.sourceOf(node));
  if (!first || isLink || node.arguments.some(({ type }) => type === 'SpreadElement')) return false;
  const called = calledName(node);
  const [type, gives] = TYPE_TESTS.get(called) ?? [];
  if (type) {
    const [place, value] = [placeOf(plan, node, first), plan.kept(first)];
    plan.after(node, [place], (scope, result) =>
      scope.log.typed(place, result === true, value(scope), result === gives, type),
    );
    return true;
  }
  if (second && /^Object\.(hasOwn|prototype\.hasOwnProperty\.call)$/.test(called))
    return planKeyTest(plan, node, first, second);
  const { object: receiver, property } = namedMember(node.callee) ?? {};
  if (!receiver || !property || isFunctionValue(first)) return false;
  const { name } = property;
  if (name === 'hasOwnProperty') return planKeyTest(plan, node, receiver, first);
  if (/^(test|exec|match|search)$/.test(name)) return planPattern(plan, node, receiver, first, name);
  const { compares } = knownCall(name);
  if (!compares) return false;
  const isFound = (result: unknown): boolean =>
    name === 'indexOf' ? Number(primitive(result)) >= 0 : Boolean(result);
  if (planChoice(plan, node, receiver, first, isFound)) return true;
  const isKeySteered = pull(plan, first) > pull(plan, receiver);
  const [whole, part] = [peeked(plan, receiver), plan.kept(first)];
  const place = placeOf(plan, node, isKeySteered ? first : receiver);
  const report = (scope: SiteScope, result: unknown): void => {
    const [found, all, one] = [isFound(result), whole(scope), part(scope)];
    if (!isKeySteered) scope.log.compared(place, found, compares, all, one);
    else
      scope.log.compared(
        place,
        found,
        '=',
        one,
        found ? one : Array.isArray(all) ? readProperty(all, 0) : all,
      );
  };
  plan.after(node, [place], report, [receiver]);
  return true;
}

const isFunctionValue = ({ type }: AnyNode): boolean => type.endsWith('FunctionExpression');

function planCases(plan: SitePlan, { discriminant, cases }: SwitchStatement): void {
  if (constantIn(discriminant)) return;
  const value = plan.kept(discriminant);
  for (const { test } of cases) {
    if (!test) continue;
    const place = placeOf(
      plan,
      test,
      discriminant,
      `${plan.sourceOf(discriminant)} === ${plan.sourceOf(test)}`,
    );
    plan.after(test, [place], (scope, label) =>
      scope.log.compared(place, value(scope) === label, '=', value(scope), label),
    );
  }
}

function isTestedForTruth(node: AnyNode, plan: SitePlan): boolean {
  const parent = plan.syntax.parentOf(node);
  if (parent?.type === 'UnaryExpression') return parent.operator === '!';
  if (parent?.type !== 'LogicalExpression') return isCondition(node, plan.syntax);
  return parent.operator !== '??' && (node === parent.left || isTestedForTruth(parent, plan));
}

function isAtom(node: AnyNode): boolean {
  if (node.type === 'LogicalExpression') return node.operator === '??';
  return !(node.type === 'UnaryExpression' && node.operator === '!') && !constantIn(node);
}

export function planConditions(plan: SitePlan): void {
  const planned = new Set<AnyNode>();
  const nodes = plan.syntax.nodes.filter((node) => !isQuoted(node, plan.syntax));
  for (const node of nodes) {
    if (node.type === 'SwitchStatement') planCases(plan, node);
    else if (
      node.type === 'BinaryExpression'
        ? planBinary(plan, node)
        : node.type === 'CallExpression' && planCall(plan, node)
    )
      planned.add(node);
  }
  for (const node of nodes) {
    if (planned.has(node.type === 'ChainExpression' ? node.expression : node)) continue;
    if (!isTestedForTruth(node, plan) || !isAtom(node)) continue;
    const place = placeOf(plan, node, node);
    plan.after(node, [place], ({ log }, value) => log.truthy(place, value));
  }
}
