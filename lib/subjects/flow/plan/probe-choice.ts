import { InputError } from '../../../base/input/input-error';
import type { FlowNode } from '../model/flow-node';

const labelOf = ({ id, name }: Pick<FlowNode, 'id'> & { name?: unknown }): string =>
  `"${String(name || id)}"`;

/** The id of the monitor node that `wanted` names. */
export function findMonitor(flow: FlowNode[], wanted: string, file: string): string {
  const monitors = flow.filter(({ type }) => type === 'shakedown-monitor');
  const named = monitors.filter(({ name }) => String(name).toLowerCase() === wanted.toLowerCase());
  const monitor = monitors.find(({ id }) => id === wanted) ?? (named.length === 1 ? named[0] : undefined);
  if (monitor) return monitor.id;
  const problem = named.length > 1 ? `several monitor nodes are called` : `there is no monitor node`;
  const choices = monitors.map((node) => `${labelOf(node)} (${node.id})`).join(', ');
  throw new InputError(`${problem} "${wanted}"${choices && `; choose from ${choices}`}`, { file });
}

/** Whose events a run's one specification sees: those of the chosen monitor node's probes, or else of every probe. */
export class ProbeChoice {
  /** The monitors of the running probes: their labels, by id. */
  private readonly monitors = new Map<string, string>();
  hasProbes = false;

  constructor(private readonly chosen: string | undefined) {}

  add(monitor?: { id: string; name?: string }): void {
    this.hasProbes = true;
    if (monitor) this.monitors.set(monitor.id, labelOf(monitor));
  }

  includes(monitorId: string | undefined): boolean {
    return !this.choiceHolds || monitorId === this.chosen;
  }

  /** If the specification sees the events of more than one monitor. */
  get warning(): string | undefined {
    if (this.choiceHolds || this.monitors.size < 2) return undefined;
    const all = [...this.monitors.values()].join(', ');
    const remedy =
      this.chosen === undefined ? 'choose one with --monitor' : 'the chosen monitor has no probe';
    return `the specification sees the events of ${this.monitors.size} monitors (${all}) as one trace; ${remedy}`;
  }

  /** A monitor without probes only holds a specification, as one may for a mutate node. */
  get choiceHolds(): boolean {
    return this.chosen !== undefined && this.monitors.has(this.chosen);
  }
}
