// The flow's own monitor nodes, as the judge of a run needs them.
import type { CarriedMonitor } from '../../../kernel/subject';
import type { EventNames } from '../../../spec/session';
import { eventNamesOf } from '../plan/event-names';
import type { FlowRun } from '.';

/** What a monitor node that judges has as its `headless`. */
export type HeadlessMonitor = (id: string, names: EventNames) => CarriedMonitor;

export class CarriedMonitors {
  /** With those from before a restart, whose events count too. */
  private readonly found = new Map<HeadlessMonitor, CarriedMonitor>();
  private readonly ids: string[];

  constructor(private readonly run: FlowRun) {
    const { plan } = run;
    this.ids = run.scope.part
      ? []
      : plan.ofType('shakedown-monitor').flatMap((node) => plan.instanceIds(node));
  }

  /** Call it before anything that may restart the flow. */
  collect(): CarriedMonitor[] {
    for (const id of this.ids) {
      const { headless } = (this.run.nodeRed.getNode(id) ?? {}) as { headless?: HeadlessMonitor };
      if (headless && !this.found.has(headless))
        this.found.set(headless, headless(id, eventNamesOf(this.run.plan)));
    }
    return [...this.found.values()];
  }
}
