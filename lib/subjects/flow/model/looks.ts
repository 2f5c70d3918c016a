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
