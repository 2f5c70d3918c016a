import { eitherOf } from '../../base/text/words';
import { formatDuration } from '../../base/time/duration';
import type { Source } from '../../base/input/files';
import { memoizedWeakly } from '../../base/structures/memo';
import { clip } from '../../base/text/clip';
import type { Json, JsonObject } from '../../base/input/json';
import type { Violation, Witness } from '../contract';
import { Attempt } from '../state/attempt';
import { awaitedBy } from './awaited';
import { evaluate } from '../matching/evaluate';
import type { Miss } from './expire';
import { limitIn, NoValue, orNoValue } from '../values/no-value';
import { trailOf } from '../state/instances';
import type { State, Term } from '../state/state';
import { step } from './step';
import { Terms } from '../state/terms';
import { excerpt } from '../report';
import type { Specification } from '../specification';
import type { Position } from '../../base/text/position';
import { typeKey, type Argument } from '../syntax/tree';
import { compiledAt } from '../compile/program';
import { headingOf } from '../../base/events/heading';

/** How the reason begins when a limit, and not the specification, refuses an event. */
export const CANNOT_JUDGE = 'cannot judge the event: ';

const MAX_EXPECTED = 5;
const MAX_VALUE_LENGTH = 400;
const MAX_LINE_LENGTH = 300;

const linesOf = memoizedWeakly(({ text }: Source): string[] => text.split(/\r\n?|\n/));

/** Words the violations of one monitor. Legal events pay nothing for it, as a refused step is taken again. */
export class Explainer {
  private readonly terms: Terms;

  constructor(
    private readonly specification: Specification,
    /** The last few events that were taken, for a violation that concerns no one instance. */
    private readonly recent: Witness[],
  ) {
    this.terms = new Terms(specification.program, new Attempt(0));
  }

  refusal(state: State, witness: Witness): Violation {
    const attempt = new Attempt(witness.time);
    const refusals = (attempt.refusals = [] as NonNullable<Attempt['refusals']>);
    step(new Terms(this.specification.program, attempt), state, witness.event);
    const instance = refusals.find((refusal) => refusal.instance)?.instance ?? attempt.refuser;
    const own = refusals.filter((refusal) => !instance || refusal.instance).map(({ term }) => term);
    // An event that concerns no instance meets none, but a few show what it could have been.
    const others = !instance && state.kind === 'chain' ? awaitedBy(this.terms, state, false) : [];
    const expected = this.describe([...others, ...own]);
    const subject = (instance ? own[0] : own.at(-1)) ?? instance?.selector;
    return {
      ...this.plain(witness, refusalReason(witness.event, expected, attempt)),
      expected: expected.slice(0, MAX_EXPECTED),
      variables: variablesOf([subject, instance?.selector]),
      rule: this.ruleAt(subject && this.terms.expressionOf(subject).at),
      history: instance ? trailOf(instance) : this.recent,
    };
  }

  noValue(witness: Witness, noValue: NoValue): Violation {
    return { ...this.plain(witness, noValueReason(witness.event, noValue)), rule: this.ruleAt(noValue.at) };
  }

  plain({ index, time, event }: Witness, reason: string): Violation {
    return {
      kind: 'event',
      index,
      time,
      event,
      reason,
      expected: [],
      variables: {},
      history: [...this.recent],
    };
  }

  miss({ timer, body, instance }: Miss, index: number): Violation {
    const owed = awaitedBy(this.terms, body, true);
    const expected = this.describe(owed);
    const within = this.terms.expressionOf(timer.origin);
    const limit = formatDuration(within.kind === 'within' ? within.milliseconds : 0);
    const trail = instance ? trailOf(instance) : this.recent.filter((seen) => !this.isOfAnother(seen, owed));
    const topic = timer.startedBy && headingOf(timer.startedBy.event).topic;
    const start =
      timer.startedBy && !trail.some((seen) => seen.index === timer.startedBy?.index)
        ? [timer.startedBy]
        : [];
    return {
      kind: 'deadline',
      index,
      time: timer.at,
      reason: `expected ${listed(expected) || 'more'} within ${limit}, but the time ran out`,
      expected: expected.slice(0, MAX_EXPECTED),
      variables: variablesOf([owed[0], timer.origin, instance?.selector]),
      rule: this.ruleAt(within.at),
      history: [...start, ...trail].sort((a, b) => a.index - b.index),
      ...(topic !== undefined && { topic }),
    };
  }

  awaited(state: State): string[] {
    return this.describe(awaitedBy(this.terms, state, true)).slice(0, MAX_EXPECTED);
  }

  /** Whether an event is of a type that is owed, but only with other values: it came from another device. */
  private isOfAnother({ event, time }: Witness, owed: Term[]): boolean {
    const { program } = this.specification;
    const fits = ({ id, bindings }: Term): boolean =>
      compiledAt(program, id).match?.(event, bindings, new Attempt(time)) !== undefined;
    const isOfType = (term: Term): boolean => {
      const use = this.terms.expressionOf(term);
      if (use.kind !== 'use' || use.args.length === 0) return false;
      const type = program.types.get(typeKey(use.name, use.args.length));
      const cells = use.args.map(() => ({ value: undefined }));
      return type?.match(event, cells, new Attempt(time), () => true) === true;
    };
    try {
      return owed.some(isOfType) && !owed.some(fits);
    } catch (thrown) {
      limitIn(thrown);
      return false;
    }
  }

  /** One more than is shown, if there are more. */
  private describe(terms: Term[]): string[] {
    const described = new Set<string>();
    for (const term of terms) {
      const expression = this.terms.expressionOf(term);
      if (expression.kind === 'quiet') described.add(`quiet for ${formatDuration(expression.milliseconds)}`);
      if (expression.kind !== 'use' || expression.name === 'none') continue;
      const { name, args } = expression;
      described.add(
        args.length === 0 ? name : `${name}(${args.map((argument) => shown(argument, term)).join(', ')})`,
      );
      if (described.size > MAX_EXPECTED) break;
    }
    return [...described];
  }

  private ruleAt(at: Position | undefined): Violation['rule'] {
    if (!at) return undefined;
    const line = linesOf(this.specification.source)[at.line - 1] ?? '';
    return { ...at, text: clip(line, MAX_LINE_LENGTH) };
  }
}

function refusalReason(event: Json, expected: string[], { conflict, noValue }: Attempt): string {
  const got = excerpt(event);
  if (conflict !== undefined) return `${got} would give ${conflict} two different values`;
  if (expected.length === 0)
    return noValue ? noValueReason(event, noValue) : `expected no such event here, but got ${got}`;
  return `expected ${listed(expected)}, but got ${got}${noValue ? `; ${describeNoValue(noValue)}` : ''}`;
}

function noValueReason(event: Json, noValue: NoValue): string {
  return `cannot judge ${excerpt(event)}: ${describeNoValue(noValue)}`;
}

function describeNoValue({ text, at }: NoValue): string {
  return at ? `${text} (line ${at.line} of the specification)` : text;
}

function listed(expected: string[]): string {
  return eitherOf([...expected].fill('others', MAX_EXPECTED));
}

function shown(argument: Argument, { bindings }: Term): string {
  const value = argument.kind === 'wildcard' ? undefined : orNoValue(() => evaluate(argument, bindings));
  return value === undefined || value instanceof NoValue ? '_' : excerpt(value);
}

/** Of two values with one name, the earlier term's stands. */
function variablesOf(terms: (Term | undefined)[]): JsonObject {
  const variables = new Map<string, Json>();
  for (const term of terms) {
    for (let entry = term?.bindings; entry; entry = entry.rest) {
      const { name, value } = entry;
      if (!variables.has(name))
        variables.set(name, JSON.stringify(value).length > MAX_VALUE_LENGTH ? excerpt(value) : value);
    }
  }
  return Object.fromEntries(variables);
}
