/** The part of Tau Prolog's insides that interpreter.ts drives. */
declare module 'tau-prolog' {
  export type Value = Term | Num | Var;

  export interface Term {
    id: string;
    indicator: string;
    args: Value[];
    ref: number;
    /** The leftmost goal of a conjunction. */
    select(): Term;
    replace(goal: Value): Term;
    search(this: Term, goal: Term): boolean;
  }

  export interface Num {
    value: number;
  }

  export interface Var {
    id: string;
  }

  export interface Rule {
    head: Term;
  }

  /** A choice point. It is an answer once no goal is left. */
  export interface State {
    goal: Term | null;
    error?: boolean;
    substitution: { links: Record<string, Value | undefined> };
  }

  export interface Thread {
    points: State[];
    total_steps: number;
    add_goal(goal: Value): void;
    step(): void;
  }

  export interface Session {
    rules: Record<string, Rule[]>;
    flag: Record<string, Term>;
    add_rule(rule: Rule, options: { context_module: string }): void;
    consult(text: string, options: { file: false; success(): void; error(error: Term): void }): void;
  }

  export function create(): Session;

  export const type: {
    Term: { new (id: string, args?: Value[]): Term; prototype: Term };
    Num: new (value: number, isFloat: boolean) => Num;
    Var: new (id: string) => Var;
    Rule: new (head: Value, body: null) => Rule;
    Thread: new (session: Session) => Thread;
  };
}
