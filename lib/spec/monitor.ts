import type { Json } from '../input/json';
import type { Monitor, MonitorOptions, Violation } from './contract';
import type { Attempt } from './engine/attempt';
import { faultAhead } from './engine/dead-end';
import { limitIn } from './engine/fault';
import { explainFault, explainRefusal } from './engine/reason';
import type { State } from './engine/state';
import { step } from './engine/step';
import { Terms } from './engine/terms';
import { warningAt } from './report';
import type { Specification } from './specification';
import type { Position } from './syntax/tree';

export function createMonitor(specification: Specification, options: MonitorOptions = {}): Monitor {
  return new RewritingMonitor(specification, options);
}

class RewritingMonitor implements Monitor {
  private state: State;
  events = 0;
  time: number;
  readonly size = 1;
  private warned?: Set<Position>;

  constructor(
    private readonly specification: Specification,
    private readonly options: MonitorOptions,
  ) {
    this.state = specification.initial;
    this.time = options.start ?? 0;
    if (options.snapshot) Object.assign(this, structuredClone(options.snapshot));
  }

  advance(time: number): Violation[] {
    this.time = Math.max(this.time, time);
    return [];
  }

  nextDeadline(): undefined {
    return undefined;
  }

  awaited(): string[] {
    return [];
  }

  snapshot(): Json {
    return JSON.parse(JSON.stringify({ state: this.state, events: this.events, time: this.time })) as Json;
  }

  check(event: Json): Violation | undefined {
    const index = this.events++;
    let reason: string | undefined;
    try {
      reason = this.take(event);
    } catch (thrown) {
      reason = `cannot judge the event: ${limitIn(thrown)}`;
    }
    return reason === undefined
      ? undefined
      : { kind: 'event', index, time: this.time, event, reason, expected: [], variables: {}, history: [] };
  }

  verdict(): 'accepted' | 'pending' {
    return this.state.halts ? 'accepted' : 'pending';
  }

  reset(): void {
    this.state = this.specification.initial;
    this.events = 0;
  }

  /** Moves on, or gives the reason why not. */
  private take(event: Json): string | undefined {
    const { program } = this.specification;
    const terms = new Terms(program);
    const next = step(terms, this.state, event);
    const fault = next && next !== this.state ? faultAhead(terms, next) : undefined;
    terms.attempt.fault ??= fault;
    this.warnOf(terms.attempt);
    if (!next) return explainRefusal(program, this.state, event);
    if (fault) return explainFault(event, fault);
    this.state = next;
    return undefined;
  }

  private warnOf({ fault, conflict, choice }: Attempt): void {
    if (fault?.at) {
      this.warn(
        fault.at,
        `${fault.text}, so this part takes no event; the RML reference stops with an error`,
      );
    }
    if (conflict !== undefined && choice) {
      const text = `only the first alternative of ${choice.name} that matches binds ${conflict}`;
      this.warn(choice.at, `${text}; the RML reference may try the others`);
    }
  }

  private warn(at: Position, text: string): void {
    if (this.warned?.has(at)) return;
    (this.warned ??= new Set()).add(at);
    this.options.onWarning?.(warningAt(this.specification.source.name, at, text));
  }
}
