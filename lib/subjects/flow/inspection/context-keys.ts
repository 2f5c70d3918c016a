// Which nodes read and write each key of context, as far as the flow's text shows.
import type { Doubt } from '../../../kernel/subject/evidence';
import { quoted } from '../analysis/conditions/log';
import { contextInCode, contextInSettings, type ContextUse } from '../dependencies/focus/context-use';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import type { FlowPlan } from '../plan';
import { isMisspelling } from './spelling';

/** A larger file is often one of several, or one of a kit, whose global keys are set elsewhere. */
const SMALL_FLOW = 40;
const MOST_KNOWN = 20_000;

type Use = ContextUse & { node: FlowNode; name: string; isWhole: boolean };

function usesIn(node: FlowNode, mayWrite: boolean): Use[] {
  const uses = nodeTypeOf(node).code
    ? (['func', 'initialize', 'finalize'] as const).flatMap((field) => contextInCode(node, field))
    : contextInSettings(node, mayWrite);
  return uses.map((use) => {
    const [name = '', ...rest] = use.prefix.replace(/^(\$parent\.)+/, '').split('.');
    return { ...use, node, name, isWhole: rest.length > 0 };
  });
}

const names = (use: Use, name: string): boolean =>
  use.isWhole ? use.name === name : name.startsWith(use.name);
const labelOf = ({ scope, name }: Use): string => quoted(`${scope}.${name}`);

export class ContextKeys {
  private readonly uses: Use[];
  private readonly writes: Use[];
  private readonly known = new Map<string, string[]>();
  private readonly subflows: Set<string | undefined>;

  constructor(private readonly plan: FlowPlan) {
    const standIns = new Set(plan.undecidedTypes);
    // Other tabs and disabled nodes count, so that a part of a flow is not blamed for the rest.
    this.uses = plan.file.nodes.flatMap((node) =>
      usesIn(node, plan.runsForReal(node) || standIns.has(node.type)),
    );
    this.writes = this.uses.filter(({ writes }) => writes);
    this.subflows = new Set(plan.ofType('subflow').map(({ id }) => id));
  }

  /** The nodes that store a value under the name which `reader` uses, those of its own tab first. */
  writersOf(scope: ContextUse['scope'] | 'context', name: string, reader: string): string[] {
    if (scope === 'context') return [reader];
    const key = `${scope} ${reader} ${name}`;
    const writers = this.known.get(key) ?? this.findWriters(scope, name, reader);
    if (this.known.size < MOST_KNOWN) this.known.set(key, writers);
    return writers;
  }

  private findWriters(scope: ContextUse['scope'], name: string, reader: string): string[] {
    const [node] = this.plan.inOrder([reader]);
    const writers = this.writes.filter(
      (use) =>
        use.sets && use.name !== '' && use.scope === scope && names(use, name) && this.sharesScope(use, node),
    );
    const nearest = writers.toSorted(
      (one, other) => Number(other.node.z === node?.z) - Number(one.node.z === node?.z),
    );
    return [...new Set(nearest.map((use) => use.node.id))];
  }

  /** Keys that are read and never written. `given`: the global keys that the user's settings have. */
  doubts(live: ReadonlyMap<string, FlowNode>, given: ReadonlySet<string>): Doubt[] {
    const reads = this.uses.filter(
      ({ reads, isWhole, node, scope, name }) =>
        reads &&
        isWhole &&
        live.has(node.id) &&
        !(scope === 'global' && (name === 'homeassistant' || given.has(name))),
    );
    const seen = new Set<string>();
    return reads.flatMap((read) => {
      const id = `${read.scope} ${read.scope === 'flow' ? read.node.z : ''} ${read.name}`;
      return seen.size < seen.add(id).size ? (this.doubtOf(read) ?? []) : [];
    });
  }

  private doubtOf(read: Use): Doubt | undefined {
    const writes = this.writes.filter(({ sets }) => sets);
    const inScope = writes.filter((use) => use.scope === read.scope && this.sharesScope(use, read.node));
    const matching = inScope.filter((use) => names(use, read.name));
    const doubt = (text: string, cure: string): Doubt => ({
      kind: 'dead',
      element: read.node.id,
      key: `${read.scope}.${read.name}`,
      text: `reads ${labelOf(read)}${text}`,
      cure,
    });
    const by = (use: Use): string => this.plan.placeOf(use.node.id);
    const [first] = matching;
    if (first) {
      const isApart = (use: Use): boolean =>
        use.store !== undefined && read.store !== undefined && use.store !== read.store;
      const storeOf = ({ store }: Use): string => (store ? `the store "${store}"` : 'the default store');
      if (!matching.every(isApart) || this.isOneStore(read, first)) return undefined;
      const text = ` from ${storeOf(read)}, and ${by(first)} writes it to ${storeOf(first)}`;
      return doubt(text, 'Name the same store in both nodes.');
    }
    const near = inScope.find((use) => use.isWhole && isMisspelling(use.name, read.name));
    if (near)
      return doubt(`, which nothing writes; ${by(near)} writes ${labelOf(near)}`, 'Use one spelling.');
    const namesake = writes.find((use) => use.isWhole && use.name === read.name);
    if (namesake) {
      const where = namesake.scope === read.scope ? ' on another tab' : '';
      const text = `, which nothing writes; ${by(namesake)} writes ${labelOf(namesake)}${where}`;
      return doubt(text, 'Use the same context in both nodes. Each tab has a flow context of its own.');
    }
    // Node-RED's settings may give a global key, and a module is one as a rule.
    if (read.scope === 'global' && (read.isCalled || this.plan.file.nodes.length > SMALL_FLOW))
      return undefined;
    return doubt(', which nothing in the flow writes', 'Set it before it is read, or remove the read.');
  }

  /** With no settings, any store that the flow names may be the default one. */
  private isOneStore(one: Use, other: Use): boolean {
    return [one.store, other.store].every((store) => /^(|default|memory\w*)$/i.test(store ?? ''));
  }

  /** By `$parent`, a subflow may reach the flow context of any tab. */
  private sharesScope({ scope, node, prefix }: Use, other?: FlowNode): boolean {
    const reachesOut = this.subflows.has(node.z) && (prefix === '' || prefix.startsWith('$parent'));
    return scope === 'global' || node.z === other?.z || reachesOut || this.subflows.has(other?.z);
  }
}
