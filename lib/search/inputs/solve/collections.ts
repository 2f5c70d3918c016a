// Values that a run got from the size or the keys of a part, and not from what it holds.
import { isJsonObject, type Json } from '../../../base/input/json';
import { isTagged, unfolded } from '../fields';
import { byteViews } from './bytes';
import { asText, LIKENESS, LONGEST_LIST, type Relation } from './relation';
import type { Scene } from './scene';
import { splits } from './texts';

/** A list of the length, whose new items are like its last. */
export function resized<Item>(
  items: Item[],
  length: number,
  another: (like: Item | undefined) => Item,
): Item[] {
  return Array.from({ length }, (_, at) => (at < items.length ? (items[at] as Item) : another(items.at(-1))));
}

/** The same shape with numbers that tell it from the original. */
export function renewed(value: Json | undefined, scene: Scene): Json {
  if (value === undefined || typeof value === 'number') return scene.freshNumber();
  if (Array.isArray(value)) return value.map((item) => renewed(item, scene));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, renewed(child, scene)]));
}

export function countRelations(held: Json, count: number, likeness: number, scene: Scene): Relation[] {
  /** `items` is one way to see the part as a list, and `holding` gives the part for another list. */
  const counting = <Item>(
    items: Item[],
    another: (like: Item | undefined) => Item,
    holding: (items: Item[]) => Json,
  ): Relation[] => {
    const write = (length: Json): Json | undefined =>
      typeof length === 'number' && length >= 0 && length <= LONGEST_LIST
        ? holding(resized(items, Math.ceil(length), another))
        : undefined;
    return items.length === count ? [[likeness, write]] : [];
  };
  const value = unfolded(held);
  const spelled = (whole: Json): Json => (value === held ? whole : JSON.stringify(whole));
  if (Array.isArray(value)) return counting(value, (like) => renewed(like, scene), spelled);
  if (isJsonObject(value) && !isTagged(value))
    return counting(
      Object.entries(value),
      (like): [string, Json] => [scene.freshText(), renewed(like?.[1], scene)],
      (entries) => spelled(Object.fromEntries(entries)),
    );
  const inBytes = byteViews(held).flatMap(({ bytes, holding }) =>
    counting(
      [...bytes],
      () => (typeof held === 'string' ? 120 : scene.freshNumber()),
      (list) => holding(Buffer.from(list)),
    ),
  );
  if (typeof held !== 'string') return inBytes;
  const [header, ...rows] = held.split('\n');
  return [
    ...inBytes,
    ...splits(held).flatMap(([separator, pieces]) =>
      counting(
        pieces,
        () => String(scene.freshNumber()),
        (list) => list.join(separator),
      ),
    ),
    ...(rows.length > 0
      ? counting(
          rows,
          (like = '') => like,
          (list) => [header, ...list].join('\n'),
        )
      : []),
  ];
}

export const lastIndexRelations = (held: Json, index: number, scene: Scene): Relation[] =>
  countRelations(held, index + 1, LIKENESS.same, scene).map(([likeness, write]) => [
    likeness,
    (wanted) => write(Number(wanted) + 1),
  ]);

/** A run that goes through the keys of a list may be meant to get an object. */
export function keyRelations(held: Json, key: string): Relation[] {
  const owner = unfolded(held);
  if (typeof owner !== 'object' || !owner || !Object.hasOwn(owner, key) || key === 'length') return [];
  if (isJsonObject(owner) && isTagged(owner)) return [];
  const write = (value: Json): Json => {
    const entries = Object.entries(owner).map(([name, member]) => [
      name === key ? asText(value) : name,
      member,
    ]);
    const renamed = Object.fromEntries(entries) as Json;
    return owner === held ? renamed : JSON.stringify(renamed);
  };
  return [[Array.isArray(owner) ? LIKENESS.inside : LIKENESS.piece, write]];
}
