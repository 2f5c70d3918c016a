import type { FlowNode } from '../model/flow-node';
import { findConnections, type Connection } from './connections';
import { quote } from '../../../base/text/splice';
import { remove, set } from '../model/edits';
import { listIn, objectsIn, pointsThatWake, subflowOf, type FlowMap } from '../model/flow-map';
import type { NodeName } from '../model/names';
import { concat, offer, type Fault, type Passage } from './passage';

/** Core nodes that work on a message and send it on, whether a wire or a scenario brings it. */
const LOGIC = new Set([
  ...['function', 'switch', 'change', 'range', 'template', 'delay', 'trigger', 'rbe', 'link call'],
  ...['split', 'join', 'sort', 'batch', 'csv', 'html', 'json', 'xml', 'yaml'],
]);
const ALREADY_PASSES_ON = new Set(['junction', 'link in', 'link out', 'subflow']);

const targetKey = ({ target }: Connection): string => (typeof target === 'number' ? `#${target}` : target.id);

/** Drops a wire, swaps two neighbouring outputs, or bypasses a node. */
export class Wiring {
  private readonly connections;
  private readonly fed = new Set<Connection['target']>();

  constructor(
    private readonly map: FlowMap,
    private readonly names: Map<string, NodeName>,
  ) {
    this.connections = findConnections(map);
    for (const ports of this.connections.values()) {
      for (const { target } of [...ports.values()].flat()) this.fed.add(target);
    }
  }

  /** The line that names the node's type, where a bypass shows. */
  heading(node: FlowNode): Passage {
    const heading = `${subflowOf(node) === undefined ? node.type : 'subflow instance'} ${node.id}`;
    if (!this.canBypass(node)) return concat([heading]);
    const route = this.outputCount(node) > 1 ? 'straight to output 1' : 'straight through';
    return offer(heading, [
      {
        operator: 'BypassNode',
        replacement: `bypassed: messages pass ${route}`,
        description: `messages passed ${route}, bypassing the node`,
        identity: 'bypass',
        // A junction keeps the id, the wires and the number of hops. A deployed instance also has `subflow`.
        edits: [set(node, ['type'], 'junction'), remove(node, ['subflow'])],
        reachedBy: pointsThatWake(node, this.map),
      },
    ]);
  }

  /** A line for each output. */
  outputs(node: FlowNode): Passage {
    const lines = Array.from({ length: this.outputCount(node) }, (_, port) => this.outputLine(node, port));
    const { text, faults } = concat(lines, '\n');
    let start = 0;
    lines.forEach((line, port) => {
      const next = lines[port + 1];
      const swap = next && this.swap(node, port);
      if (swap) faults.push({ ...swap, start, end: start + line.text.length + 1 + next.text.length });
      start += line.text.length + 1;
    });
    return { text, faults };
  }

  private leaving(node: FlowNode, port: number): Connection[] {
    return this.connections.get(node.id)?.get(port) ?? [];
  }

  private outputCount(node: FlowNode): number {
    return Math.max(listIn(node.wires).length, this.leaving(node, 0).length > 0 ? 1 : 0);
  }

  /** Whether it is part of the system under test, and not of the harness or a debug node that is switched off. */
  private matters({ target }: Connection): boolean {
    if (typeof target === 'number') return true;
    return !this.map.isHarness(target) && !(target.type === 'debug' && target.active === false);
  }

  private canBypass(node: FlowNode): boolean {
    if (ALREADY_PASSES_ON.has(node.type) || this.map.isSource(node)) return false;
    const subflow = this.map.live.get(subflowOf(node) ?? '');
    const hasInput = LOGIC.has(node.type) || this.fed.has(node) || objectsIn(subflow?.in).length > 0;
    return hasInput && this.leaving(node, 0).some((connection) => this.matters(connection));
  }

  private targetName(sender: FlowNode, { target }: Connection): string {
    if (typeof target === 'number') return `subflow output ${target + 1}`;
    const name = this.names.get(target.id);
    return (sender.type === 'link out' && target.z !== sender.z ? name?.place : name?.label) ?? target.id;
  }

  private outputLine(node: FlowNode, port: number, shownAs = port): Passage {
    const output = node.type === 'subflow' ? 'input' : `output ${shownAs + 1}`;
    const origin = this.outputCount(node) > 1 || node.type === 'subflow' ? ` from ${output}` : '';
    const targets = this.leaving(node, port).map((connection) => {
      const name = this.targetName(node, connection);
      const drop = {
        operator: 'DropWire',
        replacement: '(dropped)',
        description: `the ${node.type === 'link out' ? 'link' : 'wire'}${origin} to ${quote(name)} was dropped`,
        identity: `${port} ${targetKey(connection)}`,
        edits: connection.cut,
        reachedBy: connection.reachedBy,
      };
      return offer(name, this.matters(connection) ? [drop] : []);
    });
    return concat([`${output} → `, targets.length > 0 ? concat(targets, ', ') : 'nothing']);
  }

  private swap(node: FlowNode, port: number): Omit<Fault, 'start' | 'end'> | undefined {
    const next = port + 1;
    const [upper, lower] = [this.leaving(node, port), this.leaving(node, next)];
    const signature = (connections: Connection[]): string =>
      JSON.stringify(
        connections
          .filter((each) => this.matters(each))
          .map(targetKey)
          .sort(),
      );
    if (signature(upper) === signature(lower)) return undefined;

    const wires = listIn(node.wires);
    const movePorts = (connections: Connection[], to: number): Fault['edits'] =>
      connections.flatMap(({ portPath }) =>
        portPath ? [{ node: node.z ?? '', path: portPath, set: to }] : [],
      );
    // A message sent to an output without wires leaves no point behind.
    const witnesses = [upper[0]?.reachedBy, lower[0]?.reachedBy];
    return {
      operator: 'SwapOutputs',
      replacement: `${this.outputLine(node, next, port).text}\n${this.outputLine(node, port, next).text}`,
      description: `outputs ${port + 1} and ${next + 1} were swapped`,
      identity: String(port),
      likeness: [signature(upper) + signature(lower)],
      edits: [
        set(node, ['wires', port], listIn(wires[next])),
        set(node, ['wires', next], listIn(wires[port])),
        ...movePorts(upper, next),
        ...movePorts(lower, port),
      ],
      reachedBy: witnesses.every((points) => points !== undefined)
        ? [...new Set(witnesses.flat())]
        : pointsThatWake(node, this.map),
    };
  }
}
