// Which nodes can affect which, as far as that shows before a run. footprint.ts has what only a run shows.
import path from 'node:path';
import v8 from 'node:v8';
import { readSource } from '../../../base/input/files';
import { longDigest } from '../../../base/structures/digests';
import { grouper } from '../../../base/structures/groups';
import type { Part } from '../../../kernel/subject';
import { isWiredNode } from '../model/complete-flow';
import { hasLifecycleCode } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { LOOKS } from '../model/looks';
import type { FlowOptions } from '../model/options';
import { nodeTypeOf } from '../node-types';
import type { TypeTies } from '../node-types/node-type';
import { FlowPlan } from '../plan';
import type { ContextSetup } from '../runtime/context-stores';

/** Any hint of shared context, of a link call, of code that makes code, or of a setting filled in at deploy. */
const REACHES_OUT = /flow|global|linkcall|eval|Function|(context|this)\s*\[|"\$[{(]/;
/** What only the editor shows. */
/** Stands for all that nodes share besides wires: context, links, subflows and the state of mocks. */
const SHARED = '';

const tiesOf = (node: FlowNode): TypeTies => nodeTypeOf(node).ties ?? {};

/** Node-RED's manifest pins its own packages. The context is taken as it came out of the settings or the guess. */
export function platformOf({ nodeRed }: FlowOptions, context: ContextSetup): string {
  const state = v8.serialize([context.persistent, context.defaultStore, context.globals()]);
  return longDigest([readSource(path.join(nodeRed, 'package.json')).text, state.toString('base64')]);
}

export class Ties {
  /** By id, in the flow's order. */
  readonly nodes: Map<string, FlowNode>;
  readonly groupOf: (nodeId: string) => string;
  /** Whether the groups count for nothing. */
  readonly asOne: boolean;
  /** A node may set its status as it starts. */
  readonly hearsStatus: boolean;

  constructor({ flow }: FlowPlan) {
    const nodes = flow.filter(({ type }) => type !== 'comment');
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.groupOf = grouper(
      nodes.filter(isWiredNode).flatMap((node) => [
        // A subscriber keeps nothing, and each of its wires gets a message of its own.
        tiesOf(node).broker === 'subscribes' ? [] : [node.id, ...this.targetsOf(node)],
        this.sharesState(node) ? [SHARED, node.id, ...this.targetsOf(node)] : [],
      ]),
    );
    this.asOne = nodes.some(spansGroups);
    this.hearsStatus = nodes.some((node) => tiesOf(node).observes === 'status');
  }

  targetsOf({ wires = [] }: FlowNode): string[] {
    return wires.flat().filter((id) => this.nodes.has(id));
  }

  isInSubflow({ z = '' }: FlowNode): boolean {
    return this.nodes.get(z)?.type === 'subflow';
  }

  isPassive(node: FlowNode): boolean {
    return tiesOf(node).passive === true && !this.hearsStatus && !hasLifecycleCode(node);
  }

  /** Whether a node, as a mutant has it, reaches out of its group. */
  joinsGroups(node: FlowNode): boolean {
    return spansGroups(node) || (this.sharesState(node) && this.groupOf(node.id) !== this.groupOf(SHARED));
  }

  private sharesState(node: FlowNode): boolean {
    return !tiesOf(node).selfContained || this.isInSubflow(node) || REACHES_OUT.test(settingsOf(node));
  }
}

export function partsOf(plan: FlowPlan): Part[] {
  const ties = new Ties(plan);
  return [...ties.nodes.values()].map((node) => {
    const { id, type, name, z } = node;
    const role = [isWiredNode(node), plan.isSource(node), plan.channels.of(id), ties.targetsOf(node)];
    // An edit of a node that listens or connects changes who hears whom, on the broker or in the runtime.
    const { broker, observes } = tiesOf(node);
    const hasOwnGroup = !ties.asOne && isWiredNode(node) && !broker && !observes;
    return {
      name: id,
      place: plan.placeOf(id),
      digest: longDigest([JSON.stringify([type, name, z, role]), settingsOf(node)]),
      group: hasOwnGroup ? ties.groupOf(id) : undefined,
      passive: ties.isPassive(node),
    };
  });
}

/** Some types give a meaning of their own to a name that is only looks elsewhere. */
function settingsOf(node: FlowNode): string {
  const { selfContained, passive } = tiesOf(node);
  const knowsLooks = selfContained || passive || node.type === 'tab' || node.type === 'group';
  const counts = (key: string): boolean =>
    !['type', 'name', 'z', 'x', 'y'].includes(key) && !(knowsLooks && LOOKS.has(key));
  return JSON.stringify(Object.entries(node).filter(([key]) => counts(key)));
}

/** Message ids come from one counter, and a probe can watch nodes that it has no wire from. */
function spansGroups(node: FlowNode): boolean {
  return tiesOf(node).seesAll?.(node) || settingsOf(node).includes('_msgid');
}
