// Turns what Node-RED logs, and what is thrown, into the errors and warnings of a run.
import { toTagged } from '../../../base/events/tagged';
import type { RunObserver } from '../../../kernel/subject';
import { fileId, LOG_LEVEL, type LogEntry } from '../runtime/internals';
import type { FlowRun } from '.';

export class RunErrors {
  constructor(
    private readonly run: FlowRun,
    private readonly observer: RunObserver,
  ) {}

  logged(entry: LogEntry): void {
    const { run } = this;
    const node = entry.id === undefined ? run.work.busyNode : { ...entry, id: entry.id };
    run.nodeRed.dormant.spoke(node);
    // It takes as long as a message, as Node-RED makes a stack for each.
    if (entry.id !== undefined && !run.hasEnded) run.work.spend(1);
    if (entry.level <= LOG_LEVEL.error) this.uncaught(entry.msg, node);
    // Node-RED says so at every start, of credentials that we never give it.
    else if (entry.msg !== 'nodes.credentials.unencrypted') run.warn(node, logText(entry.msg));
  }

  uncaught(error: unknown, node = this.run.work.busyNode): void {
    const { run } = this;
    // An error that names no node may be any node's. It is laid on whichever was busy last.
    const isNameless = node === run.work.busyNode;
    if (isNameless) run.nodeRed.dormant.spoke();
    if (run.isOver || !run.judges(node)) return;
    if (isNameless) run.footprint.entangle();
    const [element, message] = [fileId(node), logText(error)];
    run.footprint.shown(message);
    run.inspection?.failed(element, message);
    this.observer.error({
      time: run.clock.now,
      element,
      channel: run.plan.channels.of(element),
      place: element ? run.plan.placeOf(element) : 'the flow',
      message,
    });
  }

  ofDevice(name: string, message: string): void {
    const { run } = this;
    if (run.isOver) return;
    run.footprint.entangle();
    this.observer.error({ time: run.clock.now, element: name, place: `the device "${name}"`, message });
  }
}

function logText(logged: unknown): string {
  if (typeof logged !== 'object' || logged === null) return String(logged);
  if (!('message' in logged)) return JSON.stringify(toTagged(logged));
  const message = String(logged.message);
  const name = 'name' in logged ? String(logged.name) : 'Error';
  return name === 'Error' || message.startsWith(name) ? message : `${name}: ${message}`;
}
