// A test is a list of inputs. An input is an event's name, with a value for each of its fields if it has any.
import { InputError } from '../../base/input/input-error';
import { objectIn, type Json, type JsonObject } from '../../base/input/json';
import { memoizedWeakly } from '../../base/structures/memo';
import { LIMITS, type Field, type Model } from './model';

export interface Input {
  event: string;
  data?: JsonObject;
}

interface Examples {
  labelsByEvent: Map<string, string[]>;
  inputsByLabel: Map<string, Input>;
}

const examplesOf = memoizedWeakly((fields: Model['fields']): Examples => {
  const examples: Examples = { labelsByEvent: new Map(), inputsByLabel: new Map() };
  for (const [event, own] of fields) {
    const labels = combinations(event, own).map((values) => {
      const shown = own.map(({ path }, index) => `${path.join('.')}: ${JSON.stringify(values[index])}`);
      const label = `${event}(${shown.join(', ')})`;
      const data = own.reduce(
        (object, { path }, index) => withValue(object, path, values[index] ?? null),
        {},
      );
      examples.inputsByLabel.set(label, { event, data });
      return label;
    });
    examples.labelsByEvent.set(event, labels);
  }
  return examples;
});

/** The inputs that tests have for an event, such as `reading(payload: 161)`. */
export const labelsOf = ({ fields }: Model, event: string): string[] =>
  examplesOf(fields).labelsByEvent.get(event) ?? [event];

export const inputOf = ({ fields }: Pick<Model, 'fields'>, label: string): Input =>
  examplesOf(fields).inputsByLabel.get(label) ?? { event: label };

function combinations(event: string, fields: Field[]): Json[][] {
  const bare = fields.find(({ examples }) => examples.length === 0);
  if (bare) {
    const example = JSON.stringify({ [event]: { [bare.path.join('.')]: [0, 1] } });
    throw new InputError(
      `tests need values for ${bare.name} of "${event}"; add "examples": ${example} to the model`,
    );
  }
  if (fields.reduce((count, { examples }) => count * examples.length, 1) > LIMITS.examplesOfEvent)
    throw new InputError(
      `the fields of "${event}" have more combinations of values than the limit of ${LIMITS.examplesOfEvent}; give fewer under "examples"`,
    );
  return fields.reduce<Json[][]>(
    (rows, { examples }) => rows.flatMap((row) => examples.map((value) => [...row, value])),
    [[]],
  );
}

export function withValue(object: JsonObject, [key = '', ...rest]: string[], value: Json): JsonObject {
  return { ...object, [key]: rest.length === 0 ? value : withValue(objectIn(object[key]), rest, value) };
}
