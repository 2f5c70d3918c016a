import type { Node } from 'node-red';
import { InputError } from '../../lib/base/input/input-error';
import { HttpLink } from '../../lib/probe/http-link';
import type { InOrder } from '../../lib/probe/in-order';
import { ProbeHub } from '../../lib/probe/probe-hub';
import { ServiceClient } from '../../lib/probe/service-client';
import { DEFAULT_BUFFER, MAX_BUFFER } from '../../app/node-logic/monitor/limits';
import { KeptBuffer } from '../../app/node-logic/probe/kept-buffer';
import type { NodeParts } from '../../app/node-logic/shared/define-node';
import { countUpTo } from '../../app/node-logic/shared/whole-number';

export interface ExternalSettings {
  url: string;
  resetOnDeploy: boolean;
  buffer: number | string;
}

interface Connection {
  link: HttpLink;
  probes: ProbeHub;
}

/** By node, from its close to its next start, so that a deploy loses no event and no missed deadline. */
const paused = new Map<string, Connection & { base: string; waiting: number }>();

/** Connects a monitor node to its service, until the node closes. */
export function connect(
  parts: NodeParts<ExternalSettings>,
  turns: InOrder,
): Connection & { client: ServiceClient } {
  const { node, settings } = parts;
  const client = new ServiceClient(settings.url, (node.credentials as { token?: string } | undefined)?.token);
  const events = countUpTo(MAX_BUFFER, settings.buffer, DEFAULT_BUFFER);
  if (events === undefined) {
    throw new InputError(`the buffer "${settings.buffer}" is not a number of events from 1 to ${MAX_BUFFER}`);
  }
  const earlier = paused.get(node.id)?.base === client.base ? paused.get(node.id) : undefined;
  paused.delete(node.id);

  const probes = earlier?.probes ?? new ProbeHub(({ reason }) => node.warn(reason));
  const onNews = (news: string): void => {
    node.warn(news);
    probes.refresh();
  };
  const buffer = new KeptBuffer(parts, {
    base: client.base,
    probes,
    link: () => link,
    isResumed: earlier !== undefined,
    // In turn, so that events still being read are delivered too.
    async closing(isDeleted) {
      const waiting = await turns(() => link.pause());
      paused.set(node.id, { link, probes, base: client.base, waiting });
      if (isDeleted) forgetConnection(node);
    },
  });
  const { ready, onChange } = buffer;
  const options = { client, limits: { events }, reset: settings.resetOnDeploy, onNews, ready, onChange };
  earlier?.link.resume(options);
  const link: HttpLink = earlier?.link ?? new HttpLink(options);
  return { link, probes, client };
}

/** For a node that no longer uses the service that it did. */
export function forgetConnection(node: Node): void {
  const { waiting, base } = paused.get(node.id) ?? {};
  if (waiting)
    node.warn(`${waiting} events were dropped, as they waited for ${base}, which is no longer used`);
  paused.delete(node.id);
}
