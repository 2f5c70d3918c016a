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
  /** The edges of a diagram; `diagram.ts` makes a sheet that has them. */
  links?: Link[];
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
  /** Lists under `lines`, each below a rule, as a class has its attributes and operations. */
  compartments?: string[][];
  /** `double` is round, with a second line inside, as a final state has. */
  outline?: 'round' | 'double';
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

// The measures of a diagram's text, which its layout and its picture share.
export const TITLE_LINE = 20;
export const SMALL_LINE = 16;
export const PADDING = 6;

export interface Point {
  x: number;
  y: number;
}

/** An edge between two shapes on the same sheet. */
export interface Link extends Pick<Shape, 'reachedBy' | 'unreached'> {
  from: string;
  to: string;
  /** What mutants call it, if any do. Their badges stand at its label. */
  element?: string;
  /** The label, in its middle. */
  lines?: string[];
  start?: LinkEnd;
  end?: LinkEnd;
  dashed?: boolean;
  /** From the border of `from` to the border of `to`. */
  route: Point[];
  label: Box;
}

export interface LinkEnd {
  head?: 'arrow' | 'triangle' | 'diamond' | 'filled-diamond';
  /** On either side of the end, such as a role and a multiplicity. */
  texts?: [string, string?];
}

/** Takes the points that each scenario reached. One that could not be measured may have reached anything. */
export function markUnreached(drawing: Drawing, runs: (ReadonlySet<string> | undefined)[]): Drawing {
  const isReached = (point: string): boolean => runs.some((reached) => reached?.has(point) ?? true);
  const mark = <Part extends Shape | Link>({ reachedBy, ...part }: Part): Part =>
    (reachedBy && !reachedBy.some(isReached) ? { ...part, unreached: true } : part) as Part;
  const sheets = drawing.sheets.map((sheet) => ({
    ...sheet,
    shapes: sheet.shapes.map(mark),
    ...(sheet.links && { links: sheet.links.map(mark) }),
  }));
  return { ...drawing, sheets };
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
