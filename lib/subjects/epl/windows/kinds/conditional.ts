// `expr` keeps events while a condition holds, and `expr_batch` gathers them until it does.
import { compileCondition, compileExpression } from '../../expressions';
import type { Frame, Slot } from '../../expressions/scope';
import type { Update } from '../../runtime/contracts';
import type { EplEvent, EplType } from '../../types';
import { Aggregation, enter, leave, persistTotals, type Totals } from '../aggregation';
import { BatchWindow } from './batches';
import type { EventQueue } from '../../values/event-queue';
import type { Parameters } from '../parameters';
import { SlidingWindow } from './sliding';
import { type Events, joined, type OpenWindow, type WindowHost } from '../window';
import type { Archive } from '../../state/archive';
import { NONE } from '../../values/lists';

class Condition {
  readonly aggregation: Aggregation;
  private readonly test: (frame: Frame) => boolean;

  constructor(parameters: Parameters) {
    const { eventScope } = parameters;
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
    this.test = compileCondition(parameters.arg(0), {
      slots: [builtIn],
      outer: eventScope,
      special: this.aggregation.special,
      environment: eventScope.environment,
    });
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

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly condition: Condition,
  ) {
    super(host, output);
    this.totals = condition.aggregation.create();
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
}

class ExpressionBatch extends BatchWindow {
  private totals: Totals;

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly condition: Condition,
    private readonly includesLast: boolean,
  ) {
    super(host, output);
    this.totals = condition.aggregation.create();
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
    if (!due) return;
    const batch = Array.from({ length: Math.min(size, gathering.size) }, () => gathering.takeOldest());
    if (gathering.size === 0) this.totals = condition.aggregation.create();
    else for (const event of batch) leave(totals, [event]);
    this.release(true, batch);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    persistTotals(this.totals, archive);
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
