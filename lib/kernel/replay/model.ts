// What a replay hands to whoever shows it. Browsers import this too.

/**
 * A time, and how many of the scenario's events have gone in by then. All that a subject does in answer to one
 * event or one tick has the same moment, in the original's run and in a mutant's.
 */
export type Moment = [time: number, inputs: number];

export const compareMoments = (one: Moment, other: Moment): number => one[0] - other[0] || one[1] - other[1];

export const isMoment = (value: unknown): value is Moment =>
  Array.isArray(value) && value.length === 2 && value.every((part) => Number.isFinite(part));

export type Side = 'original' | 'mutant';

export interface Step {
  /** `omitted` stands for the rest of a moment that has too many steps; its text is their number. */
  kind: 'input' | 'send' | 'receive' | 'output' | 'error' | 'violation' | 'omitted';
  /** Counts the steps of its moment. */
  index: number;
  place: string;
  /** The part that acts, and those around it, outermost first. */
  elements: string[];
  /** The start of its data. */
  text: string;
  /** Of the whole of its data. */
  hash: number;
}

/** What the two runs did side by side. Only one side is there if the other did nothing like it. */
export interface Row extends Partial<Record<Side, Step>> {
  at: Moment;
  differs?: true;
}

/** Some of a replay's rows. */
export interface Excerpt {
  rows: Row[];
  hasEarlier: boolean;
  /** Where the rows after these start. */
  next?: Moment;
}

export interface Mark {
  /**
   * `inside`: the first step of the mutant that is not the original's. `output`: the first difference in its trace.
   * `approved`: the first between the original's trace and the approved one.
   */
  kind: 'inside' | 'output' | 'approved' | 'violation' | 'error' | 'runaway';
  at: Moment;
  side: Side;
  /** The step, if there is one. */
  index?: number;
  reason?: string;
}

export type Point = [time: number, value: number];

export interface Plot extends Partial<Record<Side, Point[]>> {
  kind: 'input' | 'output';
  place: string;
  /** Tells it from the place's other plots. */
  field: string;
}

export interface Replay {
  mutant?: { place: string; element: string; description: string };
  /** The other side is the user's edit, and no mutant. */
  isOfAnEdit?: boolean;
  duration: number;
  /** When events went in and came out; thinned where they are dense. */
  ticks: { input: number[] } & Partial<Record<Side, number[]>>;
  plots: Plot[];
  hasMorePlots: boolean;
  /** In order of time. */
  marks: Mark[];
  /** Whether every step of the mutant was seen to be the original's. */
  alike: boolean;
  warnings: string[];
  /** Around the mark that matters most, or else from the start. */
  excerpt: Excerpt;
}

/** The first row at or after a moment, or else the last. */
export function rowAt(rows: Row[], at: Moment): number {
  const found = rows.findIndex((row) => compareMoments(row.at, at) >= 0);
  return found < 0 ? rows.length - 1 : found;
}

export function rowOfMark(rows: Row[], { kind, at, side, index }: Mark): number {
  const isIt = (row: Row): boolean =>
    kind === 'inside' ? row.differs === true : index !== undefined && row[side]?.index === index;
  const found = rows.findIndex((row) => compareMoments(row.at, at) === 0 && isIt(row));
  return found < 0 ? rowAt(rows, at) : found;
}

/** A difference that a test could see comes before one that it could not. */
export const leadingMark = (marks: Mark[]): Mark | undefined =>
  marks.find(({ kind }) => kind !== 'inside') ?? marks[0];

export function covers({ rows, hasEarlier, next }: Excerpt, at: Moment): boolean {
  const isAfterStart = !hasEarlier || (rows[0] !== undefined && compareMoments(rows[0].at, at) <= 0);
  return isAfterStart && (next === undefined || compareMoments(at, next) < 0);
}
