// What a run shows to the specification.
import type { ScenarioLine, TraceEvent } from '../../../base/events/event';
import { toTagged } from '../../../base/events/tagged';
import type { Json } from '../../../base/input/json';
import type { RunObserver } from '../../../kernel/subject';
import type { EventNames } from '../../../spec/session';
import type { Entity } from '../mocks/families/home-assistant/home';
import { callForms, listenersTo, stateEvent } from '../mocks/families/home-assistant/rule-events';
import type { FlowPlan } from '../plan';
import { eventNamesOf } from '../plan/event-names';
import { ProbeChoice } from '../plan/probe-choice';

export class Observations {
  readonly probes: ProbeChoice;
  private told?: Pick<EventNames, 'probes'>;

  constructor(
    private readonly plan: FlowPlan,
    readonly observer: RunObserver,
  ) {
    this.probes = new ProbeChoice(plan.monitor);
  }

  input({ time, channel, data }: ScenarioLine): void {
    this.listener()?.observe(toTagged({ time, channel, data }), time);
  }

  output(event: TraceEvent): void {
    const observer = this.listener();
    if (!observer) return;
    const isCall = this.plan.channels.candidates(event.channel)[0]?.type === 'api-call-service';
    observer.observe({ ...event }, event.time, { also: isCall ? callForms(event) : [] });
  }

  /** The nodes that listen are the original's, so that no mutant can hide a state from a rule. */
  state(entity: Entity, given: unknown, time: number, isChange: boolean): void {
    this.listener()?.observe(stateEvent(entity, given, time), time, {
      origin: 'state',
      isStanding: !isChange,
      heardBy: listenersTo(entity.entity_id, this.plan.flow).map(({ id }) => this.plan.channels.of(id)),
    });
  }

  probe(event: Json, monitorId: string | undefined, time: number): void {
    if (this.probes.includes(monitorId)) this.listener()?.observe(event, time, { origin: 'probe' });
  }

  /** The observer, if it has a specification, and told of the probes that have started. */
  listener(): RunObserver | undefined {
    if (!this.observer.hasSpecification) return undefined;
    const probes = this.probes.choiceHolds ? 'chosen' : this.probes.hasProbes ? 'running' : undefined;
    if (!this.told || this.told.probes !== probes)
      this.observer.know?.({ ...eventNamesOf(this.plan), probes });
    this.told = { probes };
    return this.observer;
  }
}
