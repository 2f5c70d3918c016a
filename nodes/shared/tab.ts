import type { Node } from 'node-red';

/** Inside a subflow, `z` is the instance; the path starts with the tab. */
export function tabOf(node: Node & { _path?: string }): string {
  return node._path?.split('/')[0] ?? node.z;
}
