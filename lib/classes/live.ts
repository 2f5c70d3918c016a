// A class model with a state that lasts, for the node.
import type { Source } from '../input/files';
import { InputError } from '../input/input-error';
import type { Model } from './model/elements';
import { OverBudget, withBudget } from './ocl/budget';
import { applyRequest, type Accepted, type Rejected } from './run/guard';
import type { Interpreter } from './run/interpreter';
import { UnknownRequest, type Request } from './run/requests';
import { ScriptRun } from './run/script-run';

export { loadModel } from './model';

/** For one message, and for the whole of the first state. Each is a fraction of a second's work. */
const MESSAGE_STEPS = 3_000_000;
const SETUP_STEPS = 5_000_000;

export class LiveModel {
  private readonly interpreter: Interpreter;

  /** Throws an InputError unless `setup` is a script that leaves a state which breaks nothing. */
  constructor(model: Model, setup: Source, maxObjects?: number) {
    const script = new ScriptRun(model, { maxObjects, meter: (work) => work() });
    try {
      withBudget(SETUP_STEPS, () => {
        script.play(setup);
        script.finish();
      });
    } catch (error) {
      throw error instanceof OverBudget ? new InputError(error.message) : error;
    }
    const [fault] = script.faults;
    if (fault) throw new InputError(fault.reason);
    this.interpreter = script.interpreter;
    if (this.interpreter.openOperation)
      throw new InputError('it enters an operation, and never leaves it', { file: setup.name });
    this.interpreter.commit();
  }

  get objectCount(): number {
    return this.interpreter.world.objects.size;
  }

  /** Throws if the fault is not the message's values: the model has no such operation, or runs away. Nothing changes then. */
  apply(request: Request): Accepted | Rejected {
    const outcome = applyRequest(this.interpreter, request, MESSAGE_STEPS);
    if (outcome.accepted) return outcome;
    if (outcome.cause instanceof UnknownRequest) throw new InputError(outcome.reason);
    if (outcome.cause instanceof OverBudget)
      throw new InputError(`${request.operation} was stopped and undone: ${outcome.reason}`);
    return outcome;
  }
}
