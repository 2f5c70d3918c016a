import type { HintContext, WayIn } from '../analysis/inputs/context';
import { entitiesIn } from '../analysis/inputs/entity';
import { Findings } from '../analysis/inputs/findings';
import { constantsOf, field, type InputTerm, type Value } from '../analysis/inputs/values';
import { readJsonata } from '../languages/jsonata/hints';
import type { JsonataNode } from '../languages/jsonata/syntax';
import { subflowOf, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { sendOnEachOutput } from '../node-types/node-type';
import { readQuery } from './embedded';
import { Memory } from './memory';
import { observes, type Roles } from './roles';
import { Topics } from './topics';
import { Variables, variableSettings } from './variables';

const MAX_VISITS = 4;
/** For all the messages of a round, which keeps the largest flow to about a second. Each gets a share. */
const STEPS_IN_A_ROUND = 200_000;
const STEPS_OF_A_MESSAGE = { least: 2000, most: 50_000, shares: 4 };

/** Undefined for an expression that does not parse. */
export type JsonataTrees = (expression: string) => JsonataNode | undefined;

interface Delivery {
  node: FlowNode;
  msg: Value;
  guard: InputTerm[];
  /** The subflow instances that it is in, the innermost last. */
  within: FlowNode[];
  /** The call that a `link out` node would return it to. */
  caller: Call | undefined;
}

type Call = Pick<Delivery, 'node' | 'within' | 'caller'>;

const isWithinCall = (call: Call | undefined, id: string): boolean =>
  call !== undefined && (call.node.id === id || isWithinCall(call.caller, id));

/** What every reading of a flow starts from. */
export interface Reading {
  roles: Roles;
  jsonata: JsonataTrees;
  /** The keys of the global context that the user has set. */
  givenGlobals: ReadonlySet<string>;
}

/** Takes messages along a flow's wires and links, through subflows, and has each node read them. */
export class MessageTracer {
  readonly findings = new Findings();
  readonly memory: Memory;
  /** By node: the most nodes that one of its own messages came to. */
  readonly fanOut = new Map<string, number>();
  private readonly variables: Variables;
  private readonly topics: Topics;
  private readonly seen = new Set<string>();
  private readonly entering: [node: FlowNode, within: FlowNode[], way: WayIn][] = [];
  private readonly entered = new Set<string>();
  private entities?: string[];
  /** The ways whose messages came to a node that reads context. */
  private readonly remembering = new Set<string>();
  private readonly settings = new Map<FlowNode, [setting: string, name: string][]>();
  private contextReads = 0;
  private stepsLeft = 0;

  /** `earlier` tells which topics the flow tells apart, and which context it writes. */
  constructor(
    private readonly reading: Reading,
    private readonly earlier?: MessageTracer,
  ) {
    const { live } = reading.roles.map;
    this.variables = new Variables(live);
    this.memory = new Memory(live.values(), reading.givenGlobals, earlier?.memory);
    this.topics = new Topics(earlier?.findings.inputs);
    this.round();
    if (!earlier || !this.memory.isWritten) return;
    // The second round knows what the first one left in context.
    for (const id of this.remembering) this.entered.delete(id);
    this.round();
  }

  private round(): void {
    const { roles } = this.reading;
    const nodes = [...roles.map.live.values()].filter(({ wires }) => wires);
    this.stepsLeft = STEPS_IN_A_ROUND;
    for (const saved of nodes) {
      const { readAtStart, ways } = roles.of(saved);
      for (const within of readAtStart || ways ? roles.placesOf(saved) : []) {
        this.follow(saved, within, (node, context) => {
          readAtStart?.(node, context);
          const found = ways?.(node, context) ?? [];
          // A first reading only has to follow the messages whose topics are open.
          if (this.earlier || this.topics.wereAskedFor(node.id)) found.forEach(context.enter);
          else for (const { form } of found) this.findings.input(form);
        });
      }
    }
    this.enterAll();
    // The nodes that no message came to still have constants, timers and inputs of their own.
    for (const saved of nodes) {
      if (this.seen.has(saved.id) || (roles.of(saved).ways && !roles.fed.has(saved.id))) continue;
      const [within = []] = roles.placesOf(saved);
      this.follow(saved, within, (node, context) => this.read(node, [], context));
    }
    this.enterAll();
  }

  private enterAll(): void {
    for (const [index, [source, within, { form, send }]] of this.entering.entries()) {
      const id = [form.id, source.id, ...within.map((instance) => instance.id)].join();
      if (this.entered.has(id)) continue;
      this.entered.add(id);
      const input = this.findings.input(form);
      input.fires.add(source.id);
      const given = field(input.index, []);
      const { contextReads } = this;
      const begin = (node: FlowNode, context: HintContext): void =>
        send ? send(given, context) : sendOnEachOutput(node, given, context);
      this.follow(source, within, begin, this.entering.length - index);
      if (this.contextReads > contextReads) this.remembering.add(id);
    }
    this.entering.length = 0;
  }

  private read(node: FlowNode, msg: Value, context: HintContext): void {
    const { roles } = this.reading;
    const language = roles.map.languages?.get(node.type);
    const query = language?.hints(textIn(node[language.setting]));
    if (query) readQuery(node, query, msg, context);
    else (roles.of(node).read ?? sendOnEachOutput)(node, msg, context);
  }

  /** The node as it runs, with the variables in its settings replaced where the flow defines them. */
  private started(saved: FlowNode, context: HintContext): FlowNode {
    const named = this.settings.get(saved) ?? variableSettings(saved);
    this.settings.set(saved, named);
    const node = this.reading.roles.wiredAsRun(saved);
    const settings = named.flatMap(([setting, name]) =>
      constantsOf(context.environment(name)).map((value) => [setting, String(value)] as const),
    );
    return settings.length > 0 ? { ...node, ...Object.fromEntries(settings) } : node;
  }

  private follow(
    source: FlowNode,
    place: FlowNode[],
    begin: (node: FlowNode, context: HintContext) => void,
    waiting = 1,
  ): void {
    const { findings, memory } = this;
    const { roles, jsonata } = this.reading;
    const { live } = roles.map;
    const queue: Delivery[] = [];
    const visits = new Map<string, number>();
    const { least, most, shares } = STEPS_OF_A_MESSAGE;
    let steps = Math.min(most, Math.max(least, (shares * this.stepsLeft) / Math.max(waiting, shares)));
    let inHand: Call | undefined;
    const deliver = (node: FlowNode | undefined, msg: Value, within: FlowNode[], caller = inHand): void => {
      const key = `${node?.id} ${within.at(-1)?.id} ${caller?.node.id}`;
      if (!node || (visits.get(key) ?? 0) >= MAX_VISITS) return;
      visits.set(key, (visits.get(key) ?? 0) + 1);
      queue.push({ node, msg, guard: findings.guard, within, caller });
    };
    const send = (node: FlowNode, port: number, msg: Value, within: FlowNode[]): void => {
      for (const { target } of roles.connections.get(node.id)?.get(port) ?? []) {
        const instance = within.at(-1);
        if (typeof target !== 'number') deliver(target, msg, within);
        else if (instance) send(instance, target, msg, within.slice(0, -1));
      }
    };
    const contextOf = (node: FlowNode, within: FlowNode[]): HintContext => {
      findings.reader = node.id;
      const context: HintContext = {
        findings,
        ask(form) {
          const input = findings.input(form);
          input.readBy.add(findings.reader);
          return field(input.index, []);
        },
        enter: (way) => void this.entering.push([node, within, way]),
        jsonata: (expression, msg, functions) =>
          readJsonata(expression, jsonata(expression), msg, context, functions),
        environment: (name) => this.variables.read(name, node, within, context),
        stored: (scope, key) => (++this.contextReads, memory.read(scope, key, node, within, context)),
        store: (scope, key, value) => memory.write(scope, key, value, node, within),
        send: (port, msg) => send(node, port, msg, within),
        call(nodeId, msg) {
          // A subroutine that calls itself is followed once.
          if (!isWithinCall(inHand, node.id))
            deliver(live.get(nodeId), msg, within, { node, within, caller: inHand });
          return live.has(nodeId);
        },
        answer(msg) {
          const call = inHand;
          if (!call) return;
          inHand = call.caller;
          send(call.node, 0, msg, call.within);
        },
        spend: () => --steps >= 0 && (--this.stepsLeft, true),
        linked: (setting) => live.get(textIn(node[setting])) ?? {},
        isFed: roles.fed.has(node.id),
        get isCaught() {
          return roles.isCaught(node);
        },
        observed: () => [...live.values()].filter((other) => observes(node, other)),
        topics: (filter) => this.topics.of(node.id, filter),
        namedEntities: () => (this.entities ??= entitiesIn(roles.plan.flow)),
      };
      return context;
    };

    findings.guard = [];
    const first = contextOf(source, place);
    begin(this.started(source, first), first);
    for (const { node, msg, guard, within, caller } of queue) {
      findings.guard = guard;
      inHand = caller;
      this.seen.add(node.id);
      const subflow = live.get(subflowOf(node) ?? '');
      if (subflow) {
        if (!within.includes(node)) send(subflow, 0, msg, [...within, node]);
        continue;
      }
      const context = contextOf(node, within);
      this.read(this.started(node, context), msg, context);
    }
    // The last node is the furthest from the source.
    findings.prefer(queue.at(-1)?.guard ?? []);
    this.fanOut.set(source.id, Math.max(this.fanOut.get(source.id) ?? 0, queue.length));
  }
}
