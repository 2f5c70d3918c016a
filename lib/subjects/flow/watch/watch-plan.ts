import type { Mutant } from '../../../kernel/subject/mutant';
import { attempt } from '../analysis/terms/term';
import type { CodeWatch } from '../languages/javascript/watch';
import type { CodeSite } from '../languages/javascript/watch/sites';
import { applyMutant, type Edit } from '../model/edits';
import { memoizedWeakly } from '../../../base/structures/memo';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import type { SourceSupport } from '../node-types/node-type';
import type { NodeWatch, SettingsMutant, WatchTools } from '../settings/watch';

/** A setting such as `${LIMIT}`, which the running node has with another value than the file. */
const FILLED_AT_DEPLOY = /"\$(\{[^"]+\}|\([^"]+\))"/;

export interface WatchedNode {
  /** The mutants that are judged by their values. The others are known only by how often their place is reached. */
  judged: Set<string>;
  /** Gives a function node the calls that watch it. */
  instrument?(covered: FlowNode): FlowNode;
  marks?: CodeWatch['marks'];
  settings?: NodeWatch;
  whenPressed?: SourceSupport['whenPressed'];
}

/** How to watch each mutant of a flow. A node is worked out when it is first asked for, and then kept. */
export class WatchPlan {
  private readonly mutants = new Map<string, Mutant>();
  readonly sites: CodeSite[] = [];
  private readonly nodes: Map<string, FlowNode>;
  private readonly byElement = new Map<string, Mutant[]>();
  private readonly watched = new Map<string, WatchedNode>();

  constructor(
    flow: FlowNode[],
    private readonly list: (nodeId: string) => Mutant[],
    private readonly tools: WatchTools,
  ) {
    this.nodes = new Map(flow.map((node) => [node.id, node]));
  }

  /** Those of the ids that belong to the running nodes. The mutants of the other nodes are never listed. */
  find(ids: string[], running: FlowNode[]): Mutant[] {
    const elements = new Set(running.map(({ id }) => id));
    const unlisted = elements.values();
    return ids.flatMap((id) => {
      for (let next; !this.mutants.has(id) && !(next = unlisted.next()).done;) this.mutantsOf(next.value);
      const mutant = this.mutants.get(id);
      return mutant && elements.has(mutant.element) ? mutant : [];
    });
  }

  private mutantsOf(nodeId: string): Mutant[] {
    let own = this.byElement.get(nodeId);
    if (own) return own;
    own = this.list(nodeId).filter(({ invalid }) => invalid === undefined);
    this.byElement.set(nodeId, own);
    for (const mutant of own) this.mutants.set(mutant.id, mutant);
    return own;
  }

  of(nodeId: string): WatchedNode {
    const watched = this.watched.get(nodeId) ?? this.plan(this.nodes.get(nodeId));
    this.watched.set(nodeId, watched);
    return watched;
  }

  private plan(node: FlowNode | undefined): WatchedNode {
    if (!node) return { judged: new Set() };
    const own = this.mutantsOf(node.id);
    const { code, watch, source } = nodeTypeOf(node);
    if (code) {
      const watched = code.watch(node, own, (site) => this.sites.push(site) - 1);
      const instrument = memoizedWeakly((covered: FlowNode) => ({ ...covered, ...watched.code }));
      return { judged: new Set(watched.judged), instrument, marks: watched.marks };
    }
    const canWatch = watch && !FILLED_AT_DEPLOY.test(JSON.stringify(node));
    const mutants = (): SettingsMutant[] => own.map((mutant) => settingsMutant(node, mutant));
    // A node with an expression that does not parse handles no messages.
    const settings = canWatch ? attempt(() => watch(node, mutants(), this.tools), undefined) : undefined;
    return { judged: new Set(settings?.judged), settings, whenPressed: source?.whenPressed };
  }
}

function settingsMutant(node: FlowNode, mutant: Mutant): SettingsMutant {
  const paths = (mutant.change as Edit[]).map(({ path }) => path);
  const [edited = node] = applyMutant([node], mutant);
  const keys = paths.map(([key]) => String(key));
  return { id: mutant.id, operator: mutant.operator, path: paths[0] ?? [], keys, edited };
}
