// A change node's mutant is judged by the value that its rule would store.
import type { JsonObject } from '../../../../base/input/json';
import { distance } from '../../analysis/terms/distance';
import { ownProperty } from '../../analysis/terms/properties';
import { onlyText, primitive, type MessageScope } from '../../analysis/terms/term';
import { giveTheSame } from '../../languages/jsonata/terms';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { WatchMaker } from '../../settings/watch';

const rootOf = (path: string): string => /^\w*/.exec(path)?.[0] ?? '';
const typeOf = (rule: JsonObject): string => textIn(rule.pt) || 'msg';

const LITERAL = /^(str|num|bool)$/;
const isLiteralChange = (rule: JsonObject): boolean =>
  rule.t === 'change' &&
  typeOf(rule) === 'msg' &&
  !rule.re &&
  LITERAL.test(textIn(rule.fromt)) &&
  LITERAL.test(textIn(rule.tot));

/** Whether the rule would leave everything as it is. Undefined where that cannot be told as the message arrives. */
function idleCheck(rule: JsonObject, earlier: JsonObject[]): ((scope: MessageScope) => boolean) | undefined {
  const [path, type, to, toType] = [textIn(rule.p), typeOf(rule), textIn(rule.to), textIn(rule.tot)];
  // Two names may lead to one object, so only rules on plain names are known to leave this one alone.
  const isApart = ({ t, p, tot }: JsonObject): boolean =>
    t !== 'move' && tot !== 'jsonata' && /^\w+$/.test(textIn(p)) && p !== rootOf(path);
  if (!/^\w+(\.\w+)*$/.test(path) || !earlier.every(isApart)) return undefined;
  if (rule.t === 'delete' && type === 'msg' && !path.includes('.'))
    return ({ msg }) => !ownProperty(msg, path);
  if (rule.t === 'set' && LITERAL.test(toType) && !path.endsWith('.length'))
    return (scope) => Object.is(scope.read(path, type), scope.read(to, toType));
  if (!isLiteralChange(rule)) return undefined;
  return (scope) => {
    const current = primitive(scope.read(path, type));
    return Object.is(replaced(current, rule, scope), current);
  };
}

/** What a "change" rule with a literal on each side makes of a value. */
function replaced(current: unknown, rule: JsonObject, scope: MessageScope): unknown {
  const [from, to] = [onlyText(rule.from), scope.read(onlyText(rule.to), textIn(rule.tot))];
  if (typeof current === 'number') return rule.fromt === 'num' && current === Number(from) ? to : current;
  if (typeof current === 'boolean') return rule.fromt === 'bool' && String(current) === from ? to : current;
  if (typeof current !== 'string') return current;
  const text = current.replaceAll(from, String(to));
  return current === from || (typeof to === 'boolean' && text === String(to)) ? to : text;
}

/** For a node that only translates one property, as from true and false to "ON" and "OFF": what it would make of it. */
function translation(node: FlowNode, path: string): ((scope: MessageScope) => unknown) | undefined {
  const rules = node.type === 'change' ? objectsIn(node.rules) : [];
  if (!/^\w+(\.\w+)*$/.test(path) || !rules.every((rule) => rule.p === path && isLiteralChange(rule)))
    return undefined;
  return (scope) =>
    rules.reduce<unknown>((value, rule) => replaced(value, rule, scope), primitive(scope.read(path, 'msg')));
}

export const watchChange: WatchMaker = (node, mutants, tools) => {
  const rules = objectsIn(node.rules);
  const translated = textIn(rules[0]?.p);
  const real = translation(node, translated);
  if (real) {
    const variants = mutants.flatMap(({ id, keys, operator, edited }) => {
      const variant =
        (keys.every((key) => key === 'rules') || operator === 'BypassNode') &&
        translation(edited, translated);
      return variant ? { id, variant } : [];
    });
    return {
      judged: variants.map(({ id }) => id),
      received(visit) {
        for (const { id, variant } of variants)
          visit.tallies.of(id)?.judge(() => Object.is(real(visit), variant(visit)));
      },
    };
  }
  const ofRules = mutants.flatMap(({ id, operator, path: [key, index], edited }) => {
    const rule = key === 'rules' ? rules[Number(index)] : undefined;
    const after = objectsIn(edited.rules);
    const twin = after.length === rules.length ? after[Number(index)] : undefined;
    return rule ? { id, operator, rule, twin, earlier: rules.slice(0, Number(index)) } : [];
  });
  const idle = ofRules.flatMap(({ id, rule, twin, earlier }) => {
    const checks = (twin ? [rule, twin] : [rule]).map((each) => idleCheck(each, earlier));
    return checks.every((check) => check !== undefined) ? { id, checks } : [];
  });
  const expressions = ofRules.flatMap(({ id, operator, rule, twin }) => {
    const text = textIn(rule.to);
    const isAlone = rules.every((other) => other === rule || other.to !== rule.to);
    if (operator !== 'JSONata' || !twin || !isAlone || twin.to === rule.to) return [];
    return { id, text, original: tools.jsonata(text), mutant: tools.jsonata(textIn(twin.to), text) };
  });
  return {
    judged: [...idle, ...expressions].map(({ id }) => id),
    received(visit) {
      for (const { id, checks } of idle)
        visit.tallies.of(id)?.judge(() => checks.every((check) => check(visit)));
    },
    evaluated(expression, visit) {
      const own = expressions.filter(({ text }) => text === expression);
      if (own[0]) visit.tallies.noteOperands(own[0].original, visit);
      for (const { id, original, mutant } of own) {
        visit.tallies.of(id)?.judge(
          () => giveTheSame(original, mutant, visit),
          () => distance(original, mutant, visit),
        );
      }
    },
  };
};
