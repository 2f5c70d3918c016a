import { InputError } from '../../../../base/input/input-error';
import type { FlowRun } from '..';
import { defineControl } from '../../mocks/control';
import { Outages, type Change } from '../../mocks/outages';
import { findNode } from '../inputs';

const CONNECTED = /^(mqtt|tcp|udp|websocket)[ -]|^http (in|request)$/;

export const connectionControl = defineControl<{ connection: Change; session?: string | number }, FlowRun>({
  setsScene: true,
  properties: { connection: { enum: ['down', 'up', 'close'] }, session: { type: ['string', 'number'] } },
  apply({ connection, session }, channel, run) {
    const node = channel === undefined ? undefined : findNode(channel, run.plan);
    if (node && !CONNECTED.test(node.type))
      throw new InputError(
        `${run.plan.placeOf(node.id)} has no connection to drop; name an MQTT, HTTP, TCP, UDP or WebSocket node`,
      );
    if (session !== undefined && connection !== 'close')
      throw new InputError('"session" goes with {"connection": "close"}');
    // Nodes that no wire joins share a connection, so a narrowed run needs them all, and the one that is named.
    run.footprint.entangle();
    if (node) run.footprint.wake(node.id);
    run.shared(Outages).apply(connection, node?.id, session?.toString());
  },
});
