// Judges the steps of a test, one by one, as the run comes to them.
import type { Expect, Never } from '../../../base/events/yaml-tests/model';
import { formatDuration } from '../../../base/time/duration';
import type { FieldRules } from '../../comparison/field-rules';
import { Claims } from './claims';
import type { Filter } from './filter';
import type { Output, Outputs } from './outputs';
import { tellDifference, type OutputTeller } from './report';

export interface Objection {
  /** What came out instead. */
  details: string[];
  /** The output that was wanted may yet come. */
  isMissing?: boolean;
}

/** What only an exact test has. */
export interface Exactness {
  rules: FieldRules;
  /** Whether the test must expect this output. */
  counts(output: Output): boolean;
}

export class StepJudge {
  readonly claims = new Claims();
  /** The time of the last input. */
  inputTime = 0;

  constructor(
    private readonly outputs: Outputs,
    private readonly teller: OutputTeller,
    private readonly exactness?: Exactness,
  ) {}

  /** An exact test goes by time alone, as a trace does not tell what came before an input of the same instant. */
  isRecent({ input, time }: Output): boolean {
    return this.exactness ? time >= this.inputTime : input === this.outputs.position.input;
  }

  expect({ after, count, since }: Expect, filter: Filter, now: number): Objection | undefined {
    const { exactness, claims, teller } = this;
    const isInView = (output: Output): boolean => since !== undefined || this.isRecent(output);
    const isWanted = (output: Output): boolean =>
      exactness ? filter.acceptsWhole(output, exactness.rules) : filter.accepts(output);
    const isOnTime = ({ time }: Output): boolean => after === undefined || time === now;
    const isChoice = (output: Output): boolean => isInView(output) && isOnTime(output) && isWanted(output);
    const { list } = this.outputs;

    if (count !== undefined) {
      const free = list.filter((output) => !claims.has(output) && isChoice(output));
      const { min = 0, max = Infinity } = typeof count === 'number' ? { min: count, max: count } : count;
      if (free.length >= min && free.length <= max) return void claims.takeAll(free);
      const heading = free.length === 1 ? 'It came once:' : `It came ${free.length} times:`;
      if (free.length > 0) return { details: teller.list(heading, free) };
    } else if (exactness) {
      const next = list.find((output) => !claims.has(output) && isChoice(output));
      const first = next && this.unexpected().find(({ channel }) => channel === next.channel);
      if (first && list.indexOf(first) < list.indexOf(next))
        return { details: teller.list('Before it came', [first]) };
      if (next) return void claims.takeAll([next]);
    } else if (claims.takeOne(list.filter(isChoice))) return undefined;
    return { details: this.insteadOf(filter, isInView, isWanted, now), isMissing: true };
  }

  never({ for: span, since }: Never, filter: Filter): Objection | undefined {
    const came = this.inViewOfNever(span, since).filter((output) => filter.accepts(output));
    return came.length > 0 ? { details: this.teller.list('But there came', came) } : undefined;
  }

  /** An output that a `never` would have refused, but for its letter case or its type. */
  nearMissOf({ for: span, since }: Never, filter: Filter): Output | undefined {
    return this.inViewOfNever(span, since).find((output) => filter.accepts(output, { ignoresCase: true }));
  }

  /** Of an exact test. */
  unexpected(): Output[] {
    return this.outputs.list.filter((output) => !this.claims.has(output) && this.exactness?.counts(output));
  }

  /** With `for`, it looks at that time alone, and at what the last input caused at once if that is when it begins. */
  private inViewOfNever(span: unknown, since: unknown): Output[] {
    const { wait } = this.outputs.position;
    const isInView = (output: Output): boolean =>
      since !== undefined || (this.isRecent(output) && (span === undefined || output.wait === wait));
    return this.outputs.list.filter((output) => !this.claims.has(output) && isInView(output));
  }

  private insteadOf(
    filter: Filter,
    isInView: (output: Output) => boolean,
    isWanted: (output: Output) => boolean,
    now: number,
  ): string[] {
    const { teller, claims, exactness } = this;
    const recent = this.outputs.list.filter(isInView);
    const free = recent.filter((output) => !claims.has(output));
    const early = free.findLast(isWanted);
    if (early) return [`It came at ${formatDuration(early.time)}, and was due at ${formatDuration(now)}`];
    const there = free.filter((output) => filter.isAt(output));
    if (there[0]) {
      const difference =
        exactness && there[0].kind !== 'error' && filter.differenceFrom(there[0], exactness.rules);
      return [...teller.list('Instead came', there), ...(difference ? [tellDifference(difference)] : [])];
    }
    if (recent.some(isWanted))
      return ['It came, but an earlier step took it. Each output satisfies one "expect"'];
    const before = this.outputs.list.findLast((output) => !claims.has(output) && isWanted(output));
    if (before)
      return [
        `It came at ${formatDuration(before.time)}, before the last input. Expect it there, or add "since: start"`,
      ];
    const others = free.filter(({ kind }) => kind !== 'device');
    const nothing = `No such output had come by ${formatDuration(now)}`;
    const isShown = others.some((output) => filter.onlyShowsTopic(output));
    return [
      ...(others.length > 0 ? teller.list(`${nothing}. There came only`, others) : [nothing]),
      ...(isShown ? ['A node that does not publish counts only if the step gives its name'] : []),
    ];
  }
}
