// The groups of one select as objects of a shape of their own, with their aggregates' numbers directly in them.
import {
  type Accumulator,
  type Aggregate,
  createAccumulator,
  dropAccumulators,
  type Retainer,
  sampleOf,
  type Way,
} from '../aggregates';
import { accumulatingCode, valueCode } from '../aggregates/code';
import { FIELDS, Tally } from '../aggregates/formulas';
import type { Frame } from '../expressions/scope';
import type { Archive } from '../state/archive';
import type { EplEvent } from '../types';
import { type Code, commas, generate, js, lines, literal, NOTHING } from '../values/code';

/** What a row is made of: a frame, or the event itself where a frame would hold nothing else. */
export type Input = Frame | EplEvent;

export interface Group {
  readonly key: unknown;
  /** For each expression of `group by`, whether its level groups by it. */
  readonly uses: boolean[];
  /** One of its rows, from which its key's columns are read. */
  input: Input | null;
  size: number;
  /** Whether it has been let go. It is then as new, and waits in case its key comes back. */
  vacant: boolean;
  /** The last update that touched it, and the group which that one touched next. */
  stamp: number;
  next: Group | undefined;
  [field: string]: unknown;
}

interface Routines {
  create(key: unknown, input: Input, uses: boolean[], host: Retainer): Group;
  renew(group: Group, host: Retainer): void;
}

export class Layout {
  readonly aggregates: Aggregate[] = [];
  private readonly samples: Accumulator[] = [];
  /** The names of a group's properties, with code for their first values. */
  private readonly numbers = new Map<string, Code>();
  private readonly accumulators = new Map<string, Code>();
  private routines: Routines | undefined = undefined;

  /** With `keepsInputs`, a group that is let go still holds its last input, for an `output` clause. */
  constructor(private readonly keepsInputs = false) {}

  /** Gives code for the aggregate's value in `group`. All have to be added before the first group is made. */
  add(aggregate: Aggregate, group: Code): Code {
    const index = this.aggregates.push(aggregate) - 1;
    const sample = sampleOf(aggregate, true);
    this.samples.push(sample);
    if (!(sample instanceof Tally)) {
      this.accumulators.set(`state${index}`, js`${createAccumulator}(${aggregate}, host)`);
      return valueCode(sample, stateOf(group, index));
    }
    for (const field of sample.calculation.formula.fields)
      this.numbers.set(field + index, FIELDS[field] === null ? js`null` : js`0`);
    return sample.calculation.value(group, String(index));
  }

  /** Statements by which the frame `f` enters or leaves the aggregates of `group`. */
  change(way: Way): Code {
    const group = js`group`;
    return lines(
      this.samples.map((sample, index) =>
        sample instanceof Tally
          ? sample.calculation.change(group, way, String(index))
          : accumulatingCode(sample, stateOf(group, index), way),
      ),
    );
  }

  get generated(): Routines {
    return (this.routines ??= this.generate());
  }

  /** Lets go of what its accumulators hold. */
  drop(group: Group, host: Retainer): void {
    if (group.size > 0) host.retain(-1);
    for (const name of this.accumulators.keys()) dropAccumulators([group[name] as Accumulator], host);
  }

  persist(group: Group, archive: Archive): void {
    for (const name of ['size', 'vacant', 'input', ...this.numbers.keys()])
      group[name] = archive.value(group[name]);
    for (const name of this.accumulators.keys()) (group[name] as Accumulator).persist(archive);
  }

  private generate(): Routines {
    const fields = [...this.numbers, ...this.accumulators].map(([name, first]) => [literal(name), first]);
    return {
      create: generate(
        js`key, input, uses, host`,
        js`return { key, uses, input, size: 0, vacant: false, stamp: 0, next: undefined,
          ${commas(fields.map(([name, first]) => js`${name}: ${first}`))} };`,
      ),
      renew: generate(
        js`group, host`,
        js`if (group.size > 0) return;
        ${this.accumulators.size > 0 ? js`${this}.drop(group, host);` : NOTHING}
        group.size = 0; group.vacant = true; ${this.keepsInputs ? NOTHING : js`group.input = null;`}
        ${lines(fields.map(([name, first]) => js`group[${name}] = ${first};`))}`,
      ),
    };
  }
}

function stateOf(group: Code, index: number): Code {
  return js`${group}[${literal(`state${index}`)}]`;
}
