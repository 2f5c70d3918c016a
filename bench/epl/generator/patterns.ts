import type { Dice } from './dice';
import { list, optional, shrinkable } from './draft';
import { Expressions, propertiesOf, type Term } from './expressions';
import { filter, period } from './streams';

/** One event pattern. `tags` collects what it binds. */
export class PatternWriter {
  readonly tags: string[] = [];
  /** An `every` inside another doubles its branches with each event. */
  multiplies = false;
  private count = 0;
  private everies = 0;

  constructor(
    private readonly dice: Dice,
    private readonly outer: Term[] = [],
  ) {}

  pattern(): string {
    const { dice } = this;
    const depth = dice.pick([0, 1, 1, 1, 2]);
    return dice.oneOf(
      () => `${this.every(0)} -> ${this.part(depth)}`,
      () => `${this.every(dice.between(0, 1))} -> ${this.part(depth)}`,
      () => this.every(depth + 1),
      () => this.part(depth + 1),
    );
  }

  /** What filters may refer to: the latest tags. */
  private visible(): Term[] {
    return [...this.outer, ...this.tags.slice(-2).flatMap(propertiesOf)];
  }

  private event(tagged = this.dice.chance(0.92)): string {
    const visible = this.visible();
    const events = filter(
      this.dice,
      this.dice.pick(['A', 'A', 'B', 'B', 'C']),
      visible.length > 0 ? 0.5 : 0.3,
      visible,
    );
    if (!tagged) return events;
    const tag = `e${this.count++}`;
    this.tags.push(tag);
    return `${tag}=${events}`;
  }

  private timer(): string {
    return this.dice.chance(0.85)
      ? `timer:interval(${period(this.dice)})`
      : `timer:at(*, *, *, *, *, ${this.dice.pick(['*/5', '[2, 9]', '3:6'])})`;
  }

  private every(depth: number): string {
    const { dice } = this;
    const before = this.tags.length;
    if (this.everies++ > 0) this.multiplies = true;
    const body = this.part(depth);
    this.everies--;
    const tag = this.tags[before];
    if (!tag || dice.chance(0.85)) return optional('every ') + body;
    const key = `${tag}.${dice.pick(['id', 'k'])}${dice.maybe(0.5, () => `, ${period(dice)}`)}`;
    return shrinkable(`every-distinct(${key}) `, 'every ', '') + body;
  }

  /** The tags in a repeated part hold arrays. */
  private repeated(depth: number): string {
    const before = this.tags.length;
    const body = this.part(depth);
    const inside = this.tags.splice(before);
    this.tags.push(...inside.flatMap((tag) => (tag.endsWith(']') ? [tag] : [`${tag}[0]`, `${tag}[1]`])));
    return body;
  }

  /** An atom, or a bracketed pattern. */
  private part(depth: number): string {
    const { dice } = this;
    if (depth <= 0) return dice.chance(0.1) ? this.timer() : this.event();
    const inner = (): string => this.part(dice.between(0, depth - 1));
    const joined = (operator: string): string => {
      const before = this.tags.length;
      const bound: string[] = [];
      const operands = dice.several(2, dice.chance(0.2) ? 3 : 2, () => {
        const operand = inner();
        // Operands that run side by side cannot see each other's tags.
        if (!operator.endsWith('>')) bound.push(...this.tags.splice(before));
        return operand;
      });
      this.tags.push(...bound);
      return shrinkable(`(${operands.join(` ${operator} `)})`, ...operands);
    };
    const followed = (make: () => string, first = inner()): string =>
      shrinkable(`(${first} ${make()})`, first);
    const last = (): Expressions => new Expressions(dice, this.visible());
    return dice.oneOf(
      () => joined(dice.chance(0.12) ? `-[${dice.between(1, 2)}]>` : '->'),
      () => joined('->'),
      () => joined('and'),
      () => joined('or'),
      () => `(${this.every(depth - 1)})`,
      () => followed(() => `and not ${dice.chance(0.85) ? this.event(false) : this.timer()}`),
      () => followed(() => `and not ${this.event(false)}`, this.timer()),
      () => followed(() => `where timer:within(${period(dice)})`),
      () => followed(() => `where timer:within(${period(dice)})`, `(${this.every(depth - 1)})`),
      () =>
        followed(
          () =>
            dice.chance(0.5)
              ? `where timer:withinmax(${period(dice)}, ${dice.between(0, 3)})`
              : `while (${last().condition(0)})`,
          `(${this.every(0)})`,
        ),
      () => `([${dice.between(1, 3)}] ${this.repeated(depth - 1)})`,
      () =>
        `(${dice.maybe(0.6, () => dice.pick(['[1:] ', '[2:] ', '[:2] ', '[1:2] ', '[2:3] ']))}${this.repeated(depth - 1)} until ${inner()})`,
    );
  }
}

const QUANTIFIERS = ['+', '+', '+', '*', '*', '?', '?', '+?', '*?', '??', '{2}', '{1,2}', '{2,}', '{,2}'];

export function matchRecognize(dice: Dice): { text: string; ordered: boolean } {
  const variables: { name: string; many: boolean }[] = [];
  const variable = (inGroup: boolean): string => {
    const quantifier = dice.chance(inGroup ? 0.1 : 0.4) ? dice.pick(QUANTIFIERS) : '';
    const name = `V${variables.length}`;
    variables.push({ name, many: inGroup || /[+*{]/.test(quantifier) });
    return name + quantifier;
  };
  const element = (): string => {
    if (dice.chance(0.8)) return variable(false);
    const quantifier = dice.pick(['', '', '+', '*', '?']);
    const many = /[+*]/.test(quantifier);
    return `(${variable(many)}${dice.pick([' | ', ' | ', ' '])}${variable(many)})${quantifier}`;
  };
  const pattern = dice.several(dice.chance(0.1) ? 1 : 2, 3, element).join(dice.chance(0.05) ? ' | ' : ' ');
  const termsOf = ({ name, many }: (typeof variables)[number]): Term[] =>
    propertiesOf(many ? `${name}[${dice.between(0, 1)}]` : name);
  const measures = variables.map(({ name, many }, index) => {
    const ofMany = (): string =>
      dice.pick([
        `count(${name}.ts)`,
        `first(${name}.ts)`,
        `last(${name}.ts)`,
        `sum(${name}.k)`,
        `avg(${name}.x)`,
        `max(${name}.k)`,
        `${name}[0].ts`,
        `${name}[1].k`,
      ]);
    return `${many ? ofMany() : dice.pick([`${name}.ts`, `${name}.ts`, `${name}.k`, `${name}.x + 1`, name])} as c${index}`;
  });
  const definitions = variables.flatMap(({ name }, index) => {
    const earlier = variables.slice(0, index);
    const own = new Expressions(dice, propertiesOf(name));
    const operator = dice.pick(['>', '>=', '<=', '!=']);
    const condition = dice.oneOf(
      () => own.condition(dice.between(0, 1)),
      () => `${name}.k ${operator} ${dice.between(1, 2)}`,
      () => `${name}.k ${operator} prev(${name}.k${dice.pick(['', '', ', 2'])})`,
      () => `${name}.x ${operator} ${new Expressions(dice, earlier.flatMap(termsOf)).leaf('double')}`,
    );
    return dice.chance(0.8) ? [`${name} as ${condition}`] : [];
  });
  const partition = dice.maybe(0.4, () => `partition by ${dice.pick(['id', 'id', 'ok', 'id, ok'])} `);
  const all = dice.maybe(0.2, () => ' all matches');
  const interval = dice.maybe(
    0.18,
    () => ` interval ${period(dice)}${dice.maybe(0.4, () => ' or terminated')}`,
  );
  const text = [
    `match_recognize (${partition}measures ${list(measures)}${all}`,
    dice.maybe(
      0.4,
      () => ` after match skip ${dice.pick(['past last row', 'to next row', 'to current row'])}`,
    ),
    ` pattern (${pattern})${interval}`,
    definitions.length > 0 ? optional(` define ${list(definitions)}`) : '',
    ')',
  ].join('');
  return { text, ordered: !(partition && interval) };
}
