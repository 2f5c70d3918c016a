// Makes a node only when something first asks for it. A short run wakes few nodes, and making all was most of its time.
import type { FlowNode } from '../model/flow-node';
import { fileId, type FlowUtilModule, type LiveFlow, type LiveNode, type ParsedFlow } from './internals';

interface NodeMethods {
  updateWires(wires: unknown): void;
  status(shown: unknown): void;
}

export class DormantNodes {
  /** Those that have started once with no error or warning. They would do so again, so nobody misses their start. */
  private readonly quiet = new WeakSet<FlowNode>();
  /** Those that set their status as they start. A Status node would hear that from one that starts late. */
  private readonly showing = new WeakSet<FlowNode>();
  /** Of this deploy, by their ids in the file. */
  private passive = new Map<string, FlowNode>();
  private readonly onTrial = new Set<string>();
  /** Those whose settings Node-RED has not been given. */
  private readonly skipped = new Map<string, FlowNode>();
  /** By the ids that they run under. */
  private readonly waiting = new Map<string, () => void>();
  private making?: { node?: LiveNode };

  /** `load` requires a file of `@node-red/runtime/lib`. */
  constructor(load: (file: string) => unknown) {
    const flowUtil = load('./flows/util') as FlowUtilModule;
    const { createNode } = flowUtil;
    flowUtil.createNode = (flow, config) => {
      const node = this.passive.get(fileId(config));
      if (node && !this.quiet.has(node)) this.onTrial.add(node.id);
      if (!node || !this.quiet.has(node)) return createNode(flow, config);
      const wake = (): void => this.make(flow, () => createNode(flow, this.skipped.get(config.id) ?? config));
      const nothing = Promise.resolve(null);
      // Start-up code that sends at once finds the same nodes as it would if all were made.
      void nothing.then(() => this.waiting.set(config.id, wake));
      return nothing;
    };

    const { prototype: flows } = (load('./flows/Flow') as { Flow: { prototype: LiveFlow } }).Flow;
    const { getNode } = flows;
    const wake = (id: string): void => this.wake(id);
    flows.getNode = function (id, cancelBubble) {
      wake(id);
      return getNode.call(this, id, cancelBubble);
    };

    // Node-RED makes a node at once, but hands it over in a promise. Each node's constructor calls this.
    const { prototype: nodes } = load('./nodes/Node') as { prototype: NodeMethods };
    const { updateWires, status } = nodes;
    const note = (node: LiveNode): unknown => this.making && (this.making.node ??= node);
    nodes.updateWires = function (this: LiveNode, wires) {
      note(this);
      updateWires.call(this, wires);
    };
    const noteStatus = (id: string): unknown =>
      this.onTrial.has(id) && this.showing.add(this.passive.get(id) as FlowNode);
    nodes.status = function (this: LiveNode, shown) {
      noteStatus(fileId(this));
      status.call(this, shown);
    };
  }

  /** Before a deploy: the nodes in it that do nothing until they get a message. */
  allow(passive: FlowNode[], isStatusHeard: boolean): void {
    const allowed = isStatusHeard ? passive.filter((node) => !this.showing.has(node)) : passive;
    this.passive = new Map(allowed.map((node) => [node.id, node]));
    this.onTrial.clear();
    this.skipped.clear();
  }

  /** Has `parse` read the flow without the settings of the nodes that will wait, as it copies all that it is given. */
  parse(
    flow: FlowNode[],
    copy: (node: FlowNode) => FlowNode,
    parse: FlowUtilModule['parseConfig'],
  ): ParsedFlow {
    const tabs = new Set(flow.filter(({ type }) => type === 'tab').map(({ id }) => id));
    const parsed = parse(
      flow.map((node) => {
        const { id, type, z = '' } = node;
        // Node-RED works out the wires of a `link out` node.
        if (!this.passive.has(id) || !this.quiet.has(node) || !tabs.has(z) || type === 'link out')
          return copy(node);
        this.skipped.set(id, node);
        return { id, type, z, x: 0, y: 0 };
      }),
    );
    for (const [id, node] of this.skipped) parsed.allNodes[id] = node;
    return parsed;
  }

  /** The node has raised an error or a warning. Absent: any may have. */
  spoke(node?: { id: string; _alias?: string }): void {
    if (node) this.onTrial.delete(fileId(node));
    else this.onTrial.clear();
  }

  /** The deploy is over, and so is all that it set off. */
  started(): void {
    for (const id of this.onTrial) this.quiet.add(this.passive.get(id) as FlowNode);
    this.onTrial.clear();
  }

  isWaiting(id: string): boolean {
    return this.waiting.has(id);
  }

  /** Says whether any were waiting. A function node is ready only after some promises have settled. */
  wakeAll(): boolean {
    const ids = [...this.waiting.keys()];
    for (const id of ids) this.wake(id);
    return ids.length > 0;
  }

  forget(): void {
    this.waiting.clear();
  }

  private wake(id: string): void {
    const make = this.waiting.get(id);
    if (make && this.waiting.delete(id)) make();
  }

  private make(flow: LiveFlow, create: () => Promise<unknown>): void {
    const [outer, making] = [this.making, {} as { node?: LiveNode }];
    this.making = making;
    void create();
    this.making = outer;
    if (making.node) flow.activeNodes[making.node.id] = making.node;
  }
}
