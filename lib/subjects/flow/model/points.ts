// Names for the places that a run reaches. Inside a subflow, ids are those of the file, not of an instance.

/** The node received a message. */
export const nodePoint = (nodeId: string): string => `node:${nodeId}`;

/** The node sent a message along the wire from output `port`, counted from 0, to `targetId`. */
export const wirePoint = (nodeId: string, port: number, targetId: string): string =>
  `wire:${nodeId}:${port}:${targetId}`;

/** The statement or branch that starts at `offset` of a function node's `func`, `initialize` or `finalize` ran. */
export const codePoint = (nodeId: string, field: string, offset: number): string =>
  `code:${nodeId}:${field}:${offset}`;
