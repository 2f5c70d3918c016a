// The equations of a model's specification: one for each state, whose parameters are the variables that change.
import type { Json } from '../../../base/input/json';
import { variablesIn, type Data } from '../../../spec/syntax/tree';
import { comment, type Names } from '../../../spec/templates/text';
import { printData, printValue } from '../expressions/print';
import {
  exitsOf,
  LIMITS,
  NO_EVENT,
  stateAt,
  transitionsOf,
  type Assignment,
  type Model,
  type Transition,
} from '../model';
import { startOf } from '../walk';
import type { Kind, Vocabulary } from './vocabulary';

const WIDEST_UNION = 50;

/** Declares event types as they are needed. */
export class EventTypes {
  private readonly heads = new Map<string, string>();

  constructor(private readonly names: Names) {}

  /** The type with its parameters, which is also how it is used. */
  declare({ words, matcher, parameters = [] }: Kind): string {
    if (!this.heads.has(matcher))
      this.heads.set(
        matcher,
        this.names.type(words) + (parameters.length > 0 ? `(${parameters.join(', ')})` : ''),
      );
    return this.heads.get(matcher) as string;
  }

  /** The type that matches any of the kinds. */
  readonly anyOf = (kinds: Kind[], words = 'some output'): string => {
    const members = [...new Set(kinds.map((kind) => this.declare(kind)))];
    return members.length === 1
      ? (members[0] as string)
      : this.declare({ words, matcher: members.join(' | ') });
  };

  get declarations(): string[] {
    return [...this.heads].map(([matcher, head]) => `${head} matches ${matcher};`);
  }
}

/** Puts an event before all that follows it. */
type Join = (event: string, rest: string) => string;

export class Equations {
  /** In the order in which they are first used. Each is written later, so that a long chain needs no deep stack. */
  private readonly bodies = new Map<string, { state: number; write: () => string }>();
  private readonly helpers = new Map<string, string>();
  private readonly heads: string[];
  /** By variable or field: its name here, or its value if that never changes. */
  private readonly terms = new Map<string, string>();
  private readonly changing: string[];
  private readonly isUnrolled: boolean;

  constructor(
    private readonly model: Model,
    private readonly vocabulary: Vocabulary,
    private readonly names: Names,
    private readonly types: EventTypes,
  ) {
    this.heads = model.states.map(({ name }, state) =>
      names.equation(model.kind === 'moore' ? name : state === 0 ? 'start' : `after ${name}`),
    );
    const assigned = new Set(
      transitionsOf(model).flatMap(({ assignments = [] }) => assignments.map(({ variable }) => variable)),
    );
    this.changing = model.variables.map(({ name }) => name).filter((name) => assigned.has(name));
    for (const { name, initial } of model.variables)
      this.terms.set(name, assigned.has(name) ? names.type(name) : constant(initial));
    for (const { name, path } of [...model.fields.values()].flat())
      if (!this.terms.has(name)) this.terms.set(name, names.type(path.join(' ')));
    this.isUnrolled = this.hasSilentLoop();
  }

  /** The state in which the first event finds the model. */
  start(): string {
    return this.resting(startOf(this.model).to) + this.firstValues();
  }

  /** An equation in which each value of the `from` type's parameter has an instance, which its first event opens. */
  perDevice(from: string, device: string): string {
    const name = this.names.equation('devices');
    const use = name + this.firstValues();
    const join: Join = (event, rest) => `(${event} /\\ ${from}) (${from} >> ${rest} : ${use})`;
    const { to: state } = startOf(this.model);
    this.bodies.set(name, {
      state: -1,
      write: () => `{let ${device}; ${this.choices(state, join) ?? 'empty'}}?;`,
    });
    return use;
  }

  lines(): string[] {
    const written: { state: number; line: string }[] = [];
    for (const [name, { state, write }] of this.bodies)
      written.push({ state, line: `${name}${this.passed()} = ${write()}` });
    return written.sort((a, b) => a.state - b.state).map(({ line }) => line);
  }

  private print(data: Data): string {
    return printData(data, (name) => this.terms.get(name) as string);
  }

  /** The variables as arguments, some with new values. */
  private passed(values = new Map<string, string>()): string {
    const list = this.changing.map((name) => values.get(name) ?? this.terms.get(name));
    return list.length === 0 ? '' : `<${list.join(', ')}>`;
  }

  private firstValues(): string {
    const { values } = startOf(this.model).after;
    return this.passed(
      new Map(this.model.variables.map(({ name }, index) => [name, printValue(values[index] ?? null)])),
    );
  }

  private resting(state: number): string {
    const head = this.heads[state] as string;
    const { name, final, finalIf } = stateAt(this.model, state);
    const write = (): string => {
      const body = this.choices(state, (event, rest) => `${event} ${rest}`);
      const open = body === undefined ? 'empty' : `(${body})?`;
      const closed = body ?? 'none';
      const whole = finalIf
        ? `if (${this.print(finalIf.condition)}) ${open} else ${closed}`
        : final
          ? open
          : closed;
      return `${whole}; ${comment(name)}`;
    };
    if (!this.bodies.has(head)) this.bodies.set(head, { state, write });
    return head;
  }

  private choices(state: number, join: Join): string | undefined {
    const all = [...exitsOf(this.model, state)].flatMap(([event, transitions]) => {
      if (event === NO_EVENT) return [];
      const fields = (this.model.fields.get(event) ?? []).map((field) => ({
        ...field,
        term: this.terms.get(field.name) as string,
      }));
      const kind = this.vocabulary.event(event, fields);
      if (!kind)
        return transitions[0]?.guard
          ? `(${this.chain(transitions, 0, () => 'none')})`
          : this.chain(transitions, 0, () => 'none');
      const own = fields.map(({ term }) => term);
      return transitions.map((transition) => {
        const choice = join(this.guarded(kind, transition), this.after(transition, 0));
        return own.length === 0 ? choice : `{let ${own.join(', ')}; ${choice}}`;
      });
    });
    return all.length === 0 ? undefined : union(all);
  }

  /** The event's type, narrowed by the guard, so that an event that no guard allows is itself the violation. */
  private guarded(kind: Kind, { guard }: Transition): string {
    const plain = this.types.declare(kind);
    if (!guard) return plain;
    const read = variablesIn(guard.condition).filter((name) => this.changing.includes(name));
    return this.types.declare({
      words: `${kind.words} if ${guard.text}`,
      matcher: `${plain} with ${this.print(guard.condition)}`,
      parameters: [
        ...new Set([...(kind.parameters ?? []), ...read.map((name) => this.terms.get(name) as string)]),
      ],
    });
  }

  /** Chooses among transitions that no message stands for. */
  private chain([first, ...others]: Transition[], depth: number, otherwise: () => string): string {
    if (!first) return otherwise();
    const rest = this.after(first, depth);
    return first.guard
      ? `if (${this.print(first.guard.condition)}) ${rest} else ${this.chain(others, depth, otherwise)}`
      : rest;
  }

  /** All that follows a transition's event: its outputs, and its target with the new values. */
  private after(transition: Transition, depth: number): string {
    const { to, assignments = [] } = transition;
    const goesOn = exitsOf(this.model, to).has(NO_EVENT);
    const outputs = this.vocabulary.answer(transition, goesOn ? 'emitted' : 'all', this.types.anyOf);
    return [
      ...outputs,
      this.assigning(assignments, goesOn ? this.arriving(to, depth) : this.resting(to), to),
    ].join(' ');
  }

  /** Arguments are worked out together. So an action that reads a value from an earlier one starts a new equation. */
  private assigning(assignments: Assignment[], target: string, state: number): string {
    const values = new Map<string, string>();
    for (const [index, { variable, value }] of assignments.entries()) {
      if (values.has(variable) || variablesIn(value).some((name) => values.has(name))) {
        const name = this.names.equation(target, 'Next');
        this.bodies.set(name, {
          state,
          write: () => `${this.assigning(assignments.slice(index), target, state)};`,
        });
        return name + this.passed(values);
      }
      const text = this.print(value);
      values.set(variable, /[<>]/.test(text) ? `(${text})` : text);
    }
    return target + this.passed(values);
  }

  /** On entering a state that has transitions with no event, `depth` of which have just been taken. */
  private arriving(state: number, depth: number): string {
    const key = `${state} ${depth}`;
    if (!this.helpers.has(key)) {
      const name = this.names.equation(this.heads[state] as string, 'Entered');
      const transitions = exitsOf(this.model, state).get(NO_EVENT) ?? [];
      const stay = (): string =>
        [
          ...this.vocabulary.answer({ from: state, event: NO_EVENT, to: state }, 'all', this.types.anyOf),
          this.resting(state) + this.passed(),
        ].join(' ');
      const refuse = (): string =>
        transitions.every(({ guard }) => guard)
          ? `if (${transitions.map(({ guard }) => `(${guard && this.print(guard.condition)})`).join(' || ')}) none else ${stay()}`
          : 'none';
      const write = (): string =>
        `${depth < LIMITS.stepsWithNoEvent ? this.chain(transitions, depth + Number(this.isUnrolled), stay) : refuse()};`;
      this.helpers.set(key, name);
      this.bodies.set(name, { state, write });
    }
    return this.helpers.get(key) as string;
  }

  /** An equation must take an event before it comes back to itself, so such a loop is written out to its limit. */
  private hasSilentLoop(): boolean {
    let silent = transitionsOf(this.model).filter(
      (each) => each.event === NO_EVENT && this.vocabulary.answer(each, 'emitted', () => '').length === 0,
    );
    for (let size = Infinity; silent.length < size;) {
      const sources = new Set(silent.map(({ from }) => from));
      size = silent.length;
      silent = silent.filter(({ to }) => sources.has(to));
    }
    return silent.length > 0;
  }
}

const constant = (value: Json): string =>
  typeof value === 'number' && value < 0 ? `(${printValue(value)})` : printValue(value);

/** In groups, which keeps a long union within the limit of nesting. */
function union(choices: string[]): string {
  if (choices.length <= WIDEST_UNION) return choices.join(' \\/ ');
  const half = choices.length >> 1;
  return `(${union(choices.slice(0, half))}) \\/ (${union(choices.slice(half))})`;
}
