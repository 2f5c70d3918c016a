import type { NodeAPI } from 'node-red';
import type { Source } from '../../../base/input/files';
import { isJsonObject, type JsonObject } from '../../../base/input/json';
import { isWiredNode } from '../model/complete-flow';
import type { FlowNode } from '../model/flow-node';
import type { NodePack } from '../runtime/node-pack';
import { FlowPlan } from '../plan';
import type { LiveNode } from '../runtime/internals';
import { moduleName } from '../plan/contributed/modules';
import { findTab } from '../model/select-tab';

/** A running node that a headless run of the tab would have too. */
export interface Watched {
  live: LiveNode;
  config: FlowNode;
  channel: string;
  /** What a control line adds to mean this node alone, if its subflow has several instances. */
  only: JsonObject;
}

/** What `--tab` must be, unless there is no other tab. */
export function selectorOf(flow: FlowNode[], tab: FlowNode): string | undefined {
  const label = String(tab.label ?? tab.id);
  const others = flow.filter((node) => node.type === 'tab' && node !== tab);
  const isPlain =
    /^[\p{L}\p{N}][\p{L}\p{N}_. -]*$/u.test(label) &&
    others.every((other) => String(other.label).toLowerCase() !== label.toLowerCase());
  if (others.length === 0) return undefined;
  return isPlain ? label : tab.id;
}

/** One tab as it is deployed, seen as a headless run will see it. */
export class LiveTab {
  readonly source: Source;
  readonly plan: FlowPlan;
  readonly id: string;
  readonly label: string;
  readonly selector?: string;
  /** By the id that the runtime gives them. */
  readonly nodes = new Map<string, Watched>();

  constructor(
    readonly RED: NodeAPI,
    wanted: string,
    pack: NodePack,
  ) {
    const deployed: FlowNode[] = [];
    RED.nodes.eachNode((config) => void deployed.push(config as unknown as FlowNode));
    const tab = findTab(deployed, wanted);
    this.id = tab.id;
    this.label = String(tab.label ?? tab.id);
    this.selector = selectorOf(deployed, tab);
    this.source = { name: 'deployed flows', text: JSON.stringify(deployed) };
    // This plan loads nothing, so it needs no consent. A replay does, and gets none from a recording.
    const allowModules = deployed
      .flatMap(({ libs }) => (Array.isArray(libs) ? libs.filter(isJsonObject) : []))
      .map(({ module }) => moduleName(String(module)));
    this.plan = new FlowPlan(this.source, { nodeRed: '', tab: this.selector, allowModules }, pack);

    for (const config of this.plan.flow.filter(isWiredNode)) {
      const ids = this.plan.instanceIds(config);
      for (const id of ids) {
        const live = RED.nodes.getNode(id) as LiveNode | null;
        if (!live) continue;
        const only: JsonObject = ids.length > 1 ? { instance: live.z } : {};
        this.nodes.set(id, {
          live,
          config: this.settingsOf(config, live),
          channel: this.plan.channels.of(config.id),
          only,
        });
      }
    }
  }

  /** A node's settings as it got them, with `${NAME}` filled in. */
  private settingsOf(config: FlowNode, live: LiveNode): FlowNode {
    return JSON.parse(JSON.stringify(config), (_key, value: unknown): unknown => {
      const [, name] = (typeof value === 'string' && /^\$[{(](\S+)[})]$/.exec(value)) || [];
      const filled: unknown = name && this.RED.util.evaluateNodeProperty(name, 'env', live, {});
      return filled === undefined || filled === '' ? value : filled;
    }) as FlowNode;
  }
}
