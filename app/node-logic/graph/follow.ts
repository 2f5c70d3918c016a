// The graph node at work. Loaded only for a flow that has one.
import type { Node, NodeAPI, NodeStatus } from 'node-red';
import type { Follower } from '../../../lib/subjects/graph/follower';
import { stateAt } from '../../../lib/subjects/graph/model';
import { readModel } from '../../../lib/subjects/graph/read';
import { InputError } from '../../../lib/base/input/input-error';
import { play } from '../shared/player';
import { readInterval } from '../shared/interval';
import type { Message, NodeParts, Send } from '../shared/define-node';
import { shortText } from '../shared/status';
import { fieldsIn, reportOf, testMessages } from './messages';
import { Progress } from './progress';
import type { DEFAULTS } from './settings';

/** What the form's picture shows of a deployed node. */
export type FollowingNode = Node & { following?: { text: string; follower: Follower; lastDevice: string } };

export function follow(RED: NodeAPI, parts: NodeParts<typeof DEFAULTS>): void {
  const { node, settings, show, onInput } = parts;
  const { model, warnings } = readModel({ name: 'model', text: settings.model });
  for (const warning of warnings) node.warn(warning);
  const interval = String(settings.interval).trim() ? readInterval(settings.interval) : 0;
  const progress = new Progress(RED, parts, model);
  const following = ((node as FollowingNode).following = Object.assign(progress, {
    text: settings.model,
    lastDevice: '',
  }));
  let sending: AbortController | undefined;

  const coverage = (): number => Math.floor((100 * progress.follower.arcs) / progress.follower.total);
  const status = (): NodeStatus => {
    const { name, final } = stateAt(model, progress.follower.stateOf(following.lastDevice));
    return { fill: final ? 'green' : 'blue', shape: 'dot', text: `${shortText(name, 12)} · ${coverage()}%` };
  };

  function textAt(msg: Message, property: string): string | undefined {
    const value: unknown = RED.util.getMessageProperty(msg, property);
    if (value === undefined || value === null) return undefined;
    if (typeof value !== 'object' || Buffer.isBuffer(value)) return String(value).trim();
    throw new InputError(`msg.${property} is an object, where a name is needed; choose a property inside it`);
  }

  async function sendTests(send: Send): Promise<void> {
    const lines = testMessages(model, settings.negative, (warning) => node.warn(warning)).map(
      (data, index) => ({
        time: index * interval,
        data,
      }),
    );
    await play(lines, 1, (sending = new AbortController()).signal, ({ data }) => {
      const { event, ...test } = data;
      if (event !== undefined) RED.util.setMessageProperty(test, settings.property, event, true);
      send([null, null, test]);
    });
  }

  function take(msg: Message, send: Send): void {
    const device = settings.key ? textAt(msg, settings.key) : '';
    if (msg.reset) {
      progress.reset(device, msg.reset === 'coverage');
      return show(status);
    }
    const event = textAt(msg, settings.property);
    if (event === undefined)
      throw new InputError(`the message has no msg.${settings.property}, which names the event`);
    const step = progress.take((following.lastDevice = device ?? ''), event, fieldsIn(model, event, msg));
    const { legal } = step;
    msg.model = reportOf(model, step, coverage());
    show(
      legal
        ? status
        : () => ({
            fill: 'red',
            shape: 'dot',
            text: RED._('status.illegal', { event: shortText(event, 10) }),
          }),
    );
    send(legal ? [msg, null, null] : [null, msg, null]);
  }

  onInput((msg, send) => {
    if (!msg.cover && !msg.cancel) return progress.keeper.run(() => take(msg, send), msg);
    sending?.abort();
    return msg.cancel ? undefined : sendTests(send);
  });

  void progress.keeper.run(() => show(status));
  node.on('close', () => sending?.abort());
}
