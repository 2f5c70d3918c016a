import { Findings, type HintContext } from '../analysis/inputs/findings';
import { constant, either, type InputTerm, type Value } from '../analysis/inputs/values';
import { findConnections, type Connections } from '../connections';
import { readJsonata } from '../languages/jsonata/hints';
import type { JsonataNode } from '../languages/jsonata/syntax';
import { addTo } from '../../../base/structures/groups';
import { numberIn, objectsIn, subflowOf, textIn, type FlowMap } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import { sendOnEachOutput } from '../node-types/node-type';
import { readQuery } from './embedded';

const MAX_VISITS = 4;
/** For each message that is followed, and for all of them. They keep the largest flow to seconds. */
const MAX_STEPS = 50_000;
const MAX_STEPS_IN_ALL = 1_000_000;

/** Undefined for an expression that does not parse. */
export type JsonataTrees = (expression: string) => JsonataNode | undefined;

interface Delivery {
  node: FlowNode;
  msg: Value;
  guard: InputTerm[];
  /** The subflow instances that it is in, the innermost last. */
  within: FlowNode[];
}

/** Takes messages along a flow's wires and links, through subflows, and has each node read them. */
export class MessageTracer {
  private readonly connections: Connections;
  private readonly variables = new Map<string, Value[]>();
  private readonly seen = new Set<FlowNode>();
  private stepsInAll = 0;

  constructor(
    private readonly map: FlowMap,
    private readonly findings: Findings,
    private readonly jsonata: JsonataTrees,
  ) {
    this.connections = findConnections(map);
    for (const { name, value, type } of [...map.live.values()].flatMap(({ env }) => objectsIn(env))) {
      const text = textIn(value);
      // Texts may be secrets.
      const known = type === 'bool' ? text === 'true' : type === 'cred' ? undefined : numberIn(text);
      if (known !== undefined) addTo(this.variables, textIn(name), constant(known));
    }
  }

  /** What the flow does by itself. */
  start(): void {
    for (const node of this.map.live.values()) {
      const { readAtStart } = nodeTypeOf(node);
      if (readAtStart) this.follow(node, (context) => readAtStart(node, context));
    }
  }

  send(source: FlowNode, msg: Value): void {
    this.follow(source, (context) => source.wires?.forEach((_, port) => context.send(port, msg)));
  }

  /** The nodes that no message came to still have constants and timers. */
  readRest(): void {
    for (const node of this.map.live.values()) {
      if (!this.seen.has(node) && node.wires) this.follow(node, (context) => this.read(node, [], context));
    }
  }

  private read(node: FlowNode, msg: Value, context: HintContext): void {
    const language = this.map.languages?.get(node.type);
    const query = language?.hints(textIn(node[language.setting]));
    if (query) readQuery(node, query, msg, context);
    else (nodeTypeOf(node).read ?? sendOnEachOutput)(node, msg, context);
  }

  private follow(source: FlowNode, begin: (context: HintContext) => void): void {
    const { findings } = this;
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
    const contextOf = (node: FlowNode, within: FlowNode[]): HintContext => {
      const context: HintContext = {
        findings,
        jsonata: (expression, msg) => readJsonata(expression, this.jsonata(expression), msg, context),
        environment: (name) => either(...(this.variables.get(name) ?? [])),
        send: (port, msg) => send(node, port, msg, within),
        deliver: (nodeId, msg) => deliver(this.map.live.get(nodeId), msg, within),
        spend: () => ++steps <= MAX_STEPS && ++this.stepsInAll <= MAX_STEPS_IN_ALL,
      };
      return context;
    };

    findings.guard = [];
    begin(contextOf(source, []));
    for (const { node, msg, guard, within } of queue) {
      findings.guard = guard;
      this.seen.add(node);
      const subflow = this.map.live.get(subflowOf(node) ?? '');
      if (subflow) send(subflow, 0, msg, [...within, node]);
      else this.read(node, msg, contextOf(node, within));
    }
  }
}
