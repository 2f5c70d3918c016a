// Which of a run's events one rule, or one written specification, gets to see.
import type { Json } from '../../base/input/json';
import { headingOf } from '../../base/events/heading';
import { isAmong, isAt, type EventNames, type Form, type Observation } from './observation';
import type { Mention, RuleOutline, WrittenOutline } from '../rules/outline';
import { MOST_VALUES, type Trigger } from './triggers';

export interface Check {
  /** A rule's name. */
  readonly title?: string;
  /** Whether it can be left waiting when a scenario ends. */
  readonly mayWait: boolean;
  /** Whether all the events that it needs have come. */
  readonly isTriggered: boolean;
  /** Hears of an observation before the probes' events of the same instant are judged. */
  foresee(observation: Observation): void;
  select(observation: Observation, names: EventNames): Json | undefined;
  triggers(names: EventNames): Omit<Trigger, 'owner' | 'key' | 'namesSeen'>[];
}

interface Tally {
  mention: Mention;
  came: boolean;
  /** Whether anything came under its name and topic. */
  isNamed: boolean;
  /** Whether that was a line or a state, which a probe's event would only repeat. */
  hasLines: boolean;
  /** Whether anything but a debug line came under its topic. */
  isOnDevice?: boolean;
  isOnBroker?: boolean;
  values: Set<Json>;
}

const namesOf = ({ names, topic }: Mention): string[] =>
  names.length > 0 || topic === undefined ? names : [topic];

export class RuleCheck implements Check {
  readonly title: string;
  readonly mayWait: boolean;
  private readonly tallies: Tally[];
  /** An `expect` that never comes is a violation, so it is no trigger. */
  private readonly needed: Tally[];

  constructor(private readonly rule: RuleOutline) {
    this.title = rule.title;
    this.mayWait = rule.type === 'response';
    this.tallies = rule.mentions.map((mention) => ({
      mention,
      came: false,
      isNamed: false,
      hasLines: false,
      values: new Set(),
    }));
    this.needed = this.mayWait ? this.tallies.slice(0, 1) : this.tallies;
  }

  get isTriggered(): boolean {
    return this.needed.every(({ came }) => came);
  }

  foresee(observation: Observation): void {
    if (observation.origin === 'probe' || observation.isOptional) return;
    for (const tally of this.tallies)
      tally.hasLines ||= this.formsOf(observation).some(
        ({ event }) => isAt(tally.mention, headingOf(event)) || tally.mention.fits(event),
      );
  }

  select(observation: Observation, { outputs, probes, hasTabs }: EventNames): Json | undefined {
    const { origin, isStanding, isOptional, isDebug, showsTopic } = observation;
    if (probes === 'chosen' && origin !== 'probe' && !hasTabs) return undefined;
    const forms = this.formsOf(observation);
    const asksForChange = this.mayWait || this.rule.type === 'rate';
    let selected: Json | undefined;
    for (const [index, tally] of this.tallies.entries()) {
      const { mention } = tally;
      const isTaken = isDebug ? tally.isOnDevice : tally.isOnBroker;
      const isEcho = isOptional || ((isDebug || showsTopic) && (isTaken || isAmong(mention, outputs)));
      if (isEcho && mention.names.length === 0) continue;
      if (!isDebug && origin === 'line' && forms.some(({ event }) => isAt(mention, headingOf(event)))) {
        tally.isOnDevice = true;
        tally.isOnBroker ||= !showsTopic;
      }
      if (origin === 'probe' && probes !== 'chosen' && (tally.hasLines || isAmong(mention, outputs)))
        continue;
      const fitting = forms.find(({ event }) => mention.fits(event));
      if (isStanding && asksForChange && index === 0) {
        if (fitting) return undefined;
        continue;
      }
      if (fitting) tally.came = true;
      else if (!tally.came) noteNearMisses(tally, forms);
      selected ??= fitting?.event;
    }
    return selected;
  }

  triggers({ known, elsewhere }: EventNames): ReturnType<Check['triggers']> {
    const isElsewhere = this.needed.some(
      ({ mention, isNamed }) => !isNamed && isAmong(mention, elsewhere) && !isAmong(mention, known),
    );
    return this.needed.map(({ mention, came, isNamed, values }) => ({
      names: namesOf(mention),
      values: mention.values,
      came: came || isElsewhere,
      mayStayAway: this.rule.type === 'order',
      isKnown: isNamed || isAmong(mention, known),
      valuesSeen: mention.values.length > 0 ? [...values] : [],
    }));
  }

  private formsOf({ forms }: Observation): Form[] {
    const wantsReadings = this.rule.type === 'range' || this.rule.type === 'heartbeat';
    return wantsReadings && forms.length > 1 ? forms.filter(({ isCommand }) => !isCommand) : forms;
  }
}

function noteNearMisses(tally: Tally, forms: Form[]): void {
  for (const { event } of forms) {
    const heading = headingOf(event);
    if (!isAt(tally.mention, heading)) continue;
    tally.isNamed = true;
    const { value } = heading;
    if (value !== undefined && typeof value !== 'object' && tally.values.size < 10 * MOST_VALUES)
      tally.values.add(value);
  }
}

/** A written specification refuses what it does not know, so it sees either lines or the probes' events. */
export class WrittenCheck implements Check {
  readonly mayWait = true;
  isTriggered: boolean;

  constructor(private readonly outline: WrittenOutline) {
    this.isTriggered = outline.mentions.length === 0;
  }

  foresee(): void {}

  select({ forms, origin, isOptional }: Observation, { probes, hasTabs }: EventNames): Json | undefined {
    const { channels, isAboutLines, readsControls, mentions } = this.outline;
    const seesProbes = hasTabs
      ? origin === 'probe'
      : probes === 'chosen' || (probes === 'running' && !isAboutLines);
    if (seesProbes !== (origin === 'probe')) return undefined;
    const named = seesProbes
      ? undefined
      : forms.find(({ event }) => channels.has(headingOf(event).name ?? ''));
    const isShownUnasked = origin === 'state' ? readsControls : !isOptional;
    const event = (named ?? (isShownUnasked ? forms[0] : undefined))?.event;
    if (event !== undefined) this.isTriggered ||= mentions.some((mention) => mention.fits(event));
    return event;
  }

  triggers({ known, elsewhere }: EventNames): ReturnType<Check['triggers']> {
    const { mentions, forbids, channels } = this.outline;
    const isKnown =
      mentions.some((mention) => isAmong(mention, known)) || known.some((name) => channels.has(name));
    const isElsewhere = !isKnown && mentions.some((mention) => isAmong(mention, elsewhere));
    const names = [...new Set(mentions.flatMap(namesOf))];
    return [
      {
        names,
        values: [],
        came: this.isTriggered || isElsewhere,
        mayStayAway: forbids,
        isKnown,
        valuesSeen: [],
      },
    ];
  }
}
