import { quote } from '../../../base/text/splice';
import { listIn } from '../../../base/input/json';
import {
  concat,
  replaceable,
  type Alternative,
  type Excerpt,
  type Mutation,
} from '../analysis/mutations/excerpt';
import { findConnections, pointsThatWake, type Connection } from '../connections';
import { remove, set } from '../model/edits';
import { objectsIn, subflowOf, type FlowMap } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { NodeName } from '../names';
import { nodeTypeOf } from '../node-types';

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

  isFed(node: FlowNode): boolean {
    return this.fed.has(node);
  }

  /** The line that names the node's type, where a bypass shows. */
  heading(node: FlowNode): Excerpt {
    const heading = `${subflowOf(node) === undefined ? node.type : 'subflow instance'} ${node.id}`;
    if (!this.canBypass(node)) return concat([heading]);
    const route = this.outputCount(node) > 1 ? 'straight to output 1' : 'straight through';
    return replaceable(heading, [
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
  outputs(node: FlowNode): Excerpt {
    const lines = Array.from({ length: this.outputCount(node) }, (_, port) => this.outputLine(node, port));
    const { text, mutations } = concat(lines, '\n');
    let start = 0;
    lines.forEach((line, port) => {
      const next = lines[port + 1];
      const swap = next && this.swap(node, port);
      if (swap) mutations.push({ ...swap, start, end: start + line.text.length + 1 + next.text.length });
      start += line.text.length + 1;
    });
    return { text, mutations };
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
    return !this.map.isHarness(target) && !nodeTypeOf(target).isSwitchedOff?.(target);
  }

  private canBypass(node: FlowNode): boolean {
    const { bypass } = nodeTypeOf(node);
    if (bypass === 'never' || node.type === 'subflow' || this.map.isSource(node)) return false;
    const subflow = this.map.live.get(subflowOf(node) ?? '');
    const hasInput = bypass === 'always' || this.fed.has(node) || objectsIn(subflow?.in).length > 0;
    return hasInput && this.leaving(node, 0).some((connection) => this.matters(connection));
  }

  private targetName(sender: FlowNode, { target, isLink }: Connection): string {
    if (typeof target === 'number') return `subflow output ${target + 1}`;
    const name = this.names.get(target.id);
    return (isLink && target.z !== sender.z ? name?.place : name?.label) ?? target.id;
  }

  private outputLine(node: FlowNode, port: number, shownAs = port): Excerpt {
    const output = node.type === 'subflow' ? 'input' : `output ${shownAs + 1}`;
    const origin = this.outputCount(node) > 1 || node.type === 'subflow' ? ` from ${output}` : '';
    const targets = this.leaving(node, port).map((connection) => {
      const name = this.targetName(node, connection);
      const drop = {
        operator: 'DropWire',
        replacement: '(dropped)',
        description: `the ${connection.isLink ? 'link' : 'wire'}${origin} to ${quote(name)} was dropped`,
        identity: `${port} ${targetKey(connection)}`,
        edits: connection.cut,
        reachedBy: connection.reachedBy,
      };
      return replaceable(name, this.matters(connection) ? [drop] : []);
    });
    return concat([`${output} → `, targets.length > 0 ? concat(targets, ', ') : 'nothing']);
  }

  private swap(node: FlowNode, port: number): Alternative | undefined {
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
    const movePorts = (connections: Connection[], to: number): Mutation['edits'] =>
      connections.flatMap(({ portPath }) =>
        portPath ? [{ node: node.z ?? '', path: portPath, set: to }] : [],
      );
    // A message sent to an output without wires leaves no point behind.
    const pointsBefore = [upper[0]?.reachedBy, lower[0]?.reachedBy];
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
      reachedBy: pointsBefore.every((points) => points !== undefined)
        ? [...new Set(pointsBefore.flat())]
        : pointsThatWake(node, this.map),
    };
  }
}
