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

interface Twin {
  constraint: Constraint;
  evaluate: Evaluate;
}

/** For one evaluation of a twin. One that needs more counts as different. */
const TWIN_STEPS = 100_000;
/** A twin that has differed this often will be run anyway. */
const MOST_CHANGES = 50;

export class Twins {
  private readonly edits: Map<string, Edit>;
  private readonly made = new Map<string, Twin | undefined>();

  constructor(private readonly model: Model) {
    this.edits = editsById(model);
  }

  /** Of these mutants, it watches those that change one constraint and nothing else. */
  watch(ids: string[]): Watch {
    for (const id of ids) if (!this.made.has(id)) this.made.set(id, this.twinOf(this.edits.get(id)));
    return new Watch(
      ids.flatMap((id) => (this.made.get(id) ? [[id, this.made.get(id) as Twin] as const] : [])),
    );
  }

  private twinOf(edit: Edit | undefined): Twin | undefined {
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
  private readonly twins = new Map<Constraint, { evaluate: Evaluate; watchResult: WatchResult }[]>();

  constructor(twins: (readonly [id: string, Twin])[]) {
    for (const [id, { constraint, evaluate }] of twins) {
      const watchResult = (this.watchResults[id] = { reached: 0, changed: 0 });
      addTo(this.twins, constraint, { evaluate, watchResult });
    }
  }

  within(constraint: Constraint, frame: Frame): Value {
    let value: Value | undefined;
    try {
      return (value = constraint.evaluate(frame));
    } finally {
      for (const { evaluate, watchResult } of this.twins.get(constraint) ?? []) {
        watchResult.reached += 1;
        if (watchResult.changed >= MOST_CHANGES) watchResult.givenUp = true;
        else if (value === undefined || differs(constraint, evaluate, frame, value)) watchResult.changed += 1;
      }
    }
  }

  overlook(constraint: Constraint): void {
    for (const { watchResult } of this.twins.get(constraint) ?? [])
      Object.assign(watchResult, {
        reached: watchResult.reached + 1,
        changed: watchResult.changed + 1,
        givenUp: true,
      });
  }
}

function differs(constraint: Constraint, twin: Evaluate, frame: Frame, value: Value): boolean {
  const { system } = frame;
  const { probe } = system;
  // A twin that comes back to its own constraint meets the original there, where the mutant would meet itself.
  let recurs = false;
  system.probe = { reach: (element) => void (recurs ||= element === constraint), see: (_, seen) => seen };
  try {
    return withBudget(TWIN_STEPS, () => {
      const other = twin({ ...frame, slots: [...frame.slots] });
      return recurs || (constraint.clause ? (other === true) !== (value === true) : !equal(other, value));
    });
  } catch (error) {
    if (error instanceof RunError || error instanceof Refusal || error instanceof OverBudget) return true;
    throw error;
  } finally {
    system.probe = probe;
  }
}
