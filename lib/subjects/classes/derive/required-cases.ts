// The test cases whose outcomes the requirements state, whatever the model says.
import { INTEGER } from '../model/types';
import type { BusinessEvent, Datum, Field, LinkRequirement } from './requirements';
import { comment, expectation, statement, violation, type CaseKind, type TestCase } from './test-case';
import { createdBy, creatorOf, type EventPath, type TestModel } from './test-model';
import { ofLength, REAL_STEP, spell, tidy, type Occurrence, type Writer } from './wording';

/** A multiplicity above this is not tried. */
export const MOST_COPIES = 100;

export function requiredCases({ paths, scenarios }: TestModel, writer: Writer): TestCase[] {
  const cases = new RequiredCases(writer);
  const isFirst = (path: EventPath): boolean => paths.find(({ event }) => event === path.event) === path;
  return [
    ...scenarios.map((path) => cases.scenario(path)),
    ...paths.flatMap((path) => [cases.positive(path), ...(isFirst(path) ? cases.variants(path) : [])]),
  ];
}

class RequiredCases {
  constructor(private readonly writer: Writer) {}

  scenario({ before, event }: EventPath): TestCase {
    const events = [...before, event];
    return {
      title: `scenario to ${event.name}`,
      kind: 'scenario',
      source: 'requirements',
      isNegative: false,
      purpose: [`The scenario that ends with "${event.name}".`],
      fixture: [],
      // What an event leaves to expect holds right after its own path, and another branch may have changed it.
      test: events.flatMap((each) => [
        comment(each.name),
        statement(this.writer.command(each)),
        ...this.expectations(each, each === event),
      ]),
    };
  }

  positive(path: EventPath): TestCase {
    const { event } = path;
    const test = [statement(this.writer.command(event)), ...this.expectations(event, true)];
    return { ...this.begin(path, 'positive', '', `"${event.name}" happens, with its examples.`), test };
  }

  variants(path: EventPath): TestCase[] {
    const { event } = path;
    const refusals = event.refuses.map((values) => {
      const given = Object.entries(values)
        .map(([name, value]) => `${name} ${spell(value)}`)
        .join(' and ');
      return this.refused(path, 'constraint', `with ${given}`, [this.writer.command(event, { values })]);
    });
    const twice = (values: Occurrence['values']): string[] => [
      this.writer.command(event),
      this.writer.command(event, { copy: 1, values }),
    ];
    return [
      ...event.fields.flatMap((field) => this.ranges(path, field)),
      ...refusals,
      ...(event.once ? [this.refused(path, 'constraint', 'a second time', twice({}))] : []),
      ...event.fields
        .filter(({ unique }) => unique && createdBy(event).size > 0)
        .map(({ name, examples }) =>
          this.refused(path, 'uniqueness', `with a ${name} that is taken`, twice({ [name]: examples[0] })),
        ),
      ...event.links.flatMap((link) => [0, 1].flatMap((end) => this.multiplicities(path, link, end))),
    ];
  }

  private expectations(event: BusinessEvent, withOwn: boolean): string[] {
    const made = [...createdBy(event)].map(([object, type]) => `${object}.oclIsTypeOf(${type})`);
    return [...made, ...(withOwn ? event.expect : [])].map(expectation);
  }

  private begin(
    { before, event }: EventPath,
    kind: CaseKind,
    how: string,
    purpose: string,
  ): Omit<TestCase, 'test'> {
    const fixture = before.map((each) => this.writer.command(each));
    const title = `${event.name} ${how}`;
    return { title, kind, source: 'requirements', isNegative: false, purpose: [purpose], fixture };
  }

  /** The last command is the one to be refused. */
  private refused(path: EventPath, kind: CaseKind, how: string, commands: string[]): TestCase {
    const begun = this.begin(path, kind, how, `"${path.event.name}" is refused ${how}.`);
    const fixture = [...begun.fixture, ...commands.slice(0, -1)];
    return { ...begun, isNegative: true, fixture, test: [violation(), statement(commands.at(-1) as string)] };
  }

  private ranges(path: EventPath, field: Field): TestCase[] {
    const { event } = path;
    const [example] = field.examples;
    const isText = typeof example === 'string';
    const step = isText || this.writer.typeOf(event, field) === INTEGER ? 1 : REAL_STEP;
    const sized = (size: number): Datum => (isText ? ofLength(example, size) : tidy(size));
    const command = (size: number): string =>
      this.writer.command(event, { values: { [field.name]: sized(size) } });
    const what = isText ? `the length of ${field.name}` : field.name;
    const sides = [
      { limit: field.min, beyond: -step, word: 'under' },
      { limit: field.max, beyond: step, word: 'over' },
    ];
    return sides.flatMap(({ limit, beyond, word }) => {
      if (limit === undefined || (isText && limit + beyond < 0)) return [];
      const how = `with ${what} at ${limit}`;
      return [
        {
          ...this.begin(path, 'range', how, `"${event.name}" happens ${how}.`),
          test: [statement(command(limit))],
        },
        this.refused(path, 'range', `with ${what} ${word} ${limit}`, [command(limit + beyond)]),
      ];
    });
  }

  /** One object too few at an end of the link, and one too many. */
  private multiplicities(path: EventPath, link: LinkRequirement, end: number): TestCase[] {
    const { before, event } = path;
    const [low, high] = link.multiplicities?.[end] ?? [0, Infinity];
    const [counted, other] = [link.between[end], link.between[1 - end]] as [string, string];
    const cases: TestCase[] = [];
    if (low > 0 && link.association !== event.creates) {
      const alone = this.writer.wording(event, { without: link });
      const commands =
        event.creates && other === event.object && !alone.call
          ? [alone.setup.join('; ')]
          : [this.writer.command(event), `delete (${link.between.join(', ')}) from ${link.association}`];
      if (low === 1)
        cases.push(this.refused(path, 'multiplicity', `with no ${counted} for the ${other}`, commands));
    }
    if (high > MOST_COPIES) return cases;
    const creator = creatorOf(counted, [...before, event]) as BusinessEvent;
    const further = Array.from({ length: high }, (_, at) => {
      const between = link.between.with(end, this.writer.nameOf(creator, counted, at + 1)).join(', ');
      const made = this.writer.command(creator, { copy: at + 1 });
      return creator === event && !creatorOf(other, [event])
        ? made
        : `${made}; insert (${between}) into ${link.association}`;
    });
    const how = `with more than ${high} ${counted} for the ${other}`;
    return [...cases, this.refused(path, 'multiplicity', how, [this.writer.command(event), ...further])];
  }
}
