import fs from 'node:fs/promises';
import path from 'node:path';
import { create, type as tau, type Rule, type Session, type Term as TauTerm, type Value } from 'tau-prolog';
import { compound, type Term } from './terms';

export const RULE_FILES = ['transitions.pl', 'event-types.pl', 'data.pl', 'expected.pl'].map((file) =>
  path.join(__dirname, file),
);

/** The work of one query, in goals that Tau looks at. It looks at more for each inference as a proof deepens. */
const MAX_WORK = 100_000_000;
const WORK_PER_PENDING_GOAL = 50;
const MAX_TERMS = 500_000;
const CONTROL = new Set([',/2', ';/2', '->/2', ':/2', '\\+/1', 'call/1']);

export class TooMuchWork extends Error {}

/** A term that Tau has built. It goes back into a query as it is. */
export class Held {
  constructor(readonly value: Value) {}

  read(): Term {
    return fromTau(this.value);
  }
}

/** Defined while one of our queries runs. */
let workLeft: number | undefined;

function spend(work: number): void {
  if (workLeft !== undefined && (workLeft -= work) < 0) throw new TooMuchWork();
}

// On every inference, Tau searches earlier goals for the current one, through all their data too. Our rules
// keep no goal in data, so their queries skip it. Other users of Tau in this process see no change.
const searchEverywhere = tau.Term.prototype.search;
tau.Term.prototype.search = function (goal) {
  if (workLeft === undefined) return searchEverywhere.call(this, goal);
  spend(1);
  if (this.ref === goal.ref) return true;
  return CONTROL.has(this.indicator) && this.args.some((part) => 'args' in part && part.search(goal));
};

export async function loadRules(): Promise<Rule[]> {
  const texts = await Promise.all(RULE_FILES.map((file) => fs.readFile(file, 'utf8')));
  const session = create();
  await new Promise<void>((success, reject) => {
    const error = (cause: TauTerm): void => reject(new Error(`bad rules: ${JSON.stringify(fromTau(cause))}`));
    session.consult(texts.join('\n'), { file: false, success, error });
  });
  return Object.values(session.rules).flat();
}

/** The rules with the facts of one specification. Tau answers through timers, so this takes its steps itself. */
export class Interpreter {
  private readonly session: Session = create();

  constructor(rules: Rule[], facts: Term[]) {
    this.session.flag.bounded = new tau.Term('false');
    const clauses = [...rules, ...facts.map((fact) => new tau.Rule(toTau(fact), null))];
    for (const clause of clauses) this.session.add_rule(clause, { context_module: 'user' });
  }

  holds(predicate: string, ...args: (Term | Held)[]): boolean {
    return this.run(predicate, args, () => true);
  }

  /** Offers `accept` each value of one more argument, until it takes one. Throws TooMuchWork. */
  solve(predicate: string, args: (Term | Held)[], accept: (answer: Held) => boolean): boolean {
    return this.run(predicate, [...args, { variable: 'Answer' }], (answer) =>
      accept(new Held(answer as Value)),
    );
  }

  private run(
    predicate: string,
    args: (Term | Held)[],
    accept: (answer: Value | undefined) => boolean,
  ): boolean {
    const thread = new tau.Thread(this.session);
    workLeft = MAX_WORK;
    try {
      thread.add_goal(new tau.Term(predicate, args.map(toTau)));
      for (let point; (point = thread.points.at(-1));) {
        if (point.goal === null || point.error) {
          thread.points.pop();
          if (point.goal) requireEvaluationError(point.goal);
          else if (accept(point.substitution.links.Answer)) return true;
          continue;
        }
        // Tau's catch/3 waits for a timer too. The only one in the rules turns an evaluation error into failure.
        const goal = unqualified(point.goal.select());
        if (goal.indicator === 'catch/3') point.goal = point.goal.replace(goal.args[0] as Value);
        spend(WORK_PER_PENDING_GOAL * goalsIn(point.goal));
        // A cut follows every choice point back through the proof.
        if (goal.indicator === '!/0') spend(thread.points.length * thread.total_steps);
        thread.step();
      }
      return false;
    } catch (thrown) {
      throw thrown instanceof RangeError ? new TooMuchWork() : thrown;
    } finally {
      workLeft = undefined;
    }
  }
}

function goalsIn(goal: Value): number {
  if (!('args' in goal) || !CONTROL.has(goal.indicator)) return 1;
  return goal.args.reduce((count, part) => count + goalsIn(part), 0);
}

function unqualified(goal: TauTerm): TauTerm {
  return goal.indicator === ':/2' ? (goal.args[1] as TauTerm) : goal;
}

function requireEvaluationError(thrown: TauTerm): void {
  const cause = (thrown.args[0] as TauTerm).args[0] as TauTerm;
  if (cause.id !== 'evaluation_error') throw new Error(`the rules raised ${JSON.stringify(fromTau(thrown))}`);
}

function toTau(term: Term | Held): Value {
  if (term instanceof Held) return term.value;
  if (typeof term === 'string') return new tau.Term(term);
  // JSON has one kind of number.
  if (typeof term === 'number') return new tau.Num(term, true);
  if (Array.isArray(term)) {
    return term.reduceRight(
      (rest: Value, item) => new tau.Term('.', [toTau(item), rest]),
      new tau.Term('[]'),
    );
  }
  return 'variable' in term ? new tau.Var(term.variable) : new tau.Term(term.functor, term.args.map(toTau));
}

function fromTau(value: Value): Term {
  if ('value' in value) return value.value;
  if (!('args' in value)) return { variable: value.id };
  const items: Term[] = [];
  let rest = value;
  for (; rest.indicator === './2'; rest = rest.args[1] as TauTerm) items.push(fromTau(rest.args[0] as Value));
  if (rest.indicator === '[]/0') return items;
  return value.args.length === 0 ? value.id : compound(value.id, ...value.args.map(fromTau));
}

/** How many terms with one of these functors there are in a term, itself included. Throws TooMuchWork. */
export function countTerms(root: Held, functors: Set<string>): number {
  let count = 0;
  const waiting = [root.value];
  // Shared parts count each time, as the rules may walk each of them.
  for (let visited = 0, value; (value = waiting.pop()); visited++) {
    if (visited > MAX_TERMS) throw new TooMuchWork();
    if (!('args' in value)) continue;
    if (functors.has(value.indicator)) count++;
    waiting.push(...value.args);
  }
  return count;
}
