import type { FlowNode } from './flow-node';

/** The properties of a node that only the editor shows. */
export const LOOKS: ReadonlySet<string> = new Set([
  'x',
  'y',
  'w',
  'h',
  'l',
  'info',
  'icon',
  'style',
  'locked',
  'inputLabels',
  'outputLabels',
]);

const FRAME_LOOKS = new Set(['style', 'nodes', 'color', 'category']);

export function isLook({ type }: FlowNode, key: string): boolean {
  // For a dashboard's widget, the icon is a setting.
  if (key === 'icon') return !/^ui[-_]/.test(type);
  return FRAME_LOOKS.has(key) ? type === 'group' || type === 'subflow' : LOOKS.has(key);
}
