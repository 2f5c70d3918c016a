// What a run shows to the specification.
import type { ScenarioLine, TraceEvent } from '../../../base/events/event';
import { toTagged } from '../../../base/events/tagged';
import type { Json } from '../../../base/input/json';
import type { RunObserver } from '../../../kernel/subject';
import type { FlowPlan } from '../plan';
import { ProbeChoice } from '../plan/probe-choice';

export class Observations {
  readonly probes: ProbeChoice;

  constructor(
    plan: FlowPlan,
    private readonly observer: RunObserver,
  ) {
    this.probes = new ProbeChoice(plan.monitor);
  }

  input({ time, channel, data }: ScenarioLine): void {
    if (!this.probes.hasProbes) this.observer.observe(toTagged({ time, channel, data }), time);
  }

  output(event: TraceEvent): void {
    if (!this.probes.hasProbes) this.observer.observe({ ...event }, event.time);
  }

  probe(event: Json, monitorId: string | undefined, time: number): void {
    if (this.probes.includes(monitorId)) this.observer.observe(event, time);
  }
}
