// Which nodes can affect which, as far as that shows before a run. footprint.ts has what only a run shows.
import path from 'node:path';
import v8 from 'node:v8';
import { readSource } from '../../../base/input/files';
import { grouper } from '../../../base/structures/groups';
import { longDigest } from '../../../base/structures/digests';
import type { Part } from '../../../kernel/subject';
import { isWiredNode } from '../model/complete-flow';
import type { FlowNode } from '../model/flow-node';
import { textIn } from '../model/flow-map';
import type { FlowOptions } from '../model/options';
import type { FlowPlan } from '../plan';
import type { ContextSetup } from '../runtime/context-stores';

/** These do nothing until they get a message. */
const PASSIVE = new Set([
  ...['function', 'switch', 'change', 'range', 'template', 'trigger', 'rbe', 'junction', 'debug'],
  ...['split', 'join', 'sort', 'csv', 'html', 'json', 'xml', 'yaml', 'shakedown-actuator'],
]);
/** These meet other nodes by wires alone, unless their settings say otherwise. A template may come in a message. */
const SELF_CONTAINED = new Set([
  ...[...PASSIVE].filter((type) => type !== 'template'),
  ...['delay', 'batch', 'inject', 'mqtt in', 'mqtt out', 'shakedown-sensor', 'shakedown-replay'],
]);
/** An edit of one of these changes who hears whom, on the broker or in the runtime. */
const LISTENS_OR_CONNECTS = new Set(['mqtt in', 'mqtt out', 'catch', 'status', 'complete']);
/** Any hint of shared context, of a link call, of code that makes code, or of a setting filled in at deploy. */
const REACHES_OUT = /flow|global|linkcall|eval|Function|(context|this)\s*\[|"\$[{(]/;
/** What only the editor shows. */
const LOOKS = new Set(['w', 'h', 'style', 'info', 'icon', 'l', 'inputLabels', 'outputLabels']);
/** Stands for all that nodes share besides wires: context, links, subflows and the state of mocks. */
const SHARED = '';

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
        // An `mqtt in` keeps nothing, and each of its wires gets a message of its own.
        node.type === 'mqtt in' ? [] : [node.id, ...this.targetsOf(node)],
        this.sharesState(node) ? [SHARED, node.id, ...this.targetsOf(node)] : [],
      ]),
    );
    this.asOne = nodes.some(spansGroups);
    this.hearsStatus = nodes.some(({ type }) => type === 'status');
  }

  targetsOf({ wires = [] }: FlowNode): string[] {
    return wires.flat().filter((id) => this.nodes.has(id));
  }

  isInSubflow({ z = '' }: FlowNode): boolean {
    return this.nodes.get(z)?.type === 'subflow';
  }

  isPassive({ type, initialize, finalize }: FlowNode): boolean {
    return PASSIVE.has(type) && !this.hearsStatus && (textIn(initialize) + textIn(finalize)).trim() === '';
  }

  /** Whether a node, as a mutant has it, reaches out of its group. */
  joinsGroups(node: FlowNode): boolean {
    return spansGroups(node) || (this.sharesState(node) && this.groupOf(node.id) !== this.groupOf(SHARED));
  }

  private sharesState(node: FlowNode): boolean {
    return !SELF_CONTAINED.has(node.type) || this.isInSubflow(node) || REACHES_OUT.test(settingsOf(node));
  }
}

export function partsOf(plan: FlowPlan): Part[] {
  const ties = new Ties(plan);
  return [...ties.nodes.values()].map((node) => {
    const { id, type, name, z } = node;
    const role = [isWiredNode(node), plan.isSource(node), plan.channels.of(id), ties.targetsOf(node)];
    const hasOwnGroup = !ties.asOne && isWiredNode(node) && !LISTENS_OR_CONNECTS.has(type);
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
  const knowsLooks = SELF_CONTAINED.has(node.type) || ['tab', 'group', 'template'].includes(node.type);
  const counts = (key: string): boolean =>
    !['type', 'name', 'z', 'x', 'y'].includes(key) && !(knowsLooks && LOOKS.has(key));
  return JSON.stringify(Object.entries(node).filter(([key]) => counts(key)));
}

/** Message ids come from one counter, and a probe can watch nodes that it has no wire from. */
function spansGroups(node: FlowNode): boolean {
  const watches = node.type === 'shakedown-probe' && (node.watch ?? 'input') !== 'input';
  return watches || settingsOf(node).includes('_msgid');
}
