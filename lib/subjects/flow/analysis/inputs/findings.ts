// What the operations of a flow give away about its inputs.
import type { Json } from '../../../../base/input/json';
import { MIRRORED, OPPOSITE, type Comparison } from '../../../../kernel/subject/hints';
import { comparisonOf, OPERATORS } from '../operators';
import { CERTAINTY, Shape } from './shape';
import { passes, type TopicTest } from './topics';
import * as values from './values';
import {
  constantsOf,
  fieldsOf,
  numbersOf,
  type Field,
  type InputTerm,
  type Origin,
  type Test,
  type Value,
} from './values';

type Operator = Comparison['operator'];

const MAX_CONDITIONS = 2000;
const MAX_TERMS = 8;
/** Anything longer is a date, and not a length of time. */
const LONGEST_DURATION = 366 * 86_400_000;
const LARGEST_COUNT = 10_000;

const tidy = (number: number): number => Number(number.toPrecision(12));

export interface InputFindings {
  shape: Shape;
  /** The topic that it is taken to have, which decides the tests of it. */
  topic?: string;
  topicTests: TopicTest[];
}

export class Findings {
  readonly conditions = new Map<string, InputTerm[]>();
  readonly constants = new Set<Json>();
  readonly durations = new Set<number>();
  readonly counts = new Set<number>();
  readonly wholes = new Map<string, string[]>();
  readonly controls = new Map<string, Comparison>();
  readonly inputs: InputFindings[];
  /** What the message at hand has passed to get here. */
  guard: InputTerm[] = [];
  private readonly context = new Map<string, Value>();

  constructor(topics: (string | undefined)[]) {
    this.inputs = topics.map((topic) => ({ shape: new Shape(), topic, topicTests: [] }));
  }

  member(value: Value, ...path: string[]): Value {
    const member = path.reduce(values.memberOf, value);
    this.expect(member, 1, CERTAINTY.read);
    return member;
  }

  expect(value: Value, sample: Json, certainty: number = CERTAINTY.typed): void {
    for (const { input, path } of fieldsOf(value))
      this.inputs[input]?.shape.at(path).suggest(sample, certainty);
  }

  parsed(value: Value): Value {
    for (const { input, path } of fieldsOf(value))
      Object.assign(this.inputs[input]?.shape.at(path) ?? {}, { isParsed: true });
    return value;
  }

  stored(scope: string, path: string[]): Value {
    return values.either([{ kind: 'state' }], path.reduce(values.memberOf, this.context.get(scope) ?? []));
  }

  store(scope: string, [key = '', ...rest]: string[], value: Value): void {
    const all = this.context.get(scope) ?? [];
    const before = values.memberOf(all, key);
    this.context.set(
      scope,
      values.withMember(all, [key], values.either(values.withMember([], rest, value), before)),
    );
  }

  duration(milliseconds: number): void {
    if (milliseconds >= 1 && milliseconds <= LONGEST_DURATION) this.durations.add(Math.round(milliseconds));
  }

  control(comparison: Comparison): void {
    if (this.controls.size < MAX_CONDITIONS) this.controls.set(JSON.stringify(comparison), comparison);
  }

  count(count: number): void {
    if (Number.isInteger(count) && count > 0 && count <= LARGEST_COUNT) this.counts.add(count);
  }

  /** `symbol` is a key of `OPERATORS`, or any other operator on numbers. */
  binary(symbol: string, left: Value, right: Value): Value {
    const comparison = comparisonOf(symbol);
    return comparison ? [this.compare(comparison, left, right)] : this.arithmetic(symbol, left, right);
  }

  private arithmetic(operator: string, left: Value, right: Value): Value {
    const joinsText = [...constantsOf(left), ...constantsOf(right)].some((each) => typeof each === 'string');
    if (operator === '+' && joinsText) return [];
    this.expect([...left, ...right], 1, operator === '+' ? CERTAINTY.guessed : CERTAINTY.typed);
    if (operator === '%') numbersOf(right).forEach((count) => this.count(count));
    const commutes = operator === '+' || operator === '*';
    return values.either(
      ...numbersOf(right).map((number) => left.flatMap((origin) => this.moved(origin, operator, number))),
      ...(commutes ? numbersOf(left) : []).map((number) =>
        right.flatMap((origin) => this.moved(origin, operator, number)),
      ),
      operator === '-' ? left.filter(({ kind }) => kind === 'clock') : [],
    );
  }

  private moved(origin: Origin, operator: string, number: number): Value {
    const row = OPERATORS.get(operator);
    const adds = operator === '+' || operator === '-';
    if (!row?.isLinear || (number === 0 && !adds)) return [];
    const fold = (left: number): number => row.apply(left, number) as number;
    if (origin.kind === 'constant')
      return typeof origin.value === 'number' ? values.constant(tidy(fold(origin.value))) : [];
    if (origin.kind === 'state' || origin.kind === 'count')
      return adds && Math.abs(number) === 1 ? values.COUNT : [];
    if (origin.kind !== 'field' && origin.kind !== 'clock') return [];
    if (origin.kind === 'clock' && adds) {
      this.duration(Math.abs(number / origin.scale));
      return [origin];
    }
    return [{ ...origin, scale: adds ? origin.scale : fold(origin.scale), offset: fold(origin.offset) }];
  }

  compare(operator: Operator, left: Value, right: Value): Test {
    if (operator in MIRRORED) this.expect([...left, ...right], 1);
    const isSymmetric = operator in OPPOSITE;
    const tests = [
      ...this.against(operator, left, right),
      ...(isSymmetric ? this.against(MIRRORED[operator] ?? operator, right, left) : []),
    ];
    const yes = tests.flatMap((test) => test.yes);
    for (const terms of yes) this.note(terms);
    return tests.length > 0 ? { kind: 'test', yes, no: tests.flatMap((test) => test.no) } : values.UNDECIDED;
  }

  private against(operator: Operator, tested: Value, operands: Value): Test[] {
    // A counter that was once 0 is not the constant 0.
    const counts = (value: Value): boolean => value.some(({ kind }) => kind === 'count');
    if (counts(operands)) return [];
    return constantsOf(operands).flatMap((value) => {
      this.constants.add(value);
      if (typeof value === 'number' && counts(tested)) {
        // One that counts down is compared with 0, and starts from its limit.
        for (const limit of value > 0 ? [value] : numbersOf(tested)) this.count(limit);
      }
      return tested.flatMap((origin) => {
        if (origin.kind === 'clock' && typeof value === 'number') this.duration(value / origin.scale);
        if (origin.kind === 'test' && typeof value === 'boolean')
          return value === (operator === '=') ? origin : values.negated(origin);
        return origin.kind === 'field' && value !== null ? this.fieldTest(origin, operator, value) : [];
      });
    });
  }

  private fieldTest(field: Field, given: Operator, operand: Json): Test {
    const { input, path, level, scale, offset } = field;
    const found = this.inputs[input] as InputFindings;
    if (path.join() === 'topic' && typeof operand === 'string') {
      const test = { level, operator: given, text: operand };
      found.topicTests.push(test);
      const truth = found.topic === undefined ? undefined : passes(test, found.topic);
      return truth === undefined ? values.UNDECIDED : values.decided(truth);
    }
    const value = typeof operand === 'number' ? tidy((operand - offset) / scale) : operand;
    const operator = scale < 0 ? (MIRRORED[given] ?? given) : given;
    const opposite = OPPOSITE[operator];
    this.constants.add(value);
    this.expect([field], value, value === '' ? CERTAINTY.typed : CERTAINTY.compared);
    return {
      kind: 'test',
      yes: [[{ input, path, operator, value }]],
      no: [opposite ? [{ input, path, operator: opposite, value }] : []],
    };
  }

  truthOf(value: Value): Test {
    const [first] = value;
    if (value.length === 1 && first?.kind === 'test') return first;
    const tests = value.flatMap((origin): Test[] => {
      if (origin.kind !== 'field') return origin.kind === 'test' ? [origin] : [];
      const term = { input: origin.input, path: origin.path, operator: '=' as const, isLoose: true };
      this.expect([origin], true, CERTAINTY.guessed);
      return [{ kind: 'test', yes: [[{ ...term, value: true }]], no: [[{ ...term, value: false }]] }];
    });
    return {
      kind: 'test',
      yes: [...tests.flatMap(({ yes }) => yes), []],
      no: [...tests.flatMap(({ no }) => no), []],
    };
  }

  /** Notes each way to take a branch, and goes on by the first. False if there is none. */
  take(ways: InputTerm[][]): boolean {
    for (const terms of ways) this.note(terms);
    this.guard = [...this.guard, ...(ways[0] ?? [])].slice(-MAX_TERMS);
    return ways.length > 0;
  }

  /** What `read` gives on a branch, if there is a way to take it. The code after it is not on that branch. */
  onBranch(ways: InputTerm[][], read: () => Value): Value {
    const { guard } = this;
    const value = this.take(ways) ? read() : [];
    this.guard = guard;
    return value;
  }

  conditional(condition: Value, ifTrue: () => Value, ifFalse: () => Value): Value {
    const { yes, no } = this.truthOf(condition);
    return values.either(this.onBranch(yes, ifTrue), this.onBranch(no, ifFalse));
  }

  logical(operator: 'and' | 'or', left: Value, right: Value): Test {
    return (operator === 'and' ? values.bothOf : values.oneOf)(this.truthOf(left), this.truthOf(right));
  }

  /** The terms of an earlier event, which came through context, make a condition of their own. */
  private note(terms: InputTerm[]): void {
    for (const input of new Set(terms.map((term) => term.input))) {
      const own = [...this.guard, ...terms].filter((term) => term.input === input);
      const distinct = new Map(own.map((term) => [JSON.stringify(term), term]));
      if (this.conditions.size < MAX_CONDITIONS)
        this.conditions.set([...distinct.keys()].join(), [...distinct.values()]);
    }
  }
}

/** What the reader of one node works with. */
export interface HintContext {
  findings: Findings;
  /** Every value that the flow gives an environment variable. */
  environment(name: string): Value;
  /** Follows a JSONata expression over a message, and gives what its result may be. */
  jsonata(expression: string, msg: Value): Value;
  send(port: number, msg: Value): void;
  /** Hands a message to a node that no wire leads to. */
  deliver(nodeId: string, msg: Value): void;
  /** Counts a step, and says whether there is time left for it. */
  spend(): boolean;
}
