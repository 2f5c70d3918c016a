import type { Dice } from './dice';
import { list, shrinkable } from './draft';
import { TEXTS } from './events';

export type Type = 'int' | 'long' | 'double' | 'string' | 'boolean';
export const NUMERIC: Type[] = ['int', 'long', 'double'];
export const TYPES: Type[] = [...NUMERIC, 'string', 'boolean'];

/** Something that an expression may start from: a property, an aggregate, a subquery. */
export interface Term {
  type: Type;
  text(): string;
}

export const PROPERTY: Record<Type, string> = {
  int: 'k',
  long: 'n',
  double: 'x',
  string: 'id',
  boolean: 'ok',
};
export const term = (type: Type, text: string): Term => ({ type, text: () => text });
export const propertiesOf = (alias?: string): Term[] =>
  TYPES.map((type) => term(type, alias ? `${alias}.${PROPERTY[type]}` : PROPERTY[type]));

const LITERALS: Record<Type, string[]> = {
  int: ['0', '1', '1', '2', '2', '3', '4', '-1'],
  long: ['1L', '2L', '3L', '10L'],
  double: ['0.5', '1.0', '1.5', '2.0', '2.25', '3.0', '-0.5'],
  string: ["'a'", "'a'", "'b'", '"b"', "'c'"],
  boolean: ['true', 'false'],
};
const RARE_LITERALS: Record<Type, string[]> = {
  int: ['2147483647', '0x1F', '100'],
  long: ['3000000000', '9007199254740993L', '1300000000000000000L'],
  double: ['0.0', '1e2', '.1', '1e-4', '1e7'],
  string: TEXTS.map((text) => `'${text}'`),
  boolean: ['true', 'false'],
};
export const COMPARISONS = ['=', '!=', '<', '<=', '>', '>='];

/** Well-typed expressions over some terms. */
export class Expressions {
  constructor(
    readonly dice: Dice,
    readonly terms: Term[],
  ) {}

  with(terms: Term[]): Expressions {
    return new Expressions(this.dice, [...this.terms, ...terms]);
  }

  literal(type: Type): string {
    return this.dice.pick((this.dice.chance(0.06) ? RARE_LITERALS : LITERALS)[type]);
  }

  anyType(among = TYPES): Type {
    const present = this.terms.map(({ type }) => type).filter((type) => among.includes(type));
    return this.dice.pick(present.length > 0 ? present : among);
  }

  leaf(type: Type): string {
    const fitting = this.terms.filter((candidate) => candidate.type === type);
    return fitting.length > 0 ? this.dice.pick(fitting).text() : this.literal(type);
  }

  of(type: Type, depth: number): string {
    if (depth <= 0) return this.leaf(type);
    if (this.dice.chance(0.15)) return this.choice(type, depth - 1);
    if (type === 'boolean') return this.condition(depth - 1);
    return type === 'string' ? this.text(depth - 1) : this.number(type, depth - 1);
  }

  /** Never a lone term, unless that is a boolean. */
  condition(depth: number): string {
    const { dice } = this;
    if (depth <= 0 || dice.chance(0.45)) return this.predicate(depth);
    const [left, right] = [this.condition(depth - 1), this.condition(depth - 1)];
    if (dice.chance(0.2)) return shrinkable(`not (${left})`, left);
    return shrinkable(this.bracketed(`${left} ${dice.pick(['and', 'or', 'or'])} ${right}`), left, right);
  }

  private bracketed(text: string): string {
    return this.dice.chance(0.65) ? `(${text})` : text;
  }

  private operand(type: Type, depth: number): string {
    if (this.dice.chance(0.45)) return this.literal(type);
    return this.of(type, this.dice.between(0, depth));
  }

  private predicate(depth: number): string {
    const { dice } = this;
    const type = this.anyType();
    const left = type === 'boolean' ? this.leaf(type) : this.of(type, dice.between(0, depth));
    const not = dice.chance(0.25) ? 'not ' : '';
    if (type === 'boolean') {
      const compared = (): string =>
        `${left} ${dice.pick(['=', '!=', 'is', 'is not'])} ${this.operand(type, 0)}`;
      return dice.chance(0.6) ? not + left : compared();
    }
    const other = (): string =>
      this.operand(type !== 'string' && dice.chance(0.12) ? dice.pick(NUMERIC) : type, depth);
    const others = (): string => list(dice.several(2, 3, () => (dice.chance(0.05) ? 'null' : other())));
    if (dice.chance(0.5)) return `${left} ${dice.pick([...COMPARISONS, '<>'])} ${other()}`;
    if (type === 'string' && dice.chance(0.5)) return this.textPredicate(left, not);
    return dice.oneOf(
      () => `${other()} ${dice.pick(COMPARISONS)} ${left}`,
      () => `${left} is ${dice.pick(['not ', 'not ', ''])}${dice.chance(0.7) ? 'null' : other()}`,
      () => `${left} ${not}between ${other()} and ${other()}`,
      () => `${left} ${not}in ${dice.pick(['[', '('])}${other()}:${other()}${dice.pick([']', ')'])}`,
      () => `${left} ${not}in (${others()})`,
      // Esper cannot order a text against a list.
      () =>
        `${left} ${dice.pick(type === 'string' ? ['=', '!='] : COMPARISONS)} ${dice.pick(['any', 'some', 'all'])} (${others()})`,
    );
  }

  private textPredicate(left: string, not: string): string {
    const { dice } = this;
    const method = dice.pick(['contains', 'startsWith', 'endsWith', 'equals', 'equalsIgnoreCase']);
    return dice.oneOf(
      () =>
        `${left} ${not}like ${dice.pick(["'a%'", "'_'", "'%b%'", "'%'", "'%!%%' escape '!'", "'%\\\\_%'"])}`,
      () => `${left} ${not}regexp ${dice.pick(["'[ab]'", "'a.*'", "'(?i)b.*'", "'.*[0-9]+'", "'a|c'"])}`,
      () => this.method(`${method}(${this.literal('string')})`, 'boolean'),
    );
  }

  private method(call: string, type: Type): string {
    const receiver = this.leaf('string');
    return /^[\w.]+$/.test(receiver) ? `${receiver}.${call}` : this.literal(type);
  }

  private negated(type: Type): string {
    const operand = this.leaf(type);
    return /^[a-z][\w.]*$/.test(operand) ? `-${operand}` : `(0 - ${operand})`;
  }

  private choice(type: Type, depth: number): string {
    const { dice } = this;
    const first = this.of(type, depth);
    const second = this.operand(type === 'double' ? dice.pick(NUMERIC) : type, depth);
    const tested = this.anyType(['int', 'string', 'double']);
    const otherwise = dice.maybe(0.7, () => ` else ${second}`);
    const branch = (): string =>
      ` when ${dice.chance(0.1) ? 'null' : this.literal(tested)} then ${this.operand(type, 0)}`;
    const whole = dice.oneOf(
      () => `coalesce(${first}, ${second})`,
      () => `(case when ${this.condition(depth)} then ${first}${otherwise} end)`,
      () =>
        `(case ${this.leaf(tested)} when ${this.literal(tested)} then ${first}${dice.maybe(0.5, branch)}${otherwise} end)`,
    );
    return shrinkable(whole, first);
  }

  private text(depth: number): string {
    const { dice } = this;
    const [left, right] = [this.of('string', depth), this.operand('string', depth)];
    return dice.oneOf(
      () => shrinkable(`${left} || ${right}`, left, right),
      () => `cast(${this.of(this.anyType(), depth)}, string)`,
      () =>
        this.method(
          dice.pick(['toUpperCase()', 'toLowerCase()', 'trim()', "replace('a', 'xy')", "concat('z')"]),
          'string',
        ),
    );
  }

  private number(type: Type, depth: number): string {
    const { dice } = this;
    const left = this.of(type, depth);
    const right = this.operand(dice.pick(NUMERIC.slice(0, NUMERIC.indexOf(type) + 1)), depth);
    const any = (): string => this.of(this.anyType(NUMERIC), depth);
    if (dice.chance(0.5))
      return shrinkable(this.bracketed(`${left} ${dice.pick(['+', '-', '*'])} ${right}`), left, right);
    // Esper throws when a Math method meets a null, which leaves nothing to compare.
    const known = (text: string): string => (dice.chance(0.8) ? `coalesce(${text}, 2)` : text);
    const ofThisType: Partial<Record<Type, (() => string)[]>> = {
      int: [() => this.method(dice.pick(['length()', "indexOf('b')", "compareTo('b')"]), type)],
      long: [() => `Math.round(${known(this.of('double', depth))})`, () => 'current_timestamp'],
      double: [
        () => `(${any()} / ${right})`,
        () => `(${any()} / ${any()})`,
        () => `Math.${dice.pick(['floor', 'ceil', 'sqrt', 'signum', 'rint', 'log', 'exp'])}(${known(left)})`,
        () => `Math.pow(${known(left)}, ${dice.between(0, 3)})`,
      ],
    };
    const bitwise = (): string => `((${left}) ${dice.pick(['&', '|', '^'])} ${this.leaf(type)})`;
    const whole = dice.oneOf(
      () => `(${left} % ${dice.chance(0.9) ? dice.pick([2, 3, -2]) : right})`,
      () => this.negated(type),
      () => `${dice.pick(['min', 'max'])}(${left}, ${right})`,
      () => `Math.${dice.pick(['min', 'max'])}(${known(left)}, ${known(right)})`,
      () => `Math.abs(${known(left)})`,
      () => `cast(${any()}${dice.pick([',', ' as'])} ${type})`,
      ...(type === 'double' ? [] : [bitwise]),
      ...(ofThisType[type] ?? []),
    );
    return shrinkable(whole, left);
  }
}
