// A picture of a subject, in terms that fit any kind. Plain JSON. Lengths are pixels, and y grows downwards.

export interface Drawing {
  sheets: Sheet[];
  /** SVG images, by the names that shapes give. */
  icons: Record<string, string>;
  /** Whose the icons are. */
  credit?: string;
}

/** One canvas, such as a tab of a flow. */
export interface Sheet {
  id: string;
  title: string;
  /** Outermost first. */
  frames: Frame[];
  shapes: Shape[];
  connectors: Connector[];
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A labelled area behind the shapes. */
export interface Frame extends Box {
  label: string;
  fill?: string;
  opacity?: number;
  stroke?: string;
}

export interface Shape extends Box {
  /** What mutants call it; see `Mutant.element`. */
  element: string;
  /** Says what it is, where the label is short or hidden. */
  title: string;
  lines: string[];
  fill: string;
  icon?: { name: string; side: 'left' | 'right' };
  /** How many ports are on its left edge and on its right. */
  inputs: number;
  outputs: number;
  disabled?: boolean;
  /** The id of the sheet that shows its inside. */
  opens?: string;
  /** A run that reaches any of these points reaches it. Absent: it is not there to be reached. */
  reachedBy?: string[];
  /** Set by a campaign. */
  unreached?: boolean;
}

/** From an output of one shape to the input of another on the same sheet. */
export interface Connector {
  from: string;
  output: number;
  to: string;
  dashed?: boolean;
}

/** Takes the points that each scenario reached. One that could not be measured may have reached anything. */
export function markUnreached(drawing: Drawing, runs: (ReadonlySet<string> | undefined)[]): Drawing {
  const isReached = (point: string): boolean => runs.some((reached) => reached?.has(point) ?? true);
  const mark = ({ reachedBy, ...shape }: Shape): Shape =>
    reachedBy && !reachedBy.some(isReached) ? { ...shape, unreached: true } : shape;
  return {
    ...drawing,
    sheets: drawing.sheets.map((sheet) => ({ ...sheet, shapes: sheet.shapes.map(mark) })),
  };
}

/** About how wide a text is in a 14-pixel sans-serif font, where there is no browser to ask. */
export function textWidth(text: string): number {
  let width = 0;
  for (const character of text) {
    if (/[ijl.,:;'!| ftI()[\]/r-]/.test(character)) width += 3.9;
    else if (/[mwMW@%]/.test(character)) width += 11.7;
    else if (/\p{Lu}/u.test(character)) width += 9.6;
    else width += character >= '\u2e80' ? 14 : 7.6;
  }
  return width;
}

const COLUMN_GAP = 60;
const ROW_GAP = 30;

/** For shapes that come with no positions: columns from left to right, by distance from a shape that nothing leads to. */
export function arrange(shapes: Shape[], connectors: Connector[]): Shape[] {
  const next = new Map(shapes.map(({ element }) => [element, [] as string[]]));
  for (const { from, to } of connectors) next.get(from)?.push(to);
  const targets = new Set(connectors.map(({ to }) => to));
  const depths = new Map<string, number>();
  const spread = (roots: string[]): void => {
    // The map grows while it is walked.
    const found = new Map(roots.filter((root) => !depths.has(root)).map((root) => [root, 0]));
    for (const [element, depth] of found) {
      depths.set(element, depth);
      for (const to of next.get(element) ?? [])
        if (!depths.has(to) && !found.has(to)) found.set(to, depth + 1);
    }
  };
  spread([...next.keys()].filter((element) => !targets.has(element)));
  for (const element of next.keys()) spread([element]);

  const pitch = shapes.reduce((widest, { width }) => Math.max(widest, width), 0) + COLUMN_GAP;
  const bottoms = new Map<number, number>();
  return shapes.map((shape) => {
    const depth = depths.get(shape.element) ?? 0;
    const y = bottoms.get(depth) ?? 0;
    bottoms.set(depth, y + shape.height + ROW_GAP);
    return { ...shape, x: depth * pitch, y };
  });
}

/** The smallest box around some others, and a margin. */
export function boundsOf(boxes: Box[], margin: number): Box {
  const least = (edge: (box: Box) => number): number =>
    boxes.reduce((found, box) => Math.min(found, edge(box)), Infinity) - margin;
  const [x, y] = [least((box) => box.x), least((box) => box.y)];
  return {
    x,
    y,
    width: -least((box) => -box.x - box.width) - x,
    height: -least((box) => -box.y - box.height) - y,
  };
}
