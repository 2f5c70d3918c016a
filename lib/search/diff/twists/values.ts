// Twists of the values in a script.
import { isJsonObject, valueAt, type Json } from '../../../base/input/json';
import { fieldsOf, numberIn, spelledLike, withField, withoutField, type Field } from '../../inputs/fields';
import { allStepsOf, joined, SECOND, withSteps, type Script, type Step } from '../../inputs/script';
import { allows } from '../../inputs/values';
import { MINUTE } from '../../scan/steps';
import { BAD_READINGS } from '../roughness';
import { withLine, withValue } from '../scripts';
import { LONGEST_REPEATED, type Twist } from './twist';

const MOST_FIELDS = 6;
const MOST_CONSTANTS = 8;

type Line = [at: number, step: Step];

/** The last first, as the earlier ones only lead up to it. */
const linesOf = (script: Script): Line[] => [...allStepsOf(script).entries()].reverse();

function freeFields({ kind, data }: Step): Field[] {
  const isFree = ({ path }: Field): boolean => path.join() !== 'topic' && kind?.slotAt(path) !== undefined;
  return data === undefined ? [] : fieldsOf(data).filter(isFree);
}

/** Each of some fields with each of its values that the world could give. */
function withValues(script: Script, lines: Line[], valuesFor: (value: Json) => Json[]): Script[] {
  const fields = lines.flatMap(([at, step]) => freeFields(step).map((field) => ({ at, step, ...field })));
  return fields.slice(0, MOST_FIELDS).flatMap(({ at, step, path, value }) =>
    valuesFor(value)
      .filter((other) => other !== value && allows(step, path, other))
      .map((other) => withValue(script, at, path, other)),
  );
}

/** At each constant and on both sides of it, and each way across. */
export const boundaries: Twist = (script, { search, edited }) => {
  const { numbers, texts } = search.parts.vocabularyFor(script);
  const constants = [...new Set([...edited.flatMap((each) => numberIn(each) ?? []), ...numbers.all])].slice(
    0,
    MOST_CONSTANTS,
  );
  const words = [...new Set([...edited, ...texts.all])]
    .filter((each) => typeof each === 'string')
    .slice(0, MOST_CONSTANTS);
  const around = (value: Json): Json[] => {
    if (numberIn(value) !== undefined)
      return constants.flatMap((constant) => [0, 1, -1, 0.5].map((by) => spelledLike(value, constant + by)));
    return typeof value === 'string' ? [...words, ...words.map((word) => `${value}${word}${value}`)] : words;
  };
  const last = script.steps.at(-1);
  const field = last && freeFields(last).find(({ value }) => numberIn(value) !== undefined);
  const crossings = [
    [0, 1],
    [0, -1],
    [1, 0],
    [-1, 0],
    [1, -1],
    [-1, 1],
    [1, -1, 1],
    [-1, 0, 1],
    [1, 0, -1],
  ];
  const crossed = (field ? constants : []).flatMap((constant) =>
    crossings.flatMap((way) => {
      const { path, value } = field as Field;
      const values = way.map((by) => spelledLike(value, constant + by));
      if (!last || !values.every((each) => allows(last, path, each))) return [];
      const steps = values.map((each) => ({ ...last, gap: SECOND, data: withField(last.data, path, each) }));
      return withSteps(script, [...script.steps.slice(0, -1), ...steps]);
    }),
  );
  return [...withValues(script, linesOf(script), around), ...crossed];
};

function oddValues(value: Json): Json[] {
  const number = numberIn(value);
  if (typeof value === 'boolean') return [!value, String(value), Number(value), ...BAD_READINGS];
  if (number === undefined) {
    const text = String(value);
    const spellings = [
      text.toUpperCase(),
      text.toLowerCase(),
      `${text}\n`,
      "it's <a & b>/é?",
      'other',
      '21,5',
    ];
    return [...(typeof value === 'string' ? spellings : []), ...BAD_READINGS, 0, 1, true, false];
  }
  const sizes = [0, -number, -1, 9, 100, 21.37, 255, 256, 1000, 40_000, 65_535, 1e10];
  const retyped = typeof value === 'string' ? [number, 9, 100] : [String(number), '9', '100', '21.5'];
  return [...sizes.map((size) => spelledLike(value, size)), ...BAD_READINGS, ...retyped, '21,5', '21.5 °C'];
}

/** The script with a line changed, and the same with the line as it was before and after it. */
function aloneAndBetween(script: Script, changed: Script): Script[] {
  const { steps } = script;
  if (steps.length > LONGEST_REPEATED || steps.length === 0) return [changed];
  const between = joined(joined({ ...script, tail: 0 }, { ...changed, tail: 0 }), script);
  return [changed, between];
}

export const oddReadings: Twist = (script) =>
  withValues(script, linesOf(script), oddValues).flatMap((changed) => aloneAndBetween(script, changed));

/** A field that is missing, a list with none or more, and no object at all. */
export const oddShapes: Twist = (script) =>
  linesOf(script)
    .flatMap(([at, step]) => {
      const { data = null, kind } = step;
      const paths = freeFields(step).flatMap(({ path }) => path.map((_, depth) => path.slice(0, depth + 1)));
      const shapes = [...new Map(paths.map((path) => [path.join(), path])).values()].flatMap((path) => {
        const slot = kind?.slotAt(path);
        const held = valueAt(data, path.map(String));
        const others = Array.isArray(held)
          ? [[], [...held, ...held, ...held]]
          : isJsonObject(held)
            ? [{}, ...BAD_READINGS]
            : [];
        return [
          ...(slot && path.length > slot.path.length ? [withoutField(data, path)] : []),
          ...others.filter((other) => allows(step, path, other)).map((other) => withField(data, path, other)),
        ];
      });
      return shapes.slice(0, 4 * MOST_FIELDS).map((shape) => withLine(script, at, { ...step, data: shape }));
    })
    .flatMap((changed) => aloneAndBetween(script, changed));

/** Each line of a bad day that the world knows, such as a failed request. */
export const failures: Twist = (script) =>
  linesOf(script).flatMap(([at, step]) =>
    (step.kind?.input.rough ?? []).flatMap((data) => {
      const failed = withLine(script, at, { ...step, data });
      return aloneAndBetween(script, { ...failed, tail: Math.max(script.tail, 3 * MINUTE) });
    }),
  );
