import type { NodeAPI } from 'node-red';
import type { Message, NodeParts } from './define-node';

// As the inject node waits, so that the rest of the flow has started.
const AUTOSTART_DELAY_MS = 100;

export interface Playback {
  /** The catalogue keys of the status while it sends, and when it has ended. Each is given the `count`. */
  status: { busy: string; ended: string };
  /** Sends each message by `emit`. Resolves to false if `signal` stopped it. */
  play(msg: Message, signal: AbortSignal, emit: (message: Message) => void): Promise<boolean>;
}

/** For a node that sends a series: a message starts it afresh, `cancel` stops it, and output 2 tells of its end. */
export function servePlayback(
  RED: NodeAPI,
  { node, settings, show, onInput }: NodeParts<{ autostart: boolean }>,
  { status, play }: Playback,
): void {
  let playing: AbortController | undefined;
  onInput(async (msg, send) => {
    playing?.abort();
    if (msg.cancel) return show(() => ({ fill: 'grey', shape: 'ring', text: RED._('status.stopped') }));
    const { signal } = (playing = new AbortController());
    let count = 0;
    try {
      const ended = await play(msg, signal, (message) => {
        count += 1;
        send(message);
        show(() => ({ fill: 'blue', shape: 'dot', text: RED._(status.busy, { count }) }));
      });
      if (!ended) return;
      show(() => ({ fill: 'green', shape: 'dot', text: RED._(status.ended, { count }) }));
      send([null, { ...msg, payload: count }]);
    } catch (error) {
      if (signal.aborted) return;
      show(() => ({ fill: 'red', shape: 'ring', text: RED._('status.failed') }));
      throw error;
    }
  });

  const timer = settings.autostart ? setTimeout(() => node.receive({}), AUTOSTART_DELAY_MS) : undefined;
  node.on('close', () => {
    clearTimeout(timer);
    playing?.abort();
  });
}
