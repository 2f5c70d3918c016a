// For which values of an input a difference shows.
import type { Json, JsonPath } from '../../base/input/json';
import { fieldsOf, numberIn, spelledLike } from '../inputs/fields';
import { allStepsOf, type Script, type Step } from '../inputs/script';
import { allows } from '../inputs/values';
import { withValue } from './scripts';

export interface Bound {
  value: number;
  /** Whether the difference shows at the value itself. */
  isInside: boolean;
}

export interface Range {
  step: Step;
  path: JsonPath;
  /** Absent: no end was found on that side. */
  from?: Bound;
  to?: Bound;
}

const MOST_FIELDS = 4;
const MOST_CONSTANTS = 5;
/** Values are tried in thousandths, or in whole numbers where the input takes no others. */
const FINEST = 1000;

/** The end of the stretch around `start` in which `shows` holds. All are in units of the grid. */
async function endOf(
  start: number,
  marks: number[],
  shows: (at: number) => Promise<boolean | undefined>,
): Promise<[number, number] | undefined> {
  let inside = start;
  for (const mark of marks) {
    const isInside = await shows(mark);
    if (isInside === true) inside = mark;
    if (isInside !== false) continue;
    let outside = mark;
    while (Math.abs(outside - inside) > 1) {
      const middle = Math.round((inside + outside) / 2);
      const isMiddleInside = await shows(middle);
      if (isMiddleInside === undefined) return [inside, inside];
      if (isMiddleInside) inside = middle;
      else outside = middle;
    }
    return [inside, outside];
  }
  return undefined;
}

const zerosOf = (units: number): number =>
  units === 0 ? Infinity : (/0*$/.exec(String(units))?.[0].length ?? 0);

/** The narrowest that is found for one of the script's numbers. `holds` gives nothing once there is no time to ask. */
export async function rangeOf(
  script: Script,
  constants: readonly number[],
  holds: (script: Script) => Promise<boolean | undefined>,
): Promise<Range | undefined> {
  const fields = [...allStepsOf(script).entries()]
    .reverse()
    .flatMap(([at, step]) => fieldsOf(step.data ?? null).map((field) => ({ at, step, ...field })))
    .filter(
      ({ step, path, value }) =>
        numberIn(value) !== undefined && allows(step, path, value) && !step.kind?.slotAt(path)?.values,
    );
  let open: Range | undefined;
  for (const { at, step, path, value } of fields.slice(0, MOST_FIELDS)) {
    const number = numberIn(value) as number;
    const scale = allows(step, path, spelledLike(value, Math.floor(number) + 1 / FINEST)) ? FINEST : 1;
    const start = Math.round(number * scale);
    const written = (units: number): Json => spelledLike(value, units / scale);
    const shows = async (units: number): Promise<boolean | undefined> =>
      allows(step, path, written(units)) ? holds(withValue(script, at, path, written(units))) : undefined;
    const boundTowards = async (way: number): Promise<Bound | undefined> => {
      const onTheWay = (all: number[]): number[] =>
        [...new Set(all)]
          .filter((units) => way * (units - start) > 0)
          .sort((one, other) => way * (one - other));
      const near = [
        start,
        ...onTheWay(constants.map((each) => Math.round(each * scale))).slice(0, MOST_CONSTANTS),
      ];
      const far = [1, 4, 17, 70, 300, 1300, 6000, 80_000, 3e6].map(
        (distance) => start + way * distance * scale,
      );
      const end = await endOf(
        start,
        onTheWay([...near.flatMap((units) => [units - 1, units, units + 1]), ...far]),
        shows,
      );
      if (!end) return undefined;
      const [inside, outside] = end;
      const isInside = scale === 1 || zerosOf(inside) >= zerosOf(outside);
      return { value: (isInside ? inside : outside) / scale, isInside };
    };
    if (!Number.isSafeInteger(start)) continue;
    const range = { step, path, from: await boundTowards(-1), to: await boundTowards(1) };
    if ((await holds(script)) !== true) return undefined;
    if (range.from && range.to) return range;
    if (range.from ?? range.to) open ??= range;
  }
  return open;
}
