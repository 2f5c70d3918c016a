// The specification as an oracle of one run, for tests, campaigns and replays alike.
import type { Scenario } from '../../base/events/event';
import type { Json } from '../../base/input/json';
import { eitherOf } from '../../base/text/words';
import { Session, type Specification, type Violation } from '../../spec';
import type { EventNames, Trigger } from '../../spec/session';
import type { CarriedMonitor, EventDetails, Subject } from '../subject';
import { Aliases } from './aliases';

export const STRICT_ADVICE = 'Let the scenario go on until it comes, or allow this with --no-strict';

export const NOT_APPLIED = 'rules and specifications are not applied to a scenario that has a focus';

export interface SpecificationOutcome {
  /** Whether the specification still waited for something at the end. */
  pending: boolean;
  /** The same in words, and for the subject's own monitors too. */
  awaited: string[];
  /** What came of the events that the rules need. Only for a run of the original. */
  triggers?: Trigger[];
}

const stillWaits = (owner: string, awaited: string[]): string[] =>
  awaited.length > 0 ? [`${owner} still waits for ${eitherOf(awaited)} at the end`] : [];

const NO_ALIASES = new Aliases([], undefined);

export class SpecificationOracle {
  /** Whether the scenario has ended, and the run goes on only for deadlines. */
  inOvertime = false;
  readonly warnings = new Set<string>();
  readonly notes: string[] = [];
  private readonly session?: Session;
  /** For a focused run. It hears nothing, and so tells of rules that nothing triggered. */
  private readonly idle?: Session;
  private readonly aliases: Aliases;
  private readonly unjudged: Set<string>;
  private carried: CarriedMonitor[] = [];

  constructor(
    specification: Specification | undefined,
    subject: Subject,
    scenario: Scenario | undefined,
    onViolation: (violation: Violation) => void,
    isFocused = false,
  ) {
    const onWarning = (warning: string): void => void this.warnings.add(warning);
    const session = specification && new Session(specification, { onViolation, onWarning });
    [this.session, this.idle] = isFocused ? [undefined, session] : [session, undefined];
    if (this.idle) this.notes.push(NOT_APPLIED);
    const parts = (this.session && subject.capabilities.names?.()) ?? [];
    this.aliases = this.session ? new Aliases(parts, scenario?.approval) : NO_ALIASES;
    this.unjudged = new Set(scenario?.approval?.unjudged);
  }

  get isActive(): boolean {
    return this.session !== undefined;
  }

  know(names: EventNames): void {
    if (this.session) this.session.names = this.aliases.namesFor(names);
  }

  observe(event: Json, time: number, details: EventDetails = {}): void {
    if (!details.isStep)
      this.session?.observe(this.aliases.observationOf(event, details, this.unjudged), time);
  }

  advance(time: number): void {
    this.session?.advance(time);
  }

  overtime(carried: CarriedMonitor[]): number | undefined {
    this.inOvertime = true;
    this.carried = carried;
    const ends = [this.session, ...carried].flatMap((monitor) => monitor?.openUntil() ?? []);
    return ends.length > 0 ? Math.min(...ends) : undefined;
  }

  /** A run that was cut short leaves nothing waiting. */
  conclude(isComplete: boolean, isOriginal: boolean): SpecificationOutcome {
    const { session, carried } = this;
    session?.flush();
    const own = isComplete ? stillWaits('the specification', session?.awaited() ?? []) : [];
    const others = carried.flatMap((monitor) =>
      stillWaits(`the monitor "${monitor.name}"`, monitor.awaited()),
    );
    return {
      pending: own.length > 0,
      awaited: isComplete ? [...own, ...others] : [],
      ...(isComplete &&
        isOriginal && {
          triggers: [session ?? this.idle, ...carried].flatMap((monitor) => monitor?.triggers() ?? []),
        }),
    };
  }
}
