import type { NodeAPI } from 'node-red';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import type { Source } from '../../../lib/base/input/files';
import { InputError, messageOf } from '../../../lib/base/input/input-error';
import { inOrder, type InOrder } from '../../../lib/probe/in-order';

import { ProbeHub } from '../../../lib/probe/probe-hub';
import { defineNode, type NodeParts } from '../shared/define-node';
import { ruleTemplates } from '../shared/engines';
import type { MonitorNode } from './contract';
import { embedHeadless } from './headless';
import { DEFAULT_BUFFER } from './limits';

export const TYPE = 'shakedown-monitor';
const DEFAULTS = {
  mode: 'embedded',
  language: 'specification',
  specification: '',
  rules: [] as unknown[],
  keep: true,
  url: '',
  resetOnDeploy: false,
  buffer: DEFAULT_BUFFER as number | string,
};

type Settings = typeof DEFAULTS;

/** `link` connects the node to what judges its events. */
export function defineMonitor(
  RED: NodeAPI,
  host: HeadlessHost | undefined,
  link: (monitor: MonitorNode, settings: Settings, turns: InOrder, parts: NodeParts<Settings>) => void,
): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    credentials: { token: { type: 'password' } },
    build(parts) {
      const { node, settings } = parts;
      const monitor: MonitorNode = node;
      monitor.turns = inOrder();
      monitor.probes = new ProbeHub(({ reason }) => node.warn(reason));
      link(monitor, settings, monitor.turns, parts);
    },
  });
}

export function linkHeadless(monitor: MonitorNode, settings: Settings, host: HeadlessHost): void {
  try {
    const source = readSpecification(monitor, settings);
    if (source) embedHeadless(monitor, source, settings.keep, host);
  } catch (error) {
    host.constraint(() => messageOf(error));
    throw error;
  }
}

/** Sets the node's specification, and gives it. Only an external monitor may have none. */
export function readSpecification(monitor: MonitorNode, settings: Settings): Source | undefined {
  const usesRules = settings.language === 'rules';
  const isEmpty = usesRules ? !settings.rules?.length : settings.specification.trim() === '';
  if (isEmpty && settings.mode === 'external') return undefined;
  if (isEmpty) throw new InputError(`this monitor has no ${usesRules ? 'rules' : 'specification'}`);
  const text = usesRules ? ruleTemplates().expandRules(settings.rules) : settings.specification;
  return (monitor.specification = { name: monitor.name || (usesRules ? 'rules' : 'specification'), text });
}
