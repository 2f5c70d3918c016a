import type { NodeAPI } from 'node-red';
import { defineMonitor, readSpecification, TYPE } from '../../app/node-logic/monitor';
import type { MonitorNode } from '../../app/node-logic/monitor/contract';
import type { LiveLink } from '../../app/node-logic/monitor/live-link';
import { parseOnce } from '../../app/node-logic/monitor/specifications';
import { lazy, ruleTemplates, specEngine } from '../../app/node-logic/shared/engines';
import { messageOf } from '../../lib/base/input/input-error';
import type { JsonObject } from '../../lib/base/input/json';
import type { ServiceClient } from '../../lib/probe/service-client';
import type { Specification } from '../../lib/spec';
import type { Identity } from '../../lib/spec/rules/identity';
import { checkRoute, formRoute, nodeRoute } from '../shared/admin';
import { connect, forgetConnection } from './external';

interface LiveMonitor extends MonitorNode {
  embedded?: LiveLink;
  /** What its service said that it checks. */
  served?: Identity[];
}

const liveLink = lazy<typeof import('../../app/node-logic/monitor/live-link')>(
  '../../app/node-logic/monitor/live-link',
  __filename,
);
const tabs = lazy<typeof import('./tabs')>('./tabs', __filename);
const serviceRules = lazy<typeof import('./service-rules')>('./service-rules', __filename);

export default function register(RED: NodeAPI): void {
  defineMonitor(RED, undefined, (monitor: LiveMonitor, settings, turns, parts) => {
    // First, as a service needs no specification here, and so works even if the rules are wrong.
    const connection = settings.mode === 'external' ? connect(parts, turns) : void forgetConnection(monitor);
    if (connection) [monitor.link, monitor.probes] = [connection.link, connection.probes];
    const source = readSpecification(monitor, settings);
    const specification = source && parseOnce(source);
    if (connection) compareRules(monitor, connection.client, specification);
    if (!specification) return;
    if (!connection) {
      for (const warning of specification.warnings) monitor.warn(warning);
      monitor.link = monitor.embedded = new (liveLink().LiveLink)(RED, parts, specification);
    }
    monitor.watchTab = (probe) => {
      monitor.watchTab = tabs().tabWatcher(RED, monitor, specification);
      monitor.watchTab(probe);
    };
  });
  checkRoute(RED, TYPE, 'specification', check);
  formRoute(RED, TYPE, 'expand', ({ rules }) => expand(rules));
  formRoute(RED, TYPE, 'compare', (body) => compare(RED.nodes.getNode(String(body.id)), body));
  nodeRoute(RED, { method: 'post', type: TYPE, action: 'reset' }, ({ embedded }: LiveMonitor, response) => {
    if (embedded) void embedded.reset().then(() => response.sendStatus(200));
    else
      response.status(409).json({ code: 'not_embedded', message: 'This monitor does not run in Node-RED.' });
  });
}

/** Shows on the probes, and says once in the log, that the service checks something else. */
function compareRules(monitor: LiveMonitor, client: ServiceClient, typed?: Specification): void {
  const { differenceBetween, followRules } = serviceRules();
  let told: string | undefined;
  monitor.probes?.setRulesDiffer(false);
  followRules(monitor, client, (served) => {
    monitor.served = served;
    const difference = typed && differenceBetween(specEngine().identitiesOf(typed), served);
    if (difference !== undefined && difference !== told)
      monitor.warn(
        `${difference}. Download the rules in this node's form, and start the service with that file`,
      );
    told = difference;
    monitor.probes?.setRulesDiffer(difference !== undefined);
  });
}

const parse = (text: string): Specification =>
  specEngine().parseSpecification({ name: 'specification', text });

/** Tells the form what is wrong with a specification as it is typed. */
function check(text: string): object {
  return { warnings: parse(text).warnings };
}

/** Gives the form the specification that its rules expand to, or what is wrong with them. */
function expand(rules: unknown): object {
  try {
    const specification = ruleTemplates().expandRules(rules);
    check(specification);
    return { specification };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** Tells the form how its text differs from what the deployed node's service checks, if that is known. */
function compare(monitor: LiveMonitor | null, { rules, specification }: JsonObject): object {
  if (!monitor?.served) return {};
  try {
    const typed = parse(rules ? ruleTemplates().expandRules(rules) : String(specification));
    const difference = serviceRules().differenceBetween(specEngine().identitiesOf(typed), monitor.served);
    return { isKnown: true, difference };
  } catch {
    // The form shows the mistake already.
    return {};
  }
}
