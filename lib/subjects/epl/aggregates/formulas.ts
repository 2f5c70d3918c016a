// Aggregates that keep only a few numbers, as code. Each does its arithmetic in Esper's order, so that doubles round alike.
import { codeOf } from '../expressions/inline';
import type { Frame } from '../expressions/scope';
import type { Archive } from '../state/archive';
import type { Value } from '../types';
import { type Code, generate, js, literal, Local, NOTHING } from '../values/code';
import type { Numeric } from '../values/numbers';
import type { Accumulator, Way } from './contracts';
import type { Read } from './statistics';
import { templateOf } from '../expressions/operators/arithmetic';
import type { Template } from '../expressions/typing';

/** What a formula may keep, as it starts. `total` and `squares` hold only doubles, which V8 then changes in place. */
export const FIELDS = { count: 0, total: 0, squares: 0, exact: 0 as Numeric, best: null as Value };
export type Field = keyof typeof FIELDS;
type Fields = Record<Field, Code>;

export interface Formula {
  fields: Field[];
  /** Statements for an `item` that is not null. */
  enter(state: Fields, item: Local): Code;
  leave(state: Fields, item: Local): Code;
  value(state: Fields): Code;
}

export const COUNT: Formula = {
  fields: ['count'],
  enter: ({ count }) => js`${count}++;`,
  leave: ({ count }) => js`if (${count} > 0) ${count}--;`,
  value: ({ count }) => count,
};

export const COUNT_EVER: Formula = { ...COUNT, leave: () => NOTHING };

/** With no operations, it adds doubles. */
export function sum(averages: boolean, operations?: { plus: Template; minus: Template }): Formula {
  const field = operations ? 'exact' : 'total';
  const { plus, minus } = operations ?? { plus: templateOf('+', 'double'), minus: templateOf('-', 'double') };
  const before = new Local();
  return {
    fields: ['count', field],
    enter: ({ count, [field]: total }, item) =>
      js`${count}++; ${before} = ${total}; ${total} = ${plus(before, item)};`,
    leave: ({ count, [field]: total }, item) =>
      js`if (${count} > 1) { ${count}--; ${before} = ${total}; ${total} = ${minus(before, item)}; } else ${count} = ${total} = 0;`,
    value: ({ count, [field]: total }) =>
      js`(${count} === 0 ? null : ${averages ? js`${operations ? js`Number(${total})` : total} / ${count}` : total})`,
  };
}

/** Welford's method, forwards and backwards. */
export const STANDARD_DEVIATION: Formula = {
  fields: ['count', 'total', 'squares'],
  enter: ({ count, total: mean, squares }, item) => js`const distance = ${item} - ${mean};
    ${mean} += distance / ++${count};
    if (${count} > 1) ${squares} += distance * (${item} - ${mean});`,
  leave: ({ count, total: mean, squares }, item) => js`if (${count} > 1) {
      const distance = ${item} - ${mean};
      ${mean} -= distance / --${count};
      ${squares} -= distance * (${item} - ${mean});
    } else ${count} = ${mean} = ${squares} = 0;`,
  value: ({ count, squares }) => js`(${count} < 2 ? null : Math.sqrt(${squares} / (${count} - 1)))`,
};

/** The greatest by `compare` that it has ever seen. */
export function extremeEver(compare: (a: Value, b: Value) => number): Formula {
  return {
    fields: ['best'],
    enter: ({ best }, item) =>
      js`if (${best} === null || ${compare}(${item}, ${best}) > 0) ${best} = ${item};`,
    leave: () => NOTHING,
    value: ({ best }) => best,
  };
}

/** A formula with what it reads. Its fields are properties of an `owner`, each with `suffix` after its name. */
export class Calculation {
  private routines: Routines | undefined = undefined;

  constructor(
    readonly formula: Formula,
    private readonly read: Read,
  ) {}

  change(owner: Code, way: Way, suffix = ''): Code {
    const item = new Local();
    return js`if ((${item} = ${codeOf(this.read)}) !== null) { ${this.formula[way](fieldsOf(owner, suffix), item)} }`;
  }

  value(owner: Code, suffix = ''): Code {
    return this.formula.value(fieldsOf(owner, suffix));
  }

  get generated(): Routines {
    if (this.routines) return this.routines;
    const state = js`state`;
    return (this.routines = {
      enter: generate(js`state, f`, this.change(state, 'enter')),
      leave: generate(js`state, f`, this.change(state, 'leave')),
      value: generate(state, js`return ${this.value(state)};`),
    });
  }
}

type Routines = Record<Way, (state: Tally, frame: Frame) => void> & { value(state: Tally): Value };

function fieldsOf(owner: Code, suffix: string): Fields {
  const of = (field: Field): Code => js`${owner}[${literal(field + suffix)}]`;
  return {
    count: of('count'),
    total: of('total'),
    squares: of('squares'),
    exact: of('exact'),
    best: of('best'),
  };
}

/** A calculation's fields as an object of their own. A select's groups hold them directly instead. */
export class Tally implements Accumulator {
  count = FIELDS.count;
  total = FIELDS.total;
  squares = FIELDS.squares;
  exact = FIELDS.exact;
  best = FIELDS.best;

  constructor(readonly calculation: Calculation) {}

  enter(frame: Frame): void {
    this.calculation.generated.enter(this, frame);
  }

  leave(frame: Frame): void {
    this.calculation.generated.leave(this, frame);
  }

  value(): Value {
    return this.calculation.generated.value(this);
  }

  code(state: Code, way: Way): Code {
    return this.calculation.change(state, way);
  }

  valueCode(state: Code): Code {
    return this.calculation.value(state);
  }

  persist(archive: Archive): void {
    const fields = this as Record<Field, Value>;
    for (const field of this.calculation.formula.fields) fields[field] = archive.value(fields[field]);
  }
}
