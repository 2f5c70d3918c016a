// Holds violations against those that a script says it expects.
import { groupBy } from '../../../base/structures/groups';
import { describeViolation, identityOf, type FaultType, type Violation } from '../faults';
import { endName, type Model } from '../model/elements';

export interface Objection {
  type: FaultType;
  reason: string;
}

/** In place of a constraint's name: the command gives a value of the wrong type. */
export const WRONG_TYPE = 'type';
const MOST_PER_CONSTRAINT = 3;

/** A name may leave out its class, and an association's name stands for its ends. */
export const isCalled = (constraint: string, name: string): boolean =>
  constraint === name || constraint.endsWith(`::${name}`) || constraint.startsWith(`${name}::`);

/** What a violation that nobody expected says of the model. */
function faultTypeOf({ kind }: Violation): FaultType {
  if (kind === 'postcondition') return 'Incorrect Operation';
  return kind === 'multiplicity' || kind === 'structure' ? 'Incorrect Association' : 'Extraneous Constraint';
}

/** One for each, but for a constraint that many objects break. */
export function objectionsTo(violations: Violation[]): Objection[] {
  const groups = groupBy(violations, ({ constraint }) => constraint);
  return [...groups.values()].flatMap((group) => {
    const rest = group.length - MOST_PER_CONSTRAINT;
    return group.slice(0, MOST_PER_CONSTRAINT).map((violation, at) => ({
      type: faultTypeOf(violation),
      reason:
        describeViolation(violation) +
        (rest > 0 && at === MOST_PER_CONSTRAINT - 1 ? ` (and by ${rest} more)` : ''),
    }));
  });
}

/**
 * `present` are all the violations after a command, and `fresh` those that it brought. With no names, any fresh one will do.
 * Gives those that the names account for.
 */
export function matchViolations(
  names: string[],
  present: Violation[],
  fresh: Violation[],
  model: Model,
): { expected: Violation[]; objections: Objection[] } {
  if (names.length === 0) {
    const reason = 'this should break a constraint, and breaks none';
    return { expected: fresh, objections: fresh.length > 0 ? [] : [{ type: 'Missing Constraint', reason }] };
  }
  const expected = present.filter(({ constraint }) => names.some((name) => isCalled(constraint, name)));
  const unmet = names.filter((name) => !expected.some(({ constraint }) => isCalled(constraint, name)));
  const accounted = new Set(expected.map(identityOf));
  return {
    expected,
    objections: [
      ...unmet.map((name) => unbroken(name, model)),
      ...objectionsTo(fresh.filter((violation) => !accounted.has(identityOf(violation)))),
    ],
  };
}

function unbroken(name: string, { associations, constraints, classes }: Model): Objection {
  const reason = `this should break ${name}, and does not`;
  const ends = [...associations.values()].flatMap((association) => association.ends);
  const machines = [...classes.values()].flatMap((type) => type.machines);
  const rules = [...constraints.filter(({ kind }) => kind !== 'body' && kind !== 'derivation'), ...machines];
  if (rules.some((rule) => isCalled(rule.name, name))) return { type: 'Incorrect Constraint', reason };
  if (ends.some((end) => isCalled(endName(end), name))) return { type: 'Incorrect Association', reason };
  return {
    type: 'Missing Constraint',
    reason: `this should break ${name}, and the model has no such constraint`,
  };
}

/** What a false `@expect` says of the model, going by the properties that it reads. */
export function blameFor(text: string, isUndefined: boolean, { constraints, source }: Model): FaultType {
  const words: string[] = text.match(/(?<=\.|->)\w+/g) ?? [];
  if (words.includes('oclIsKindOf') || words.includes('oclIsTypeOf')) return 'Incorrect Generalization';
  const computed = constraints.filter(({ kind }) => kind === 'derivation' || kind === 'body');
  if (computed.some(({ name }) => words.some((word) => name.endsWith(`::${word}`))))
    return 'Incorrect Constraint';
  if (words.includes('includes')) return 'Incorrect Association';
  // Nothing in the model gives it a value, so its derivation is missing.
  return isUndefined && words[0] && !new RegExp(`\\b${words[0]}\\s*:=`).test(source.text)
    ? 'Missing Constraint'
    : 'Incorrect Operation';
}
