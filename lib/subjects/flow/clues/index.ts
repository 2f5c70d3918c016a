// One run that learns what would have taken it further.
import type { NodeAPI } from 'node-red';
import { digest } from '../../../base/structures/digests';
import type { SubjectOutcome } from '../../../kernel/subject';
import { ConditionLog } from '../analysis/conditions/log';
import { attempt } from '../analysis/terms/term';
import type { CodeClues } from '../languages/javascript/clues';
import type { Marks } from '../languages/javascript/instrument';
import { JsonataClues, type PartListener } from '../languages/jsonata/clues';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import type { FlowPlan } from '../plan';
import { fileId, type LiveNode, type Message } from '../runtime/internals';
import type { ClueScope, NodeClues } from '../settings/clues';
import { ContextClues } from './context';

interface NodePlan {
  code?: CodeClues;
  settings?: NodeClues;
  expressions: Map<string, JsonataClues>;
}

/** Kept for as long as the node is, so the places of a mutant are soon forgotten. */
const plans = new WeakMap<FlowNode, NodePlan>();
const instrumented = new WeakMap<FlowNode, FlowNode>();

function planOf(node: FlowNode): NodePlan {
  let plan = plans.get(node);
  if (!plan) {
    const { code, clues } = nodeTypeOf(node);
    plan = {
      code: code?.clues(node),
      settings: attempt(() => clues?.(node), undefined),
      expressions: new Map(),
    };
    plans.set(node, plan);
  }
  return plan;
}

export class FlowClues {
  readonly log: ConditionLog;
  readonly context = new ContextClues(() => this.busy);
  /** The element that got the latest message, or worked out the latest expression. */
  private busy = '';
  private readonly nodes = new Map<string, FlowNode>();
  private readonly listeners = new Map<string, object | undefined>();
  private readonly scopes = new Map<LiveNode, ClueScope>();

  /** `flow` is what runs, before it is instrumented. */
  constructor(
    flow: FlowNode[],
    private readonly util: Pick<NodeAPI['util'], 'evaluateNodeProperty'>,
    now: () => number,
  ) {
    this.log = new ConditionLog(now);
    for (const node of flow) this.nodes.set(node.id, node);
  }

  /** `covered` has the calls that report coverage, and those of a watch, whose marks `watching` gives. */
  instrument(covered: FlowNode[], watching: (nodeId: string) => Marks | undefined): FlowNode[] {
    return covered.map((node) => {
      const code = nodeTypeOf(node).code && this.planOf(node.id)?.code;
      if (!code) return node;
      const func = code.code(watching(node.id));
      // What is worked out later for a node is kept by its identity.
      if (instrumented.get(node)?.func !== func) instrumented.set(node, { ...node, func });
      return instrumented.get(node) as FlowNode;
    });
  }

  codeListener(nodeId: string): object | undefined {
    if (!this.listeners.has(nodeId))
      this.listeners.set(nodeId, this.planOf(nodeId)?.code?.listener(this.log));
    return this.listeners.get(nodeId);
  }

  received(node: LiveNode, msg: Message): void {
    this.busy = fileId(node);
    const settings = this.planOf(this.busy)?.settings;
    if (!settings) return;
    const scope = this.scopeOf(node, msg);
    scope.results.clear();
    attempt(() => settings.received?.(scope), undefined);
  }

  partListener(node: LiveNode, expression: string): PartListener | undefined {
    this.busy = fileId(node);
    const { expressions } = this.planOf(fileId(node)) ?? {};
    if (expressions && !expressions.has(expression))
      expressions.set(expression, new JsonataClues(fileId(node), digest(expression)));
    const listener = expressions?.get(expression)?.listener(this.log);
    return listener && ((part, input, value) => attempt(() => listener(part, input, value), undefined));
  }

  evaluated(node: LiveNode, msg: Message, expression: string, result: unknown): void {
    const settings = this.planOf(fileId(node))?.settings;
    if (!settings?.evaluated) return;
    const scope = this.scopeOf(node, msg);
    scope.results.set(expression, result);
    attempt(() => settings.evaluated?.(expression, scope), undefined);
  }

  /** Adds the goals that the run met to the points that it reached. */
  outcome(reached: Iterable<string>, plan: FlowPlan): Pick<SubjectOutcome, 'reached' | 'clues' | 'stored'> {
    const { log, context } = this;
    context.reportReads(log, plan);
    const clues = log.clues().map((clue) => context.withKeys(clue));
    return { reached: [...reached, ...log.goalsMet()], clues, stored: context.stored() };
  }

  private planOf(nodeId: string): NodePlan | undefined {
    const node = this.nodes.get(nodeId);
    return node && planOf(node);
  }

  private scopeOf(node: LiveNode, msg: Message): ClueScope {
    const scope: ClueScope = this.scopes.get(node) ?? {
      node,
      msg,
      log: this.log,
      results: new Map(),
      partResults: new Map(),
      read: (value, type) => this.util.evaluateNodeProperty(value, type, node, scope.msg) as unknown,
    };
    this.scopes.set(node, scope);
    scope.msg = msg;
    return scope;
  }
}
