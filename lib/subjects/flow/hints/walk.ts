import type { FlowNode } from '../model/flow-node';
import { findConnections, type Connections } from '../mutants/connections';
import { append, listIn, objectsIn, subflowOf, textIn, type FlowMap } from '../model/flow-map';
import { numberIn } from '../mutants/numbers';
import type { Findings } from './findings';
import { injectedBy, readCode, readNode } from './nodes';
import type { Surroundings } from './surroundings';
import { constant, either, type InputTerm, type Value } from './values';

const MAX_VISITS = 4;
/** For each message that is followed, and for all of them. They keep the largest flow to seconds. */
const MAX_STEPS = 50_000;
const MAX_STEPS_IN_ALL = 1_000_000;

interface Delivery {
  node: FlowNode;
  msg: Value;
  guard: InputTerm[];
  /** The subflow instances that it is in, the innermost last. */
  within: FlowNode[];
}

/** Takes messages along a flow's wires and links, through subflows, and has each node read them. */
export class Walk {
  private readonly connections: Connections;
  private readonly variables = new Map<string, Value[]>();
  private readonly seen = new Set<FlowNode>();
  private stepsInAll = 0;

  constructor(
    private readonly map: FlowMap,
    private readonly findings: Findings,
    private readonly jsonata: Surroundings['jsonata'],
  ) {
    this.connections = findConnections(map);
    for (const { name, value, type } of [...map.live.values()].flatMap(({ env }) => objectsIn(env))) {
      const text = textIn(value);
      // Texts may be secrets.
      const known = type === 'bool' ? text === 'true' : type === 'cred' ? undefined : numberIn(text);
      if (known !== undefined) append(this.variables, textIn(name), constant(known));
    }
  }

  /** What the flow does by itself. */
  start(): void {
    for (const node of this.map.live.values()) {
      if (node.type === 'function' && node.initialize)
        this.follow(node, (around) => readCode(node, 'initialize', [], around));
      if (node.type === 'inject') this.follow(node, (around) => around.send(0, injectedBy(node, around)));
    }
  }

  send(source: FlowNode, msg: Value): void {
    this.follow(source, (around) => source.wires?.forEach((_, port) => around.send(port, msg)));
  }

  /** The nodes that no message came to still have constants and timers. */
  readRest(): void {
    for (const node of this.map.live.values()) {
      if (!this.seen.has(node) && node.wires) this.follow(node, (around) => readNode(node, [], around));
    }
  }

  private follow(source: FlowNode, begin: (around: Surroundings) => void): void {
    const { findings } = this;
    const { languages } = this.map;
    const queue: Delivery[] = [];
    const visits = new Map<FlowNode, number>();
    let steps = 0;
    const deliver = (node: FlowNode | undefined, msg: Value, within: FlowNode[]): void => {
      if (!node || (visits.get(node) ?? 0) >= MAX_VISITS) return;
      visits.set(node, (visits.get(node) ?? 0) + 1);
      queue.push({ node, msg, guard: findings.guard, within });
    };
    const send = (node: FlowNode, port: number, msg: Value, within: FlowNode[]): void => {
      for (const { target } of this.connections.get(node.id)?.get(port) ?? []) {
        const instance = within.at(-1);
        if (typeof target !== 'number') deliver(target, msg, within);
        else if (instance) send(instance, target, msg, within.slice(0, -1));
      }
    };
    const around = (node: FlowNode, within: FlowNode[]): Surroundings => ({
      findings,
      jsonata: this.jsonata,
      query(holder) {
        const language = languages?.get(holder.type);
        return language?.hints(textIn(holder[language.setting]));
      },
      environment: (name) => either(...(this.variables.get(name) ?? [])),
      send: (port, msg) => send(node, port, msg, within),
      spend: () => ++steps <= MAX_STEPS && ++this.stepsInAll <= MAX_STEPS_IN_ALL,
    });

    findings.guard = [];
    begin(around(source, []));
    for (const { node, msg, guard, within } of queue) {
      findings.guard = guard;
      this.seen.add(node);
      const subflow = this.map.live.get(subflowOf(node) ?? '');
      if (node.type === 'link call') deliver(this.map.live.get(textIn(listIn(node.links)[0])), msg, within);
      if (subflow) send(subflow, 0, msg, [...within, node]);
      else readNode(node, msg, around(node, within));
    }
  }
}
