import type { Mutant } from '../../../kernel/subject/mutant';
import type { FlowNode } from '../model/flow-node';
import { instrument } from '../mutants/code/instrument';
import { parseCode } from '../mutants/code/syntax';
import { applyMutant, type Edit } from '../model/edits';
import { append, textIn } from '../model/flow-map';
import { watchChange } from './change';
import { CodeSites, type CodeMutant, type CodeSite } from './code-sites';
import { watchModes } from './modes';
import type { NodeWatch, SettingsMutant, WatchMaker, WatchTools } from './node-watch';
import { watchSwitch } from './switch';
import { attempt } from './term';

const MAKERS = new Map<string, WatchMaker>([
  ['switch', watchSwitch],
  ['change', watchChange],
  ['trigger', watchModes],
  ['delay', watchModes],
  ['rbe', watchModes],
]);

/** Code that may give names, built-ins or a pattern's last match a meaning that terms do not know. */
const BENDS_THE_LANGUAGE =
  /(String|Number|Boolean|Array)\.prototype|Object\.prototype(?!\.hasOwnProperty\.call)|RegExp[.[]|(?<![.\w])with\s*\(|\.stack\b/;

/** A setting such as `${LIMIT}`, which the running node has with another value than the file. */
const FILLED_AT_DEPLOY = /"\$(\{[^"]+\}|\([^"]+\))"/;

export interface WatchedNode {
  /** The mutants that are judged by their values. The others are known only by how often their place is reached. */
  judged: Set<string>;
  /** A function node's code, with the calls that watch it. */
  code?: Partial<Record<'func' | 'initialize', string>>;
  settings?: NodeWatch;
}

/** How to watch each mutant of a flow. A node is worked out when it is first asked for, and then kept. */
export class WatchPlan {
  readonly mutants = new Map<string, Mutant>();
  readonly sites: CodeSite[] = [];
  private readonly nodes: Map<string, FlowNode>;
  private readonly byElement = new Map<string, Mutant[]>();
  private readonly watched = new Map<string, WatchedNode>();

  constructor(
    flow: FlowNode[],
    mutants: Mutant[],
    private readonly tools: WatchTools,
  ) {
    this.nodes = new Map(flow.map((node) => [node.id, node]));
    for (const mutant of mutants.filter(({ invalid }) => invalid === undefined)) {
      this.mutants.set(mutant.id, mutant);
      append(this.byElement, mutant.element, mutant);
    }
  }

  of(nodeId: string): WatchedNode {
    const watched = this.watched.get(nodeId) ?? this.plan(this.nodes.get(nodeId));
    this.watched.set(nodeId, watched);
    return watched;
  }

  private plan(node: FlowNode | undefined): WatchedNode {
    if (node?.type === 'function') return this.planCode(node);
    const make = MAKERS.get(node?.type ?? '');
    if (!node || !make || FILLED_AT_DEPLOY.test(JSON.stringify(node))) return { judged: new Set() };
    const mutants = (this.byElement.get(node.id) ?? []).flatMap((mutant): SettingsMutant[] => {
      const [{ path = [] } = {}] = mutant.change as Edit[];
      const [edited = node] = applyMutant([node], mutant);
      return [{ id: mutant.id, operator: mutant.operator, path, edited }];
    });
    // A node with an expression that does not parse handles no messages.
    const settings = attempt(() => make(node, mutants, this.tools), undefined);
    return { judged: new Set(settings?.judged), settings };
  }

  private planCode(node: FlowNode): WatchedNode {
    const watched: Required<Omit<WatchedNode, 'settings'>> = { judged: new Set(), code: {} };
    if (BENDS_THE_LANGUAGE.test(textIn(node.initialize) + textIn(node.func))) return watched;
    for (const field of ['func', 'initialize'] as const) {
      const mutants = (this.byElement.get(node.id) ?? []).flatMap(
        ({ id, operator, change }): CodeMutant[] => {
          const [edit] = change as Edit[];
          return edit?.path[0] === field && 'splice' in edit ? [{ id, operator, ...edit.splice }] : [];
        },
      );
      const syntax = mutants.length > 0 ? parseCode(textIn(node[field]), field) : undefined;
      if (!syntax) continue;
      const { judged, marks } = new CodeSites(syntax, mutants, (site) => this.sites.push(site) - 1);
      for (const id of judged) watched.judged.add(id);
      watched.code[field] = instrument(syntax, field === 'func' ? node.id : undefined, marks);
    }
    return watched;
  }
}
