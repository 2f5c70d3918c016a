import { addTo } from '../../../base/structures/groups';
import { listIn, isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import type { EmbeddedLanguages } from './embedded-language';
import type { FlowNode } from './flow-node';

export interface MutationContext {
  isHarness(node: FlowNode): boolean;
  isSource(node: FlowNode): boolean;
  /** Whether something that reads none of its settings runs in its place. */
  ignoresSettings(node: FlowNode): boolean;
  /** Why a JSONata expression does not parse, if it does not. */
  jsonataError(expression: string): string | undefined;
  languages?: EmbeddedLanguages;
}

/** What the operators need to know about the flow around a node. */
export interface FlowMap extends MutationContext {
  /** The nodes, tabs and subflows that a deploy starts, by id and in the file's order. */
  live: Map<string, FlowNode>;
  /** The live instances of each subflow, by the subflow's id. */
  instances: Map<string, FlowNode[]>;
}

/** A list of settings, such as rules. Indexes are kept: what is not an object counts as an empty one. */
export function objectsIn(value: Json | undefined): JsonObject[] {
  return listIn(value).map((item) => (isJsonObject(item) ? item : {}));
}

export function textIn(value: Json | undefined): string {
  return typeof value === 'object' || value === undefined ? '' : String(value);
}

/** The number that a setting holds, as a number or as text. */
export function numberIn(value: unknown): number | undefined {
  if (typeof value !== 'number' && (typeof value !== 'string' || value.trim() === '')) return undefined;
  return Number.isFinite(Number(value)) ? Number(value) : undefined;
}

/** Whether it has code that runs as the flow starts or stops. */
export const hasLifecycleCode = ({ initialize, finalize }: FlowNode): boolean =>
  (textIn(initialize) + textIn(finalize)).trim() !== '';

export function subflowOf(node: FlowNode): string | undefined {
  return /^subflow:(.+)$/.exec(node.type)?.[1];
}

export function liveNodes(flow: FlowNode[]): Pick<FlowMap, 'live' | 'instances'> {
  const members = new Map<string | undefined, FlowNode[]>();
  for (const node of flow.filter(({ d }) => d !== true)) {
    addTo(members, ['tab', 'subflow'].includes(node.type) ? node.id : node.z, node);
  }
  const dormant = flow.filter(({ type, disabled }) => type === 'subflow' || (type === 'tab' && disabled));
  const started = new Set(members.keys());
  for (const { id } of dormant) started.delete(id);

  const running = new Set<FlowNode>();
  const instances = new Map<string, FlowNode[]>();
  // The set grows while it is walked, as instances start their subflows.
  for (const container of started) {
    for (const node of members.get(container) ?? []) {
      running.add(node);
      const subflow = subflowOf(node);
      if (subflow === undefined) continue;
      started.add(subflow);
      addTo(instances, subflow, node);
    }
  }
  return {
    live: new Map(flow.filter((node) => running.has(node)).map((node) => [node.id, node])),
    instances,
  };
}

export function mapFlow(flow: FlowNode[], context: MutationContext): FlowMap {
  return {
    isHarness: (node) => context.isHarness(node),
    isSource: (node) => context.isSource(node),
    ignoresSettings: (node) => context.ignoresSettings(node),
    jsonataError: (expression) => context.jsonataError(expression),
    languages: context.languages,
    ...liveNodes(flow),
  };
}
