import type { Request, Response } from 'express';
import type { Node, NodeAPI } from 'node-red';
import type { HeadlessHost } from '../../lib/flow/node-pack';
import type { Source } from '../../lib/input/files';
import { InputError, messageOf } from '../../lib/input/input-error';
import { HttpLink } from '../../lib/probe/http-link';
import { inOrder, type InOrder } from '../../lib/probe/in-order';
import type { MonitorLink } from '../../lib/probe/link';
import { defineNode } from '../shared/define-node';
import { specEngine } from '../shared/engines';
import { parseOnce } from './specifications';

const TYPE = 'shakedown-monitor';
const DEFAULTS = { mode: 'embedded', specification: '', url: '', resetOnDeploy: false };

/** What probes and the mutate node use. A monitor whose settings are wrong has no `link`. */
export interface MonitorNode extends Node {
  link?: MonitorLink;
  /** Keeps the events of all its probes in the order in which their messages came. */
  turns?: InOrder;
  specification?: Source;
}

export default function register(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    build({ node, settings }) {
      const monitor: MonitorNode = node;
      const source = { name: node.name || 'specification', text: settings.specification };
      if (source.text.trim() !== '') monitor.specification = source;
      monitor.turns = inOrder();
      if (settings.mode !== 'external') monitor.link = embedded(node, source, host);
      else if (!host) monitor.link = external(node, settings, monitor.turns);
      else monitor.link = monitor.specification ? embedded(node, source, host) : { check: () => undefined };
    },
  });
  if (!host) RED.httpAdmin.post('/shakedown/monitor/check', RED.auth.needsPermission(`${TYPE}.read`), check);
}

function embedded(node: Node, source: Source, host?: HeadlessHost): MonitorLink {
  let failure: string | undefined;
  host?.constraint(() => failure);
  try {
    const specification = parseOnce(source);
    const onWarning = host ? undefined : (warning: string): void => node.warn(warning);
    for (const warning of specification.warnings) onWarning?.(warning);
    const monitor = specEngine().createMonitor(specification, { onWarning });
    return {
      check(event) {
        const violation = monitor.check(event);
        if (violation) failure ??= `${source.name}: ${violation.reason}`;
        return violation && { reason: violation.reason, index: violation.index };
      },
    };
  } catch (error) {
    failure = messageOf(error);
    throw error;
  }
}

function external(node: Node, settings: typeof DEFAULTS, turns: InOrder): MonitorLink {
  const link = new HttpLink(settings.url);
  if (settings.resetOnDeploy) link.reset().catch((error: unknown) => node.error(messageOf(error)));
  // In turn, so that events still being read are delivered too.
  node.on('close', (done: () => void) => void turns(() => link.close()).then(done));
  return link;
}

/** Tells the form what is wrong with a specification as it is typed. */
function check(request: Request, response: Response): void {
  const text = (request.body as { specification?: unknown } | undefined)?.specification;
  if (typeof text !== 'string') {
    response.status(400).json({ code: 'invalid_request', message: 'Send {"specification": "…"}.' });
    return;
  }
  try {
    response.json({ warnings: specEngine().parseSpecification({ name: 'specification', text }).warnings });
  } catch (error) {
    const fault = error instanceof InputError ? error : new InputError(messageOf(error));
    response.json({ error: { reason: fault.reason, line: fault.place?.line, column: fault.place?.column } });
  }
}
