// Finds the part of a flow that a scenario's `focus` names.
import { memoizedLately } from '../../../../base/structures/memo';
import { InputError } from '../../../../base/input/input-error';
import type { Mutant } from '../../../../kernel/subject/mutant';
import { isWiredNode } from '../../model/complete-flow';
import { applyMutant, MUTANTS_IN_TURN, type Edit } from '../../model/edits';
import type { FlowNode } from '../../model/flow-node';
import type { FlowPlan } from '../../plan';
import type { Facts } from './facts';
import { Graph, Layout, type Unit } from './graph';
import { FocusedPart } from './part';

export type { FocusedPart };

const MOST_PARTS_KEPT = 2000;

export class Focuses {
  readonly graph: Graph;
  private readonly parts = new Map<string, FocusedPart>();
  /** By the mutant's edits, as it runs on several scenarios. */
  private readonly widenedBy = memoizedLately(
    (edits: string) => this.widen(JSON.parse(edits) as Edit[]),
    MUTANTS_IN_TURN,
  );

  constructor(private readonly plan: FlowPlan) {
    this.graph = new Graph(new Layout(plan));
  }

  /** A mutant's part is the original's and whatever its edit newly leads to. `isWider`: it may lead to something. */
  partFor(entries: FlowNode[], mutant?: Mutant): { part: FocusedPart; isWider: boolean } {
    const wider = mutant && this.widenedBy(JSON.stringify(mutant.change));
    if (wider) {
      const part = new FocusedPart(wider.graph, this.unitsOf(entries, wider.graph), wider.configs);
      return { part, isWider: true };
    }
    const key = entries.map(({ id }) => id).join('\n');
    let part = this.parts.get(key);
    if (!part) {
      if (this.parts.size === MOST_PARTS_KEPT) this.parts.clear();
      this.parts.set(key, (part = new FocusedPart(this.graph, this.unitsOf(entries, this.graph))));
    }
    return { part, isWider: false };
  }

  private unitsOf(entries: FlowNode[], graph: Graph): Unit[] {
    return entries.flatMap(({ id }) => {
      const units = graph.holding(id);
      if (units.length > 0) return units;
      throw new InputError(
        `focus: ${this.plan.placeOf(id)} is not running: it is disabled, or not on the tab under test`,
      );
    });
  }

  private widen(change: Edit[]): { graph: Graph; configs: FlowNode[] } | undefined {
    const { layout } = this.graph;
    const ids = new Set(change.map(({ node }) => node));
    const originals = [...ids].flatMap((id) => layout.nodes.get(id) ?? []).filter(isWiredNode);
    const added = new Map<Unit, Facts[]>();
    const configs: FlowNode[] = [];
    applyMutant(originals, { change }).forEach((node, index) => {
      const [before, facts] = [layout.factsOf(originals[index] as FlowNode), layout.freshFacts(node)];
      const needs = layout.configsNamed(facts.names.filter((name) => !before.names.includes(name)));
      configs.push(...needs);
      if (needs.length === 0 && !addsTo(before, facts)) return;
      for (const unit of this.graph.holding(node.id)) added.set(unit, [...(added.get(unit) ?? []), facts]);
    });
    const widen = (unit: Unit): Unit =>
      added.has(unit) ? { ...unit, facts: [...unit.facts, ...(added.get(unit) ?? [])] } : unit;
    return added.size > 0 ? { graph: new Graph(layout, layout.units.map(widen)), configs } : undefined;
  }
}

function addsTo(before: Facts, after: Facts): boolean {
  return (Object.keys(after) as (keyof Facts)[]).some((key) => {
    const [old, now] = [before[key], after[key]];
    if (!Array.isArray(old) || !Array.isArray(now)) return now === true && old === false;
    if (key === 'names' || now.length === 0) return false;
    const known = new Set(old.map((item) => JSON.stringify(item)));
    return now.some((item) => !known.has(JSON.stringify(item)));
  });
}
