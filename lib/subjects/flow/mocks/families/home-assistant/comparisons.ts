// Reports each comparison that the real nodes make: "if state", constraints, rules and what a node waits for.
import { ANY_NAME } from '../../../../../kernel/subject/clues';
import type { Comparison } from '../../../../../kernel/subject/hints';
import { asked } from '../../../analysis/conditions/inputs';
import { condition, quoted, type ConditionLog, type Place } from '../../../analysis/conditions/log';
import { attempt } from '../../../analysis/terms/term';
import { fileId } from '../../../runtime/internals';
import type { Bundle, Comparator } from './bundle';

type Question = Parameters<Comparator['getComparatorResult']>;

const OPERATORS = new Map<string, Comparison['operator']>([
  ...(
    [
      ['=', 'is includes'],
      ['!=', 'is_not does_not_include'],
      ['<', '< lt less_than'],
      ['<=', '<= lte'],
      ['>', '> gt greater_than'],
      ['>=', '>= gte'],
      ['contains', 'cont'],
      ['starts', 'starts_with'],
    ] as const
  ).flatMap(([operator, names]) => names.split(' ').map((name) => [name, operator] as const)),
]);

const MOST_ITEMS = 12;

function report(
  log: ConditionLog,
  element: string,
  question: Question,
  operand: unknown,
  outcome: boolean,
): void {
  const [name, setting, actual, type, { entity, entityId = entity?.entity_id, property = 'state' } = {}] =
    question;
  const operator = OPERATORS.get(name);
  if (typeof entityId === 'string') asked(log, element, 'entity', entityId, true, entityId);
  if (!operator || (setting === '' && type !== 'habool')) return;
  const names = property.replace(/^(new|old)_state\./, '').split('.');
  const subject = property === 'state' ? String(entityId) : `${String(entityId)} ${property}`;
  const placeOf = (words: string): Place =>
    log.placeOf(element, `${subject} ${words}`, (key) =>
      condition(element, key, quoted(key), [
        ANY_NAME,
        String(entityId),
        ...names.filter((each) => each !== 'state'),
      ]),
    );
  const place = placeOf(
    `${/^[<>]/.test(operator) ? operator : name.replaceAll('_', ' ')} ${type === 'habool' ? 'true' : String(setting)}`,
  );
  // Any other state has the other truth.
  if (type === 'habool' || (typeof actual === 'boolean' && names[0] === 'state')) {
    const state = entity?.original_state ?? actual;
    return log.compared(place, outcome, outcome ? '=' : '!=', state, state);
  }
  const isFound = outcome === (operator === '=');
  if (operand instanceof RegExp)
    return log.matched(placeOf(`matches ${String(setting)}`), isFound, actual, operand);
  if (!Array.isArray(operand)) return log.compared(place, outcome, operator, actual, operand);
  log.compared(place, outcome, operator, actual, isFound ? actual : operand[0]);
  for (const item of operand.slice(0, MOST_ITEMS))
    log.compared(placeOf(`is ${String(item)}`), item === actual, '=', actual, item);
}

export function reportComparisons(
  { Comparator: { prototype } }: Bundle,
  current: () => ConditionLog | undefined,
): void {
  const { getComparatorResult } = prototype;
  prototype.getComparatorResult = function (...question) {
    const [result, log, { node }] = [getComparatorResult.apply(this, question), current(), this];
    if (!log || !node) return result;
    // Only an expression is awaited before the comparison.
    const known = question[3] === 'jsonata' ? undefined : { operand: this.operand };
    const hear = (outcome: unknown): void =>
      attempt(
        () => report(log, fileId(node), question, (known ?? this).operand, Boolean(outcome)),
        undefined,
      );
    result.then(hear, () => {});
    return result;
  };
}
