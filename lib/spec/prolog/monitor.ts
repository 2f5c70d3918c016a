import { InputError } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import type { Monitor, MonitorOptions, Violation, Witness } from '../contract';
import type { CreateMonitor } from '../engines';
import { excerpt } from '../report';
import { factsOf, MAIN } from './facts';
import { countTerms, Interpreter, loadRules, TooMuchWork, type Held } from './interpreter';
import { jsonOf, termOf, type Compound, type Term } from './terms';

const SHOWN = 5;
const JOINTS = new Set(['then/2', 'both/2', 'shuffle/2', 'filter/3']);
const TOO_MUCH_WORK =
  'the Prolog engine has reached its limit of work; ' +
  'use the fast engine for many live instances or large events, or look for a recursion that takes no event';

interface State {
  expression: Term | Held;
  size: number;
  halts: boolean;
}

export async function loadPrologEngine(): Promise<CreateMonitor> {
  const rules = await loadRules();
  return (specification, options = {}) => {
    if (options.snapshot !== undefined) throw noSnapshots();
    try {
      return new PrologMonitor(new Interpreter(rules, factsOf(specification)), options);
    } catch (thrown) {
      if (!isLimit(thrown)) throw thrown;
      const reason = 'the specification is too large for the Prolog engine; use the fast engine';
      throw new InputError(reason, { file: specification.source.name });
    }
  };
}

function noSnapshots(): InputError {
  return new InputError('the Prolog engine does not cover snapshots; use the fast engine to keep state');
}

function isLimit(thrown: unknown): boolean {
  return thrown instanceof TooMuchWork || thrown instanceof RangeError;
}

class PrologMonitor implements Monitor {
  time: number;
  events = 0;
  private readonly initial: State;
  private state: State;
  private history: Witness[] = [];

  constructor(
    private readonly prolog: Interpreter,
    private readonly options: MonitorOptions,
  ) {
    this.time = options.start ?? 0;
    this.state = this.initial = { expression: MAIN, size: 1, halts: prolog.holds('halts', MAIN) };
  }

  get size(): number {
    return this.state.size;
  }

  get footprint(): number {
    return this.size;
  }

  advance(time: number): Violation[] {
    this.time = Math.max(this.time, time);
    return [];
  }

  nextDeadline(): undefined {
    return undefined;
  }

  postpone(): void {}

  check(event: Json): Violation | undefined {
    const witness = { index: this.events++, time: this.time, event };
    let next: State | undefined;
    try {
      next = this.after(event);
    } catch (thrown) {
      if (!isLimit(thrown)) throw thrown;
      return this.violation(witness, `cannot judge the event: ${TOO_MUCH_WORK}`);
    }
    if (!next) return this.refusal(witness);
    const { maxSize = Infinity } = this.options;
    if (next.size > Math.max(maxSize, this.size)) {
      return this.violation(
        witness,
        `cannot judge the event: the state would pass its limit of ${maxSize} parts`,
      );
    }
    this.state = next;
    this.history = [...this.history, witness].slice(-SHOWN);
    return undefined;
  }

  verdict(): 'accepted' | 'pending' {
    return this.state.halts ? 'accepted' : 'pending';
  }

  awaited(): string[] {
    return this.expected('due');
  }

  reset(): void {
    this.state = this.initial;
    this.events = 0;
    this.history = [];
  }

  snapshot(): Json {
    throw noSnapshots();
  }

  private after(event: Json): State | undefined {
    const answers: Held[] = [];
    this.prolog.solve(
      'monitor',
      [this.state.expression, termOf(event)],
      (answer) => answers.push(answer) > 0,
    );
    const [expression] = answers;
    if (!expression) return undefined;
    return {
      expression,
      size: 1 + countTerms(expression, JOINTS),
      halts: this.prolog.holds('halts', expression),
    };
  }

  private refusal(witness: Witness): Violation {
    const expected = this.expected('possible');
    const got = excerpt(witness.event);
    const reason =
      expected.length === 0 ? `no rule takes ${got}` : `expected ${expected.join(' or ')}, but got ${got}`;
    return this.violation(witness, reason, expected);
  }

  private violation(witness: Witness, reason: string, expected: string[] = []): Violation {
    return { kind: 'event', ...witness, reason, expected, variables: {}, history: this.history };
  }

  private expected(which: 'possible' | 'due'): string[] {
    const found = new Set<string>();
    try {
      const note = (use: Held): boolean => found.add(describeUse(use.read() as Compound)).size === SHOWN;
      this.prolog.solve('expects', [this.state.expression, which], note);
    } catch (thrown) {
      if (!isLimit(thrown)) throw thrown;
    }
    return [...found];
  }
}

function describeUse(use: Compound): string {
  const [type, args] = use.args as [string, (Compound | string)[]];
  const shown = args.map((argument) =>
    typeof argument === 'object' && argument.functor === 'value'
      ? excerpt(jsonOf(argument.args[0] as Term))
      : '_',
  );
  return shown.length === 0 ? type : `${type}(${shown.join(', ')})`;
}
