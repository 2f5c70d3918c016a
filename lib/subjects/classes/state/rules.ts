// Turns invariants into rules that can be checked an object at a time.
import type { Violation } from '../faults';
import type { Classifier, Invariant, Piece } from '../model/elements';
import { evaluateConstraint, frameOn } from '../ocl/frame';
import { bindEach } from '../ocl/library/iterations';
import { keyOf, type Instance, type Value } from '../ocl/values';
import { failureOf } from './calls';
import { navigate, roleTo } from './navigation';
import type { SystemState } from './system-state';

export type Finding = Pick<Violation, 'object' | 'detail'>;

export type Rule = Pick<Violation, 'constraint' | 'kind'> &
  (
    | {
        /** It is checked for each object of this class. `recheck` asks for another object's turn. */
        on: Classifier;
        test(object: Instance, recheck: (other: Instance) => void): Finding | undefined;
        forget?(object: Instance, recheck: (other: Instance) => void): void;
      }
    | { on?: undefined; test(): Finding | undefined }
  );

export function invariantRules(invariant: Invariant, system: SystemState): Rule[] {
  if (invariant.owner.node.isData) return [];
  const { pieces } = invariant;
  return pieces && !system.probe?.isThorough
    ? pieces.map((piece) => pieceRule(invariant, piece, system))
    : [wholeRule(invariant, system)];
}

export function wholeRule(invariant: Invariant, system: SystemState): Rule {
  const { name: constraint, owner, arity } = invariant;
  const slots = Array.from({ length: arity }, (_, slot) => slot);
  const failure = (objects: Value[]): Finding | undefined =>
    failureOf(() => evaluateConstraint(invariant, frameOn(system, objects)));
  /** The first choice of further objects on which the invariant does, or does not, hold. */
  const search = (first: Instance[], holds: boolean): Finding | undefined => {
    const frame = frameOn(system, first);
    let found: Finding | undefined;
    bindEach(slots.slice(first.length), first.length < arity ? system.instancesOf(owner) : [], frame, () => {
      const failed = failure([...frame.slots]);
      if ((failed === undefined) === holds) found = failed ?? {};
      return found !== undefined;
    });
    return found;
  };
  if (!invariant.clause?.isExistential)
    return { constraint, kind: 'invariant', on: owner, test: (object) => search([object], false) };
  return {
    constraint,
    kind: 'invariant',
    test() {
      system.probe?.reach(invariant);
      return search([], true) ? undefined : { detail: `no ${owner.name} meets it` };
    },
  };
}

function pieceRule(invariant: Invariant, piece: Piece, system: SystemState): Rule {
  const { owner } = invariant;
  const named = { constraint: invariant.name, kind: 'invariant' } as const;
  const evaluate = (...objects: Value[]): Value => piece.evaluate(frameOn(system, objects));
  switch (piece.kind) {
    case 'each':
      return { ...named, on: owner, test: (object) => failureOf(() => evaluate(object)) };
    case 'once':
      return {
        ...named,
        test: () => (system.countOf(owner) === 0 ? undefined : failureOf(() => evaluate(null))),
      };
    case 'unique':
      return { ...named, on: owner, ...uniqueness(evaluate) };
    case 'linked':
      return {
        ...named,
        on: piece.to.type,
        test(member) {
          for (const self of navigate(system, member, roleTo(piece.from)).filter(({ type }) =>
            type.lineage.has(owner),
          )) {
            const failure = failureOf(() => evaluate(self, member) === true);
            if (failure)
              return { object: self.name, detail: failure.detail ?? `it fails for ${member.name}` };
          }
          return undefined;
        },
      };
  }
}

type ObjectRule = Extract<Rule, { on: Classifier }>;

/** Keeps the objects by their value. All but the first to have a value break the rule. */
function uniqueness(valueOf: (object: Instance) => Value): Pick<ObjectRule, 'test' | 'forget'> {
  const keys = new Map<Instance, unknown>();
  const holders = new Map<unknown, Set<Instance>>();
  const forget = (object: Instance, recheck: (other: Instance) => void): void => {
    const key = keys.get(object);
    const group = holders.get(key);
    if (!keys.delete(object) || !group?.delete(object)) return;
    const [next] = group;
    if (next) recheck(next);
    else holders.delete(key);
  };
  return {
    forget,
    test(object, recheck) {
      let key: unknown;
      const failure = failureOf(() => ((key = keyOf(valueOf(object))), true));
      if (failure || keys.get(object) !== key) forget(object, recheck);
      if (failure) return failure;
      const group = holders.get(key) ?? new Set();
      keys.set(object, key);
      holders.set(key, group.add(object));
      const [first] = group;
      return first === object ? undefined : { detail: `${first?.name} has the same value` };
    },
  };
}
