// Each rule of a switch node is a condition.
import type { JsonObject } from '../../../../base/input/json';
import { condition, quoted, type Place } from '../../analysis/conditions/log';
import { isJsonText, sampleOf } from '../../analysis/conditions/samples';
import { comparisonOf } from '../../analysis/operators';
import { valueAt } from '../../analysis/terms/properties';
import { attempt, type MessageTerm } from '../../analysis/terms/term';
import { numberIn, objectsIn, textIn } from '../../model/flow-map';
import { pathTo, reading, type ClueMaker, type ClueScope } from '../../settings/clues';
import type { TypedValue } from '../../settings/typed-values';
import { operandOf, testedBy, testOf } from './rules';
import { isOfType, ruleTerm } from './terms';

function termOf(operand: TypedValue): MessageTerm {
  const { value, type } = operand;
  const path = type === 'msg' && !value.includes('[msg') ? pathTo(operand) : undefined;
  const read: MessageTerm['value'] = (scope) => {
    if (path) return valueAt(scope.msg, path);
    if (type === 'prev') return Reflect.get((scope as ClueScope).node, 'previousValue');
    return type === 'jsonata' ? scope.results.get(value) : attempt(() => scope.read(value, type), undefined);
  };
  return { text: value, value: read };
}

const shown = ({ value, type }: TypedValue): string =>
  type === 'str' ? JSON.stringify(value) : /^(msg|flow|global|env)$/.test(type) ? `${type}.${value}` : value;

function wordsFor(rule: JsonObject, tested: TypedValue): string {
  const { text, check } = testOf(rule);
  const first =
    rule.t === 'istype'
      ? textIn(rule.v)
      : rule.vt === 'prev'
        ? 'the previous value'
        : shown(operandOf(rule, 'v'));
  if (rule.t === 'jsonata_exp') return first;
  const operands = check ? [] : rule.t === 'btwn' ? [first, 'and', shown(operandOf(rule, 'v2'))] : [first];
  return [shown(tested), text, ...operands].join(' ');
}

/** Reports the rule, and gives its outcome. */
function reporter(rule: JsonObject, place: Place, tested: MessageTerm): (scope: ClueScope) => boolean {
  const test = textIn(rule.t);
  const term = ruleTerm(rule, 0, tested, termOf);
  const [first, second] = [termOf(operandOf(rule, 'v')), termOf(operandOf(rule, 'v2'))];
  const operator = test === 'cont' ? 'contains' : comparisonOf(testOf(rule).symbol ?? '');
  return (scope) => {
    const { log } = scope;
    const actual = tested.value(scope);
    const isJson = test === 'istype' && rule.v === 'json';
    // An object is not converted, and is taken to be unlike every operand.
    const outcome = isJson ? isJsonText(actual) : attempt(() => Boolean(term.value(scope)), test === 'neq');
    if (!log.isOpen(place)) return outcome;
    const operand = (side: MessageTerm): unknown => {
      const value = side.value(scope);
      // The node compares loosely, and the editor's default type is text.
      const isNumber = typeof value === 'string' && typeof actual !== 'string' && test !== 'cont';
      return isNumber ? (numberIn(value) ?? value) : value;
    };
    if (operator) log.compared(place, outcome, operator, actual, operand(first));
    else if (test === 'btwn') {
      const [low = 0, high = 0] = [operand(first), operand(second)].sort((a, b) => Number(a) - Number(b));
      const isAbove = typeof actual !== 'object' && Number(actual) > Number(high);
      log.compared(place, outcome, isAbove || outcome ? '<=' : '>=', actual, isAbove || outcome ? high : low);
    } else if (test === 'true' || test === 'false')
      log.compared(place, outcome, '=', actual, test === 'true');
    else if (test === 'null' || test === 'nnull')
      log.compared(place, outcome, test === 'null' ? '=' : '!=', actual, null);
    else if (test === 'regex')
      log.matched(place, outcome, actual, { source: String(first.value(scope)), flags: '' });
    else if (test === 'hask') log.keyed(place, outcome, actual, String(first.value(scope)));
    else if (test === 'istype') log.typed(place, outcome, actual, outcome, textIn(rule.v));
    else if (test === 'empty' || test === 'nempty') {
      const type = attempt(() => ['array', 'object'].find((each) => isOfType(actual, each)), undefined);
      const [empty, filled] =
        type === 'array' ? [[], sampleOf(type)] : type ? [{}, { example: 1 }] : ['', sampleOf('string')];
      log.formed(place, outcome, actual, outcome === (test === 'empty') ? filled : empty);
    } else log.tested(place, outcome);
    return outcome;
  };
}

export const switchClues: ClueMaker = (node) => {
  const property = testedBy(node);
  const [tested, path] = [termOf(property), pathTo(property)];
  const read = property.type === 'msg' ? reading(node, property.value) : undefined;
  const rules = objectsIn(node.rules).flatMap((rule, index) => {
    if (testOf(rule).countsParts) return [];
    const words = rule.t === 'else' ? `rule ${index + 1}, "otherwise",` : quoted(wordsFor(rule, property));
    const place = condition(node.id, index, words, path);
    const operands = [property, operandOf(rule, 'v'), operandOf(rule, 'v2')];
    const awaited = operands.flatMap(({ value, type }) => (type === 'jsonata' ? value : []));
    return { place, awaited, report: rule.t === 'else' ? undefined : reporter(rule, place, tested) };
  });
  /** Goes as far as the expressions that have given their values allow. */
  const report = (scope: ClueScope): void => {
    let unmatched = true;
    for (const { place, awaited, report: reportRule } of rules) {
      if (!awaited.every((text) => scope.results.has(text))) return;
      const matches: boolean = reportRule ? reportRule(scope) : unmatched;
      if (!reportRule) {
        const actual = tested.value(scope);
        if (matches) scope.log.tested(place, true);
        else scope.log.compared(place, false, '!=', actual, actual);
      }
      if (matches && node.checkall === 'false') return;
      unmatched = !matches && (!reportRule || unmatched);
    }
  };
  return {
    received(scope) {
      read?.(scope);
      report(scope);
    },
    evaluated: (_, scope) => report(scope),
  };
};
