// `expr` keeps events while a condition holds, and `expr_batch` gathers them until it does.
import { compileCondition, compileExpression } from '../../expressions';
import type { Environment, Frame, Slot } from '../../expressions/scope';
import type { Handle, Update } from '../../runtime/contracts';
import type { EplEvent, EplType } from '../../types';
import { Aggregation, enter, leave, persistTotals, type Totals } from '../aggregation';
import { BatchWindow } from './batches';
import type { EventQueue } from '../../values/event-queue';
import type { Parameters } from '../parameters';
import { SlidingWindow } from './sliding';
import { type Events, joined, type OpenWindow, type WindowHost } from '../window';
import type { Archive } from '../../state/archive';
import { NONE } from '../../values/lists';
import { direct } from '../../expressions/inline';

class Condition {
  readonly aggregation: Aggregation;
  private readonly test: (frame: Frame) => boolean;
  private readonly variablesRead = new Set<string>();

  constructor(private readonly parameters: Parameters) {
    const { eventScope } = parameters;
    const variable: Environment['variable'] = (name) => {
      this.variablesRead.add(name);
      return eventScope.environment.variable(name);
    };
    const event: EplType = { kind: 'event', event: parameters.type };
    const properties = new Map<string, EplType>([
      ['current_count', { kind: 'int' }],
      ['expired_count', { kind: 'int' }],
      ['oldest_timestamp', { kind: 'long' }],
      ['newest_timestamp', { kind: 'long' }],
      ['oldest_event', event],
      ['newest_event', event],
    ]);
    const type = { name: 'the window', properties, supertypes: [], open: false };
    const builtIn: Slot = { slot: 1, names: [], type: { kind: 'event', event: type }, implicit: true };
    this.aggregation = new Aggregation(eventScope, { removes: true });
    const test = compileCondition(parameters.arg(0), {
      slots: [builtIn],
      outer: eventScope,
      special: this.aggregation.special,
      environment: { ...eventScope.environment, variable },
    });
    this.test = direct(test);
  }

  /** A change of a variable can change the answer too. The window then looks again when the clock next moves. */
  watch(changed: () => void): Handle {
    return this.parameters.variables.watch(this.variablesRead, changed);
  }

  holds(event: EplEvent | undefined, queue: EventQueue, totals: Totals, expired: number): boolean {
    this.aggregation.current = totals;
    const builtIn = {
      current_count: queue.size,
      expired_count: expired,
      oldest_timestamp: queue.size > 0 ? queue.oldestTime : null,
      newest_timestamp: queue.size > 0 ? queue.newestTime : null,
      oldest_event: queue.oldest ?? null,
      newest_event: queue.at(0) ?? null,
    };
    return this.test([event ?? null, builtIn]);
  }
}

class ExpressionWindow extends SlidingWindow {
  private readonly totals: Totals;
  private readonly watch: Handle;

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly condition: Condition,
  ) {
    super(host, output);
    this.totals = condition.aggregation.create();
    this.watch = condition.watch(() => this.wakeAt(host.now()));
  }

  override cancel(): void {
    super.cancel();
    this.watch.cancel();
  }

  update(inserted: Events, removed: Events): void {
    const { queue, totals } = this;
    for (const event of inserted) enter(totals, [event]);
    for (const event of removed) if (queue.remove(event)) leave(totals, [event]);
    this.exchange(inserted, NONE, this.host.now());
    const expired: EplEvent[] = [];
    while (queue.size > 0 && !this.condition.holds(queue.oldest, queue, totals, expired.length)) {
      const event = queue.takeOldest();
      leave(totals, [event]);
      expired.push(event);
    }
    this.post(inserted, joined(removed, expired));
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    persistTotals(this.totals, archive);
  }

  protected override wake(): void {
    this.update(NONE, NONE);
  }
}

class ExpressionBatch extends BatchWindow {
  private totals: Totals;
  private readonly watch: Handle;

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly condition: Condition,
    private readonly includesLast: boolean,
  ) {
    super(host, output);
    this.totals = condition.aggregation.create();
    this.watch = condition.watch(() => this.wakeAt(host.now()));
  }

  override cancel(): void {
    super.cancel();
    this.watch.cancel();
  }

  update(inserted: Events, removed: Events): void {
    const { gathering, totals, condition } = this;
    for (const event of removed) if (gathering.remove(event)) leave(totals, [event]);
    let due = removed.length > 0 && condition.holds(undefined, gathering, totals, 0);
    let size = Infinity;
    for (const event of inserted) {
      gathering.push(event, this.host.now());
      enter(totals, [event]);
      if (due) continue;
      due = condition.holds(event, gathering, totals, 0);
      if (due && !this.includesLast) size = gathering.size - 1;
    }
    this.account();
    if (due) this.releaseOldest(Math.min(size, gathering.size));
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    persistTotals(this.totals, archive);
  }

  protected override wake(): void {
    const { gathering, totals, condition } = this;
    if (condition.holds(undefined, gathering, totals, gathering.size)) this.releaseOldest(gathering.size);
  }

  private releaseOldest(count: number): void {
    const { gathering, totals } = this;
    const batch: EplEvent[] = [];
    while (batch.length < count) batch.push(gathering.takeOldest());
    if (gathering.size === 0) this.totals = this.condition.aggregation.create();
    else for (const event of batch) leave(totals, [event]);
    this.release(true, batch);
  }
}

export function compileExpressionWindow(parameters: Parameters): OpenWindow {
  const condition = new Condition(parameters);
  return (host, output) => new ExpressionWindow(host, output, condition);
}

export function compileExpressionBatch(parameters: Parameters): OpenWindow {
  const condition = new Condition(parameters);
  const flag = parameters.args[1] && compileExpression(parameters.args[1], parameters.eventScope);
  if (flag && !(flag.constant && flag.type.kind === 'boolean')) {
    throw parameters.misuse('needs true or false', parameters.args[1]);
  }
  const includesLast = flag?.evaluate([]) !== false;
  return (host, output) => new ExpressionBatch(host, output, condition, includesLast);
}
