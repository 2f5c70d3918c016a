import type { Node, NodeAPI } from 'node-red';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import type { Source } from '../../lib/base/input/files';
import { InputError, messageOf } from '../../lib/base/input/input-error';
import { inOrder, type InOrder } from '../../lib/probe/in-order';
import type { MonitorLink } from '../../lib/probe/link';
import { ProbeHub } from '../../lib/probe/probe-hub';
import { checkRoute } from '../shared/admin';
import { defineNode } from '../shared/define-node';
import { ruleTemplates, specEngine } from '../shared/engines';
import { embedHeadless, embedLive } from './embedded';
import { expand } from './expand-route';
import { connect, forgetConnection } from './external';
import { DEFAULT_BUFFER } from './limits';

const TYPE = 'shakedown-monitor';
const DEFAULTS = {
  mode: 'embedded',
  language: 'specification',
  specification: '',
  rules: [] as unknown[],
  url: '',
  resetOnDeploy: false,
  buffer: DEFAULT_BUFFER as number | string,
};

type Settings = typeof DEFAULTS;

/** What probes and the mutate node use. A monitor whose settings are wrong has no `link`. */
export interface MonitorNode extends Node {
  link?: MonitorLink;
  probes?: ProbeHub;
  /** Keeps the events of all its probes in the order in which their messages came. */
  turns?: InOrder;
  specification?: Source;
}

export default function register(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    credentials: { token: { type: 'password' } },
    build({ node, settings }) {
      const monitor: MonitorNode = node;
      monitor.turns = inOrder();
      monitor.probes = new ProbeHub(({ reason }) => node.warn(reason));
      if (host) return buildHeadless(monitor, settings, host);
      // First, as a service needs no specification here, and so works even if the rules are wrong.
      if (settings.mode === 'external') Object.assign(monitor, connect(node, settings, monitor.turns));
      else forgetConnection(node);
      const source = readSpecification(monitor, settings);
      if (source && settings.mode !== 'external') monitor.link = embedLive(node, source);
    },
  });
  if (host) return;
  checkRoute(RED, TYPE, 'specification', check);
  RED.httpAdmin.post('/shakedown/monitor/expand', RED.auth.needsPermission(`${TYPE}.read`), expand);
}

function buildHeadless(monitor: MonitorNode, settings: Settings, host: HeadlessHost): void {
  try {
    const source = readSpecification(monitor, settings);
    if (source) monitor.link = embedHeadless(monitor, source, host);
  } catch (error) {
    host.constraint(() => messageOf(error));
    throw error;
  }
}

/** Sets the node's specification, and gives it. Only an external monitor may have none. */
function readSpecification(monitor: MonitorNode, settings: Settings): Source | undefined {
  const usesRules = settings.language === 'rules';
  const isEmpty = usesRules ? !settings.rules?.length : settings.specification.trim() === '';
  if (isEmpty && settings.mode === 'external') return undefined;
  if (isEmpty) throw new InputError(`this monitor has no ${usesRules ? 'rules' : 'specification'}`);
  const text = usesRules ? ruleTemplates().expandRules(settings.rules) : settings.specification;
  return (monitor.specification = { name: monitor.name || (usesRules ? 'rules' : 'specification'), text });
}

/** Tells the form what is wrong with a specification as it is typed. */
function check(text: string): object {
  return { warnings: specEngine().parseSpecification({ name: 'specification', text }).warnings };
}
