// Works out mutated constraints beside the original ones, to learn which mutants a scenario could tell apart.
import { addTo } from '../../../base/structures/groups';
import type { WatchResult } from '../../../kernel/subject';
import { Refusal, RunError, TextError } from '../faults';
import type { Constraint, Model } from '../model/elements';
import { OverBudget, withBudget } from '../ocl/budget';
import type { Evaluate, Frame, Probe } from '../ocl/frame';
import { equal, type Value } from '../ocl/values';
import { parseExpression } from '../syntax/parse';
import { applied, textAt, type Edit } from './edit';
import { editsById } from '.';

interface ConstraintVariant {
  constraint: Constraint;
  evaluate: Evaluate;
}

/** For one evaluation of a watched variant. One that needs more counts as different. */
const VARIANT_STEPS = 100_000;
/** A watched variant that has differed this often will be run anyway. */
const MOST_CHANGES = 50;

export class Watcher {
  private readonly edits: Map<string, Edit>;
  private readonly made = new Map<string, ConstraintVariant | undefined>();

  constructor(private readonly model: Model) {
    this.edits = editsById(model);
  }

  /** Of these mutants, it watches those that change one constraint and nothing else. */
  watch(ids: string[]): Watch {
    for (const id of ids) if (!this.made.has(id)) this.made.set(id, this.variantOf(this.edits.get(id)));
    return new Watch(
      ids.flatMap((id) => (this.made.get(id) ? [[id, this.made.get(id) as ConstraintVariant] as const] : [])),
    );
  }

  private variantOf(edit: Edit | undefined): ConstraintVariant | undefined {
    const constraint = edit?.constraint;
    if (!edit || !constraint?.variant) return undefined;
    if (edit.operator === 'MCO') return constraint.clause && { constraint, evaluate: () => true };
    const { start } = constraint.expression;
    const splices = edit.splices.map((splice) => ({
      ...splice,
      start: splice.start - start,
      end: splice.end - start,
    }));
    try {
      return {
        constraint,
        evaluate: constraint.variant(
          parseExpression(applied(textAt(this.model.source.text, constraint.expression), splices)),
        ),
      };
    } catch (error) {
      if (error instanceof TextError) return undefined;
      throw error;
    }
  }
}

export class Watch implements Pick<Probe, 'within' | 'overlook'> {
  readonly watchResults: Record<string, WatchResult> = {};
  private readonly variants = new Map<Constraint, { evaluate: Evaluate; watchResult: WatchResult }[]>();

  constructor(variants: (readonly [id: string, ConstraintVariant])[]) {
    for (const [id, { constraint, evaluate }] of variants) {
      const watchResult = (this.watchResults[id] = { reached: 0, changed: 0 });
      addTo(this.variants, constraint, { evaluate, watchResult });
    }
  }

  within(constraint: Constraint, frame: Frame): Value {
    let value: Value | undefined;
    try {
      return (value = constraint.evaluate(frame));
    } finally {
      for (const { evaluate, watchResult } of this.variants.get(constraint) ?? []) {
        watchResult.reached += 1;
        if (watchResult.changed >= MOST_CHANGES) watchResult.givenUp = true;
        else if (value === undefined || differs(constraint, evaluate, frame, value)) watchResult.changed += 1;
      }
    }
  }

  overlook(constraint: Constraint): void {
    for (const { watchResult } of this.variants.get(constraint) ?? [])
      Object.assign(watchResult, {
        reached: watchResult.reached + 1,
        changed: watchResult.changed + 1,
        givenUp: true,
      });
  }
}

function differs(constraint: Constraint, variant: Evaluate, frame: Frame, value: Value): boolean {
  const { system } = frame;
  const { probe } = system;
  // A watched variant that comes back to its own constraint meets the original there, where the mutant would meet itself.
  let recurs = false;
  system.probe = { reach: (element) => void (recurs ||= element === constraint), see: (_, seen) => seen };
  try {
    return withBudget(VARIANT_STEPS, () => {
      const other = variant({ ...frame, slots: [...frame.slots] });
      return recurs || (constraint.clause ? (other === true) !== (value === true) : !equal(other, value));
    });
  } catch (error) {
    if (error instanceof RunError || error instanceof Refusal || error instanceof OverBudget) return true;
    throw error;
  } finally {
    system.probe = probe;
  }
}
