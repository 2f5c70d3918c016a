import { below, pick, shuffled } from '../../base/random/draws';
import { isJsonObject, type Json } from '../../base/input/json';
import { ITEM, type Drawing, type Field, type Shape } from '../shape';

/** Fields of which any `least` or more appear. */
export interface Group {
  fields: Field[];
  least: number;
}

export const always = (field: Field): Group => ({ fields: [field], least: 1 });

export function record(groups: Group[]): Shape {
  const fields = groups.flatMap((group) => group.fields);
  const byName = new Map(fields.map((field) => [field.name, field.shape]));
  return {
    size: fields.reduce((sum, { name, shape }) => sum + name.length + shape.size + 4, 2),
    fields,
    isRecord: true,
    draw(drawing) {
      const entries: [string, Json][] = [];
      for (const group of groups)
        for (const { name, shape } of present(group, drawing)) entries.push([name, drawing.take(shape)]);
      return Object.fromEntries(entries);
    },
    allows: (value) =>
      isJsonObject(value) &&
      Object.entries(value).every(([name, child]) => byName.get(name)?.allows(child)) &&
      groups.every(
        (group) => group.fields.filter(({ name }) => Object.hasOwn(value, name)).length >= group.least,
      ),
  };
}

function present({ fields, least }: Group, drawing: Drawing): Field[] {
  if (least === fields.length) return fields;
  const count = least + below(drawing.random, fields.length - least + 1);
  const chosen = new Set(shuffled(drawing.random, fields).slice(0, count));
  return fields.filter((field) => chosen.has(field) || drawing.needs(field.shape));
}

/** Choices that take the same position in each event. The first one leads. */
export type Dependence = { shape: Shape; options: Shape[] }[];

export function choice(options: Shape[], dependence: Dependence = []): Shape {
  const fields = options.flatMap((option) => option.fields ?? []);
  const shape: Shape = {
    size: options.reduce((most, option) => Math.max(most, option.size), 0),
    ...(fields.length > 0 && { fields }),
    isRecord: options.every((option) => option.isRecord),
    heedsAim: true,
    draw(drawing) {
      const position =
        dependence.length === 1
          ? choose(dependence, drawing)
          : drawing.perEvent(dependence, () => choose(dependence, drawing));
      const option = options[position] as Shape;
      const drawn = drawing.take(option);
      const aimed = drawing.aim.get(shape);
      return aimed !== undefined && option.allows(aimed) ? aimed : drawn;
    },
    allows: (value) => options.some((option) => option.allows(value)),
    near: (target) => options.flatMap((option) => option.near?.(target) ?? []),
  };
  dependence.push({ shape, options });
  return shape;
}

/** A position among those that suit the most aims. */
function choose(dependence: Dependence, drawing: Drawing): number {
  const count = dependence[0]?.options.length ?? 0;
  const aimed = dependence.filter(({ shape }) => drawing.needs(shape));
  if (aimed.length === 0) return below(drawing.random, count);
  const scores = Array.from({ length: count }, (_, position) => {
    const suited = aimed.filter(({ shape, options }) => {
      const [value, option] = [drawing.aim.get(shape), options[position] as Shape];
      return value === undefined ? drawing.needs(option) : option.allows(value);
    });
    return suited.length;
  });
  const best = scores.reduce((most, score) => Math.max(most, score));
  return pick(
    drawing.random,
    [...scores.keys()].filter((position) => scores[position] === best),
  );
}

/** One value for each event, however many fields show it. */
export function shared(inner: Shape): Shape {
  const shape: Shape = {
    ...inner,
    heedsAim: true,
    draw: (drawing) =>
      drawing.perEvent(shape, () => {
        const aimed = drawing.aim.get(shape);
        if (aimed !== undefined) drawing.aim = new Map([...drawing.aim, [inner, aimed]]);
        return drawing.take(inner);
      }),
  };
  return shape;
}

/** A list whose first items have shapes of their own. Any others are all of one shape. */
export function list(first: Field[], other: Field | undefined, shortest: number, longest: number): Shape {
  const shapeAt = (index: number): Shape | undefined => (first[index] ?? other)?.shape;
  return {
    size: first.reduce((sum, { shape }) => sum + shape.size, 2 + longest * ((other?.shape.size ?? 0) + 1)),
    fields: other ? [...first, { ...other, name: ITEM }] : first,
    draw(drawing) {
      const drawn = shortest + below(drawing.random, longest - shortest + 1);
      const needed = [...first, ...(other ? [other] : [])].findLastIndex(({ shape }) => drawing.needs(shape));
      const length = Math.min(longest, Math.max(drawn, needed + 1));
      return Array.from({ length }, (_, index) => drawing.take(shapeAt(index) as Shape));
    },
    allows: (value) =>
      Array.isArray(value) &&
      value.length >= shortest &&
      value.length <= longest &&
      value.every((item, index) => shapeAt(index)?.allows(item)),
  };
}
