import type { Node } from 'node-red';

/** `close` drops a connection and lets it come back; `down` keeps it away until `up`. */
export type Change = 'down' | 'up' | 'close';

/** The ids, as in the flow file, of the nodes that share a connection. A line for any of them is for all. */
export type Users = () => string[];

/** Which connections the scenario has taken down. It lasts over a restart. */
export class Outages {
  /** The latest line for each node, and under undefined for all nodes. */
  private readonly states = new Map<string | undefined, { isDown: boolean; order: number }>();
  private readonly watchers = new Set<{ users: Users; drop(session?: string): void }>();
  private lines = 0;

  apply(change: Change, nodeId?: string, session?: string): void {
    if (change !== 'close') this.states.set(nodeId, { isDown: change === 'down', order: ++this.lines });
    if (change === 'up') return;
    for (const { users, drop } of [...this.watchers])
      if (nodeId === undefined || users().includes(nodeId)) drop(session);
  }

  isDown(users: Users): boolean {
    if (this.lines === 0) return false;
    const states = [undefined, ...users()].flatMap((id) => this.states.get(id) ?? []);
    return states.sort((one, other) => one.order - other.order).at(-1)?.isDown ?? false;
  }

  /** Calls `drop` whenever the connection is cut, for as long as `owner` runs. */
  watch(owner: Node, users: Users, drop: (session?: string) => void): void {
    const watcher = { users, drop };
    this.watchers.add(watcher);
    owner.on('close', () => this.watchers.delete(watcher));
  }
}
