import type { NodeAPI, NodeStatus } from 'node-red';
import type { LiveNode } from '../../lib/subjects/flow/runtime/internals';
import { messageOf } from '../../lib/base/input/input-error';
import type { Refusal } from '../../lib/probe/link';
import type { MonitorNode } from '../../app/node-logic/monitor/contract';
import type { NodeParts } from '../../app/node-logic/shared/define-node';
import { board, type Listing } from '../sidebar/live/board';

const MIN_GAP_MS = 1000;

/** A live probe's status, its row in the sidebar, and its lines in the log, of which a flood makes one a second. */
export class Display {
  private readonly counts = { passed: 0, violations: 0, unchecked: 0, dropped: 0 };
  private readonly listing: Listing;
  private warnedAt = -Infinity;
  private untold?: { count: number; cause: unknown; topic: unknown };
  private pause?: NodeJS.Timeout;

  constructor(
    private readonly RED: NodeAPI,
    private readonly parts: Pick<NodeParts<unknown>, 'node' | 'show'>,
    name: string,
    private readonly monitor: MonitorNode | null,
  ) {
    this.refresh();
    const { node } = parts;
    const about = { id: node.id, node: (node as LiveNode)._alias ?? node.id, name };
    this.listing = board.list(() => ({ ...about, status: this.status() }));
    node.on('close', () => {
      this.listing.remove();
      this.tellDrops();
      clearTimeout(this.pause);
    });
  }

  refresh(): void {
    this.parts.show(this.status);
  }

  count(kind: keyof Display['counts']): void {
    this.counts[kind] += 1;
    this.refresh();
  }

  violation(refusal: Refusal): void {
    this.count('violations');
    this.listing.violation(refusal);
    if (performance.now() - this.warnedAt < MIN_GAP_MS) return;
    this.warnedAt = performance.now();
    this.parts.node.warn(refusal.reason);
  }

  /** An event that the monitor will never judge. */
  dropped(cause: unknown, topic: unknown): void {
    this.count('dropped');
    this.untold = { count: (this.untold?.count ?? 0) + 1, cause, topic };
    if (!this.pause) this.tellDrops();
  }

  private tellDrops(): void {
    const { untold } = this;
    clearTimeout(this.pause);
    this.untold = undefined;
    this.pause = untold && setTimeout(() => this.tellDrops(), MIN_GAP_MS).unref();
    if (!untold) return;
    const { count, cause, topic } = untold;
    const text = `dropped ${count === 1 ? '1 event' : `${count} events`}: ${messageOf(cause)}`;
    this.parts.node.error(text, { topic: topic as string, payload: { dropped: count } });
  }

  private readonly status = (): NodeStatus => {
    const { passed, violations, unchecked, dropped } = this.counts;
    const backlog = this.monitor?.link?.backlog;
    const word = (key: string, count = 0): string => this.RED._(`status.${key}`, { count });
    const troubles = [
      ...(violations > 0 ? [word('violations', violations)] : []),
      ...(backlog === undefined ? [] : [word('away', backlog)]),
      ...(this.monitor?.probes?.rulesDiffer ? [word('otherRules')] : []),
      ...(dropped > 0 ? [word('dropped', dropped)] : []),
      ...(unchecked > 0 ? [word('unchecked', unchecked)] : []),
    ];
    const shape = backlog === undefined ? 'dot' : 'ring';
    if (troubles.length > 0)
      return { fill: violations > 0 ? 'red' : 'yellow', shape, text: troubles.join(', ') };
    if (passed > 0) return { fill: 'green', shape, text: word('passed', passed) };
    return { fill: 'grey', shape: 'ring', text: word('waiting') };
  };
}
