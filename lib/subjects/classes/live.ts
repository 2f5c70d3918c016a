// A class model with a state that lasts, for the node.
import type { Source } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { inTurns, nextTurn } from '../../base/time/pace';
import { describeViolation } from './faults';
import { checkState, type KeptState } from './kept/format';
import { KeptStateWriter } from './kept/writer';
import { restore } from './kept/restore';
import type { Model } from './model/elements';
import { OverBudget, withBudget } from './ocl/budget';
import { applyRequest, type Accepted, type Rejected } from './run/guard';
import { Interpreter } from './run/interpreter';
import { UnknownRequest, type Request } from './run/requests';
import { ScriptRun } from './run/script-run';

export { loadModel } from './model';

/** For one message, and for the whole of the first state. Each is a fraction of a second's work. */
const MESSAGE_STEPS = 3_000_000;
const SETUP_STEPS = 5_000_000;
/** While stored objects are read and checked, the host gets a turn after this many of them, or of steps. */
const SLICE = 2000;
const SLICE_STEPS = 200_000;

export interface LiveOptions {
  maxObjects?: number;
  /** Of the stored form, roughly. Past it, a request that adds anything is rejected. Needs `save`. */
  maxBytes?: number;
  /** Gets the state to store, after each change, and the serial numbers of what has changed in it. */
  save?: (state: KeptState, serials: number[]) => void;
}

export class LiveModel {
  private constructor(
    private readonly interpreter: Interpreter,
    private readonly writer?: KeptStateWriter,
  ) {}

  /** Throws an InputError unless `setup` is a script that leaves a state which breaks nothing. */
  static start(model: Model, setup: Source, { maxObjects, maxBytes, save }: LiveOptions = {}): LiveModel {
    const script = new ScriptRun(model, { maxObjects, meter: (work) => work() });
    let writer: KeptStateWriter | undefined;
    try {
      withBudget(SETUP_STEPS, () => {
        script.play(setup);
        script.finish();
        writer = save && new KeptStateWriter(script.interpreter.system, save, maxBytes);
        writer?.adopt();
      });
    } catch (error) {
      throw error instanceof OverBudget ? new InputError(error.message) : error;
    }
    const [fault] = script.faults;
    if (fault) throw new InputError(fault.reason);
    const { interpreter } = script;
    if (interpreter.openOperation)
      throw new InputError('it enters an operation, and never leaves it', { file: setup.name });
    interpreter.commit();
    return new LiveModel(interpreter, writer);
  }

  /** Goes on from what `save` got. Throws if that does not fit the model, and then leaves it as it is. */
  static async resume(
    model: Model,
    stored: unknown,
    { maxObjects, maxBytes, save }: LiveOptions = {},
  ): Promise<LiveModel> {
    const state = checkState(stored);
    const interpreter = new Interpreter(model, { maxObjects });
    const entries = restore(interpreter.system, state);
    let next = entries.next();
    for (let count = 1; !next.done; count += 1, next = entries.next())
      if (count % SLICE === 0) await nextTurn();
    while (!settles(interpreter)) await nextTurn();
    const [gained, writer] = [
      next.value,
      save && new KeptStateWriter(interpreter.system, save, maxBytes, state),
    ];
    if (writer) await inTurns(writer.weigh());
    withBudget(SETUP_STEPS, () => writer?.follow(gained));
    return new LiveModel(interpreter, writer);
  }

  get objectCount(): number {
    return this.interpreter.system.objects.size;
  }

  /** Only a state that was stored under another model can break anything. */
  get broken(): string[] {
    return this.interpreter.checker.violations().map(describeViolation);
  }

  /** Throws if the fault is not the message's values: the model has no such operation, or runs away. Nothing changes then. */
  apply(request: Request): Accepted | Rejected {
    const outcome = applyRequest(this.interpreter, request, MESSAGE_STEPS, {
      keep: (changes) => this.writer?.follow(changes),
    });
    if (outcome.accepted) return outcome;
    if (outcome.cause instanceof UnknownRequest) throw new InputError(outcome.reason);
    if (outcome.cause instanceof OverBudget)
      throw new InputError(`${request.operation} was stopped and undone: ${outcome.reason}`);
    return outcome;
  }
}

/** Checks some of the constraints that are due, and says whether those were the last. */
function settles(interpreter: Interpreter, steps = SLICE_STEPS): boolean {
  const { checker, system } = interpreter;
  const due = system.turnover.size > 0 ? Infinity : system.tracking.stale.size;
  try {
    withBudget(steps, () => checker.settle());
    return true;
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    if (system.tracking.stale.size < due) return false;
    // One constraint alone needs more, and may have what a message would give it.
    if (steps < MESSAGE_STEPS) return settles(interpreter, MESSAGE_STEPS);
    throw new InputError(`a constraint cannot be checked: ${error.message}`);
  }
}
