/** The id that Home Assistant makes of a name. */
export const slug = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}|'/gu, '')
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '');

/** Of an entity that a node of the flow makes. */
export function entityIdOf(component: unknown, name: unknown, nodeId: unknown): string {
  return `${String(component)}.${slug(String(name || `nodered ${String(nodeId)}`))}`;
}
