import type { Node, NodeStatus } from 'node-red';
import { toTagged } from '../../../lib/base/events/tagged';
import { clip } from '../../../lib/base/text/clip';

const MAX_TEXT_LENGTH = 19;
const MIN_GAP_MS = 100;

/** Takes a function, so that a status that is never shown costs nothing to word. */
export type ShowStatus = (status: () => NodeStatus) => void;

/** Shows a node's latest status at most ten times a second, as each one travels to every open editor. */
export function throttledStatus(node: Node): ShowStatus {
  let waiting: (() => NodeStatus) | undefined;
  let pause: NodeJS.Timeout | undefined;
  let closed = false;
  const flush = (): void => {
    pause = waiting && setTimeout(flush, MIN_GAP_MS);
    if (waiting) node.status(waiting());
    waiting = undefined;
  };
  node.on('close', () => {
    closed = true;
    clearTimeout(pause);
    node.status({});
  });
  return (status) => {
    waiting = status;
    if (!pause && !closed) flush();
  };
}

/** Any value as text that fits under a node. */
export function shortText(value: unknown, length = MAX_TEXT_LENGTH): string {
  const text =
    typeof value === 'string' || value === undefined ? String(value) : JSON.stringify(toTagged(value));
  return clip(text, length);
}
