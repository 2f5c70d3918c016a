// What the operations of a flow give away about its inputs.
import type { Json } from '../../../../base/input/json';
import { groupBy } from '../../../../base/structures/groups';
import { MIRRORED, OPPOSITE, type Comparison } from '../../../../kernel/subject/hints';
import type { Moment } from '../../../../kernel/subject/world';
import { comparisonOf, OPERATORS } from '../operators';
import { meeting, type InputForm } from './form';
import { asJson, CERTAINTY, Shape, type Encoding } from './shape';
import { passes, type TopicTest } from './topics';
import * as values from './values';
import {
  constantsOf,
  fieldsOf,
  numbersOf,
  type ClockPart,
  type Field,
  type InputTerm,
  type Origin,
  type Test,
  type Value,
} from './values';

type Operator = Comparison['operator'];

/** For each input. */
const MAX_CONDITIONS = 200;
const MAX_TERMS = 8;
/** Anything longer is a date, and not a length of time. */
const LONGEST_DURATION = 366 * 86_400_000;
const LARGEST_COUNT = 10_000;

const TELLS_OF_FAILURE = /^(err(or)?|fail(ed|ure)?|timeout|)$/i;

const tidy = (number: number): number => Number(number.toPrecision(12));

export interface InputFindings {
  form: InputForm;
  index: number;
  shape: Shape;
  topicTests: TopicTest[];
  conditions: Map<string, InputTerm[]>;
  fires: Set<string>;
  readBy: Set<string>;
  /** The messages that a stand-in gets, which its reply adds to. */
  asked: Value[];
}

export class Findings {
  readonly constants = new Set<Json>();
  readonly durations = new Set<number>();
  readonly counts = new Set<number>();
  readonly wholes = new Map<string, string[]>();
  readonly moments = new Map<string, Moment>();
  /** By node: the time after which it sends again by itself. */
  readonly periods = new Map<string, number>();
  /** By node: what it lacks. */
  readonly obstacles = new Map<string, string>();
  readonly inputs: InputFindings[] = [];
  /** What the message at hand has passed to get here. */
  guard: InputTerm[] = [];
  /** The id of the node that is being read. */
  reader = '';
  private readonly byId = new Map<string, InputFindings>();

  input(form: InputForm): InputFindings {
    const known = this.byId.get(form.id);
    if (known) return known;
    const input: InputFindings = {
      form,
      index: this.inputs.length,
      shape: new Shape(),
      topicTests: [],
      conditions: new Map(),
      fires: new Set(),
      readBy: new Set(),
      asked: [],
    };
    this.byId.set(form.id, input);
    this.inputs.push(input);
    return input;
  }

  shapesOf(value: Value): Shape[] {
    return fieldsOf(value).flatMap(({ input, path }) => this.inputs[input]?.shape.at(path) ?? []);
  }

  member(value: Value, ...path: string[]): Value {
    if (path.at(-1) === 'length') {
      const counted = path.slice(0, -1).reduce(values.memberOf, value);
      this.expect(counted, [1], CERTAINTY.guessed);
      this.mayBe(counted, []);
    }
    const member = path.reduce((owner, key) => {
      // A member is there only if something came with that key.
      for (const origin of owner)
        if (origin.kind === 'object' && origin.keys && key !== values.ANY && !origin.members.has(key))
          this.compare('=', origin.keys, values.constant(key));
      return values.memberOf(owner, key);
    }, value);
    this.expect(member, 1, CERTAINTY.read);
    return member;
  }

  expect(value: Value, sample: Json, certainty: number = CERTAINTY.typed): void {
    for (const shape of this.shapesOf(value)) shape.suggest(sample, certainty);
  }

  /** Makes the examples pass these tests, unless they are to pass others. */
  prefer(terms: InputTerm[]): void {
    const shapeOf = ({ input, path }: InputTerm): Shape =>
      (this.inputs[input] as InputFindings).shape.at(path);
    for (const [shape, own] of groupBy(terms, shapeOf)) shape.passing ??= own;
  }

  /** Notes something else that the flow is ready to find there. Undefined: that the field is missing. */
  mayBe(value: Value, other: Json | undefined): void {
    for (const { alternatives } of this.shapesOf(value)) alternatives.set(JSON.stringify(other), other);
  }

  /** What the flow reads in the result is within the text. */
  parsed(value: Value, encoding: Encoding = asJson): Value {
    for (const shape of this.shapesOf(value)) shape.encoding ??= encoding;
    return value;
  }

  /** The constants that it may be, with the topic of an input where that is settled. */
  known(value: Value): Value {
    return value.map((origin) => {
      if (origin.kind !== 'field' || origin.path.join() !== 'topic' || origin.level === 'all') return origin;
      const { topic } = (this.inputs[origin.input] as InputFindings).form;
      const text = origin.level === undefined ? topic : topic?.split('/').at(origin.level);
      return text === undefined ? origin : { kind: 'constant', value: text };
    });
  }

  moment(time: Omit<Moment, 'element'>): void {
    const moment = { element: this.reader, ...time };
    this.moments.set(JSON.stringify(moment), moment);
  }

  /** The node sends again and again, after this time. */
  period(milliseconds: number): void {
    this.duration(milliseconds);
    if (milliseconds > 0) this.periods.set(this.reader, milliseconds);
  }

  duration(milliseconds: number): void {
    if (milliseconds >= 1 && milliseconds <= LONGEST_DURATION) this.durations.add(Math.round(milliseconds));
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
    if (operator === '+' && joinsText) return values.joined([this.known(left), this.known(right)]);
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
    if (operator === '=' || operator === '!=') {
      this.pair(left, right);
      this.pair(right, left);
    }
    const isSymmetric = operator in OPPOSITE;
    const tests = [
      ...this.against(operator, left, right),
      ...(isSymmetric ? this.against(MIRRORED[operator] ?? operator, right, left) : []),
    ];
    const yes = tests.flatMap((test) => test.yes);
    for (const terms of yes) this.note(terms);
    return tests.length > 0 ? { kind: 'test', yes, no: tests.flatMap((test) => test.no) } : values.UNDECIDED;
  }

  /** A message has the value of the variable that it is checked against. */
  private pair(tested: Value, operands: Value): void {
    const isVariable = ({ input }: Field): boolean => this.inputs[input]?.form.kind === 'variable';
    const [variable] = this.shapesOf(fieldsOf(operands).filter(isVariable));
    if (variable)
      for (const shape of this.shapesOf(fieldsOf(tested).filter((each) => !isVariable(each))))
        [shape.twin, variable.hasTwins] = [variable, true];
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
        if (origin.kind === 'clock' && typeof value === 'number') {
          if (origin.part) this.momentsAround(origin.part, value);
          else this.duration(value / origin.scale);
        }
        if (value === null) this.mayBe([origin], null);
        if (origin.kind === 'test' && typeof value === 'boolean')
          return value === (operator === '=') ? origin : values.negated(origin);
        return origin.kind === 'field' && value !== null ? this.fieldTest(origin, operator, value) : [];
      });
    });
  }

  private momentsAround(part: ClockPart, value: number): void {
    if (!Number.isInteger(value) || value < 0) return;
    if (part === 'hour')
      for (const hour of [value, value + 1]) this.moment({ minuteOfDay: (hour % 24) * 60 });
    else if (part === 'weekday') this.moment({ weekday: value % 7 });
    else if (part === 'month') this.moment({ month: (value % 12) + 1 });
    else if (value >= 1 && value <= 31) this.moment({ dayOfMonth: value });
  }

  private fieldTest(field: Field, given: Operator, operand: Json): Test {
    const { input, path, level, scale, offset } = field;
    const found = this.inputs[input] as InputFindings;
    if (path.join() === 'topic' && typeof operand === 'string' && found.form.kind !== 'reply') {
      const test = { level, operator: given, text: operand };
      found.topicTests.push(test);
      const { topic } = found.form;
      const truth = topic === undefined ? undefined : passes(test, topic);
      return truth === undefined ? values.UNDECIDED : values.decided(truth);
    }
    const value = typeof operand === 'number' ? tidy((operand - offset) / scale) : operand;
    const operator = scale < 0 ? (MIRRORED[given] ?? given) : given;
    const opposite = OPPOSITE[operator];
    this.constants.add(value);
    if (operator === '=' && typeof value === 'string' && path.at(-2) === values.ANY)
      found.shape.at(path).sought.add(value);
    // A value that the flow turns away makes a poor example.
    if (typeof value === 'string' && (operator === '!=' || TELLS_OF_FAILURE.test(value)))
      this.expect([field], 'example', CERTAINTY.guessed);
    else this.expect([field], meeting({ operator, value }), CERTAINTY.compared);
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
      this.mayBe([origin], undefined);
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
      const { conditions } = this.inputs[input] as InputFindings;
      if (conditions.size < MAX_CONDITIONS)
        conditions.set([...distinct.keys()].join(), [...distinct.values()]);
    }
  }
}
