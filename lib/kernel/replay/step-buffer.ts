// However long a run is, only the steps around one moment are kept. Runs repeat, so another run gives any other part.
import { compareMoments, type Excerpt, type Moment, type Row, type Step } from './model';

export const MOST_STEPS = 2000;
export const MOST_STEPS_BEFORE = 500;
export const MOST_STEPS_IN_A_MOMENT = 400;

interface Frame {
  at: Moment;
  steps: Step[];
}

/** The steps of one run around one moment. */
export class StepBuffer {
  readonly frames: Frame[] = [];
  /** The last moment that was dropped before those kept, and the first after them. */
  droppedUpTo?: Moment;
  next?: Moment;
  private size = 0;

  constructor(private readonly around: Moment) {}

  /** Takes whole moments, in order. */
  add(frame: Frame): void {
    if (this.next) return;
    const isBefore = compareMoments(frame.at, this.around) < 0;
    if (!isBefore && this.size + frame.steps.length > MOST_STEPS) return void (this.next = frame.at);
    this.frames.push(frame);
    this.size += frame.steps.length;
    while (isBefore && this.size > MOST_STEPS_BEFORE) {
      const oldest = this.frames.shift() as Frame;
      this.size -= oldest.steps.length;
      this.droppedUpTo = oldest.at;
    }
  }
}

export type KeptSteps = Pick<StepBuffer, 'frames' | 'droppedUpTo' | 'next'>;

/** The moments that every side has kept, with like steps in one row. */
export function excerptOf(original: KeptSteps, mutant?: KeptSteps): Excerpt {
  const sides = mutant ? [original, mutant] : [original];
  const sorted = (moments: (Moment | undefined)[]): Moment[] =>
    moments.filter((moment) => moment !== undefined).sort(compareMoments);
  const after = sorted(sides.map(({ droppedUpTo }) => droppedUpTo)).at(-1);
  const [next] = sorted(sides.map((side) => side.next));
  const [ours, theirs] = sides.map(({ frames }) => new Map(frames.map(({ at, steps }) => [`${at}`, steps])));
  const moments = new Map(
    sorted(sides.flatMap(({ frames }) => frames.map(({ at }) => at))).map((at) => [`${at}`, at]),
  );
  const rows = [...moments].flatMap(([key, at]): Row[] => {
    if ((after && compareMoments(at, after) <= 0) || (next && compareMoments(at, next) >= 0)) return [];
    const steps = ours?.get(key) ?? [];
    return theirs ? pair(at, steps, theirs.get(key) ?? []) : steps.map((step) => ({ at, original: step }));
  });
  return { rows, hasEarlier: after !== undefined, next };
}

const isLike = (one: Step, other: Step): boolean => one.kind === other.kind && one.place === other.place;

/** Keeps the order of both sides. */
function pair(at: Moment, originals: Step[], mutants: Step[]): Row[] {
  const rows: Row[] = [];
  let used = 0;
  const takeMutantsUpTo = (end: number): void => {
    for (; used < end; used += 1) rows.push({ at, mutant: mutants[used], differs: true });
  };
  for (const original of originals) {
    const found = mutants.findIndex((step, index) => index >= used && isLike(original, step));
    takeMutantsUpTo(found);
    const mutant = found < 0 ? undefined : mutants[used++];
    rows.push({
      at,
      original,
      ...(mutant && { mutant }),
      ...(mutant?.hash !== original.hash && { differs: true }),
    });
  }
  takeMutantsUpTo(mutants.length);
  return rows;
}
