import type { NodeContextData } from 'node-red';
import { messageOf } from '../../../../base/input/input-error';
import type { JsonObject } from '../../../../base/input/json';
import { contextSetup } from '../../plan/context-setup';
import type { Line } from '../log';
import { isOwnStateKey, ownStateOf } from './own-state';
import { isOwnLogic } from '../roles';
import { readLiveSecrets, type LiveSecrets } from '../secrets';
import { snapshot } from './snapshot';
import type { LiveTab } from '../tab';

/** What the tab knew when the recording began. */
export interface Scene {
  secrets: LiveSecrets;
  /** What must be in place before the flow starts. */
  earlyLines: Line[];
  lines: Line[];
  warnings: string[];
}

const COMPUTED_GLOBAL_KEY =
  /\bglobal\.keys\b|\bglobal(\.get|Context)\((?!\s*\\?["'][^"'+]*["']\s*[,)])|"global"[^{}]*\[msg/;

export function captureScene(tab: LiveTab): Scene {
  const scene: Scene = { secrets: readLiveSecrets(tab), earlyLines: [], lines: [], warnings: [] };
  const text = JSON.stringify(tab.plan.flow);
  const readsAnyGlobal = COMPUTED_GLOBAL_KEY.test(text);
  const stores = storesOf(tab);
  const ownNodes = [...tab.nodes.values()].filter(({ config }) => isOwnLogic(config.type));

  const add = (scope: string, context: NodeContextData, channel?: string, where: JsonObject = {}): void => {
    for (const store of stores) {
      const values: JsonObject = {};
      for (const key of attempt(`${scope} context`, () => context.keys(store)) ?? []) {
        if (scope === 'global' && !readsAnyGlobal && !text.includes(key)) continue;
        if (ownNodes.some((node) => isOwnStateKey(key, node))) continue;
        const value = attempt(`"${key}" in ${scope} context`, () =>
          snapshot(asData(context.get(key, store))),
        );
        if (value !== undefined) values[key] = value;
      }
      const control = { context: { [scope]: values }, ...(store !== undefined && { store }), ...where };
      if (Object.keys(values).length > 0) scene.lines.push({ time: 0, channel, control });
    }
  };
  const attempt = <Value>(what: string, read: () => Value): Value | undefined => {
    try {
      return read();
    } catch (error) {
      scene.warnings.push(`${what} was left out: ${messageOf(error)}`);
      return undefined;
    }
  };

  const containers = new Set<string>();
  for (const { live, config, channel, only } of tab.nodes.values()) {
    if (containers.size === 0) add('global', live.context().global);
    if (!containers.has(live.z)) {
      if (live.z === config.z) add('flow', live.context().flow, undefined, { tab: live.z });
      else add('flow', live.context().flow, channel, only);
    }
    containers.add(live.z);
    if (config.type === 'function') add('node', live.context(), channel, only);
    if (config.type === 'rbe' && 'previous' in live && Object.keys(live.previous ?? {}).length > 0) {
      const previous = attempt(`the memory of "${channel}"`, () => snapshot(live.previous));
      if (previous) scene.lines.push({ time: 0, channel, control: { previous, ...only } });
    }
  }
  for (const node of ownNodes) {
    const line = attempt(`the state of "${node.channel}"`, () => ownStateOf(node));
    if (line) scene.earlyLines.push(line);
  }
  return scene;
}

function asData(value: unknown): unknown {
  const parts =
    typeof value === 'object' && value !== null && !ArrayBuffer.isView(value)
      ? Object.values(value)
      : [value];
  if (parts.some((part) => typeof part === 'function')) throw new Error('it holds code');
  return value;
}

/** The default store, and the named ones that a headless run will find in the flow. */
function storesOf({ plan }: LiveTab): (string | undefined)[] {
  const { persistent, defaultStore } = contextSetup(plan, { nodeRed: '' });
  return [undefined, ...[...persistent.keys()].filter((name) => name !== defaultStore)];
}
