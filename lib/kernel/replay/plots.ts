import { isJsonObject, type Json } from '../../base/input/json';
import type { Plot, Point } from './model';

export const MOST_POINTS = 1200;
/** Of inputs, and as many of outputs. */
export const MOST_PLOTS = 8;
const SLOTS = 150;
const DEEPEST_FIELD = 3;
const LONGEST_NAME = 100;
const SWITCHED = new Map(Object.entries({ on: 1, true: 1, off: 0, false: 0 }));

/** Values in time. Past `MOST_POINTS`, each slot of time keeps its ends and its extremes, so no spike is lost. */
export class Series {
  points: Point[] = [];

  add(time: number, value: number): void {
    if (this.points.push([time, value]) <= MOST_POINTS) return;
    const slots = new Map<number, Point[]>();
    for (const point of this.points) {
      const slot = Math.floor((SLOTS * point[0]) / (time || 1));
      const members = slots.get(slot) ?? [];
      slots.set(slot, members);
      members.push(point);
    }
    this.points = [...slots.values()].flatMap((members) => {
      const byValue = members.toSorted((one, other) => one[1] - other[1]);
      const kept = new Set([members[0], members.at(-1), byValue[0], byValue.at(-1)]);
      return members.filter((point) => kept.has(point));
    });
  }
}

/** The numbers in the events of one run, by place and field. */
export class Plots {
  readonly found = new Map<string, Pick<Plot, 'kind' | 'place' | 'field'> & { series: Series }>();
  hasMore = false;
  private readonly counts = { input: 0, output: 0 };

  add(kind: Plot['kind'], place: string, time: number, data: Json): void {
    const isMessage = isJsonObject(data) && 'payload' in data;
    const topic = isMessage && typeof data.topic === 'string' && data.topic !== place ? data.topic : '';
    for (const [path, value] of numbersIn(isMessage ? (data.payload ?? null) : data, [])) {
      const field = [topic, path].filter(Boolean).join(' ').slice(0, LONGEST_NAME);
      const key = `${kind}\n${place}\n${field}`;
      if (!this.found.has(key) && this.counts[kind] < MOST_PLOTS) {
        this.counts[kind] += 1;
        this.found.set(key, { kind, place, field, series: new Series() });
      }
      const plot = this.found.get(key);
      if (plot) plot.series.add(time, value);
      else this.hasMore = true;
    }
  }
}

/** Devices often send numbers, switches and JSON as text. */
function* numbersIn(value: Json, path: string[]): Generator<[path: string, value: number]> {
  const read = typeof value === 'string' ? (SWITCHED.get(value.toLowerCase()) ?? parsed(value)) : value;
  if (typeof read === 'number' || typeof read === 'boolean') {
    if (Number.isFinite(Number(read))) yield [path.join('.'), Number(read)];
  } else if (isJsonObject(read) && path.length < DEEPEST_FIELD) {
    // Tagged buffers and dates are no readings.
    for (const [key, child] of Object.entries(read))
      if (!key.startsWith('$')) yield* numbersIn(child, [...path, key]);
  }
}

function parsed(text: string): Json {
  try {
    return /^\s*[-\d{]/.test(text) ? (JSON.parse(text) as Json) : null;
  } catch {
    return null;
  }
}
