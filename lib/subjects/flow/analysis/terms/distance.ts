// How far the values at hand are from making two conditions disagree.
import { distance as editDistance } from 'fastest-levenshtein';
import { attempt, COMPARISONS, type Term } from './term';

/** Added to each gap, since `5 > 5` is false at no gap at all. */
export const STEP = 1;
/** Between values that have no scale in common, such as a number and a missing field. */
const FAR = 1e6;
const LONGEST_TEXT = 100;

export function gap(one: unknown, other: unknown): number {
  const numberOf = (value: unknown): number =>
    typeof value === 'number' || (typeof value === 'string' && value !== '') ? Number(value) : NaN;
  const difference = Math.abs(numberOf(one) - numberOf(other));
  if (Number.isFinite(difference)) return difference;
  if (typeof one === 'string' && typeof other === 'string')
    return editDistance(one.slice(0, LONGEST_TEXT), other.slice(0, LONGEST_TEXT));
  return typeof one === typeof other && typeof one !== 'number' ? 0 : FAR;
}

/** Zero if the term has the wanted truth. */
export function effort<Scope>(term: Term<Scope>, wanted: boolean, scope: Scope): number {
  const { operator = '', parts = [] } = term;
  const [first, second] = parts;
  if (operator === 'not' && first) return effort(first, !wanted, scope);
  if (operator === 'last') return effort(parts.at(-1) as Term<Scope>, wanted, scope);
  if (operator === 'and' || operator === 'or') {
    const efforts = parts.map((part) => effort(part, wanted, scope));
    return wanted === (operator === 'and') ? efforts.reduce((sum, each) => sum + each) : Math.min(...efforts);
  }
  return attempt(() => {
    if (Boolean(term.value(scope)) === wanted) return 0;
    if (operator === 'constant') return Infinity;
    if (!COMPARISONS.has(operator) || !first || !second) return STEP;
    const leavesEquality = operator === (wanted ? '!=' : '=');
    return leavesEquality ? STEP : gap(first.value(scope), second.value(scope)) + STEP;
  }, FAR);
}

/** What it takes for the two to differ where their texts do, and for the rest of the condition to let that through. */
export function distance<Scope>(original: Term<Scope>, mutant: Term<Scope>, scope: Scope): number {
  const { operator, parts = [] } = original;
  const twins = operator === mutant.operator && parts.length === mutant.parts?.length ? mutant.parts : [];
  const edited = twins.flatMap((twin, index) => (twin.text === parts[index]?.text ? [] : index));
  const index = edited.at(-1) ?? -1;
  const [part, twin] = [parts[index], twins[index]];
  if (part && twin && (edited.length === 1 || operator === 'last')) {
    const [test] = parts as [Term<Scope>];
    if (operator === 'and' || operator === 'or') {
      const others = parts.filter((_, other) => other !== index);
      const masking = others.reduce((sum, other) => sum + effort(other, operator === 'and', scope), 0);
      return masking + distance(part, twin, scope);
    }
    if (operator === '?' && index > 0)
      return effort(test, index === 1, scope) + (part.operator === '?' ? distance(part, twin, scope) : STEP);
    if (!COMPARISONS.has(operator ?? '')) return distance(part, twin, scope);
  }
  return Math.min(
    effort(original, true, scope) + effort(mutant, false, scope),
    effort(original, false, scope) + effort(mutant, true, scope),
  );
}
