// A binding says which scenario lines a model's events stand for, and how its outputs are known in a flow's trace.
import { parseDuration } from '../../../base/time/duration';
import type { Source } from '../../../base/input/files';
import { InputError, type Place } from '../../../base/input/input-error';
import { isJsonObject, type Json, type JsonObject, type JsonPath } from '../../../base/input/json';
import { shapeCheck } from '../../../base/input/schema';
import { suggestion } from '../../../base/text/suggestion';
import { parseYaml } from '../../../base/input/yaml';
import { emitsOf, LIMITS, listNames, type Field, type Model } from '../model';

export interface BoundLine {
  channel?: string;
  data?: Json;
  control?: JsonObject;
  repeat: number;
  /** Milliseconds that pass after each repeat. */
  wait: number;
}

/** A line of the trace fits it by holding all of it. */
export type Pattern = JsonObject;

export interface Binding {
  /** Its file. */
  name: string;
  /** As written, and so counted from the binding's folder. */
  flow?: string;
  setup: BoundLine[];
  events: Map<string, BoundLine[]>;
  /** The model's. `$PATH` in an event's lines stands for one. */
  fields: Model['fields'];
  outputs: Map<string, Pattern[]>;
  refused: Pattern[];
  onChangeOnly: boolean;
  /** Milliseconds that the flow has to answer. */
  wait: number;
  placeOf: (path: JsonPath) => Place;
}

type Some<Item> = Item | Item[] | null;
type WrittenLine = Omit<BoundLine, 'repeat' | 'wait'> & { repeat?: number; wait?: string | number };

interface WrittenBinding {
  flow?: string | null;
  wait?: string | number;
  setup?: Some<WrittenLine>;
  events: Record<string, Some<WrittenLine>>;
  outputs?: Record<string, Some<Pattern>> | null;
  refused?: Some<Pattern>;
  onChangeOnly?: boolean;
}

const DURATION = { type: ['string', 'number'] };
const PATTERN = { channel: { type: 'string' }, data: true };
const LINE = {
  ...PATTERN,
  control: { type: 'object' },
  repeat: { type: 'integer', minimum: 1, maximum: LIMITS.eventsInTests },
  wait: DURATION,
};

function some(properties: object): object {
  const item = { properties, additionalProperties: false, minProperties: 1 };
  return { type: ['object', 'array', 'null'], ...item, items: { type: 'object', ...item } };
}

const check = shapeCheck<WrittenBinding>({
  type: 'object',
  required: ['events'],
  properties: {
    flow: { type: ['string', 'null'] },
    wait: DURATION,
    setup: some(LINE),
    events: { type: 'object', additionalProperties: some(LINE) },
    outputs: { type: ['object', 'null'], additionalProperties: some(PATTERN) },
    refused: some(PATTERN),
    onChangeOnly: { type: 'boolean' },
  },
  additionalProperties: false,
});

const listOf = <Item>(items: Some<Item> | undefined): Item[] =>
  Array.isArray(items) ? items : items ? [items] : [];

export const outputsOf = (model: Model): string[] => [
  ...new Set([...model.states.flatMap(({ output }) => output ?? []), ...emitsOf(model)]),
];

export const placeholderOf = ({ path }: Field): string => `$${path.join('.')}`;

const textsIn = (value: Json | undefined): Json[] =>
  Array.isArray(value) || isJsonObject(value) ? Object.values(value).flatMap(textsIn) : [value ?? null];

/** The name under which a state's output is bound. In a graph, an event may have one too. */
export const boundOutput = ({ states }: Model, state: number): string | undefined =>
  states[state]?.output ?? states[state]?.event;

export function readBinding(source: Source, model: Model): Binding {
  const { value, placeOf } = parseYaml(source, { exact: true });
  const written = check(value, placeOf);

  function durationAt(path: JsonPath, text: string | number): number {
    const milliseconds = parseDuration(String(text));
    if (milliseconds !== undefined) return milliseconds;
    throw new InputError(`"${text}" is not a duration, such as 500ms or 30s`, placeOf(path));
  }
  const wait = durationAt(['wait'], written.wait ?? '1s');

  function linesAt(path: JsonPath, lines: Some<WrittenLine> | undefined): BoundLine[] {
    return listOf(lines).map((line, index) => {
      const at = Array.isArray(lines) ? [...path, index] : path;
      if (line.data !== undefined && line.control !== undefined)
        throw new InputError('a line has "data" or "control", not both; split it in two', placeOf(at));
      return { ...line, repeat: line.repeat ?? 1, wait: durationAt([...at, 'wait'], line.wait ?? wait) };
    });
  }

  function checkNames(section: 'events' | 'outputs', known: string[]): void {
    const names = new Set(known);
    const stray = Object.keys(written[section] ?? {}).find((name) => !names.has(name.normalize()));
    if (stray === undefined) return;
    const fault = `the model has no ${section.slice(0, -1)} "${stray}"${suggestion(stray, known) || `; it has ${listNames([...names])}`}`;
    throw new InputError(fault, placeOf([section, stray]));
  }
  checkNames('events', model.events);
  checkNames('outputs', [
    ...model.states.flatMap((_, state) => boundOutput(model, state) ?? []),
    ...emitsOf(model),
  ]);
  const events = new Map(
    Object.entries(written.events).map(([name, lines]) => [
      name.normalize(),
      linesAt(['events', name], lines),
    ]),
  );
  const unbound = model.events.filter((event) => !events.has(event));
  if (unbound.length > 0)
    throw new InputError(
      `there are no lines for ${listNames(unbound)}; an event that sends nothing takes []`,
      placeOf(['events']),
    );
  for (const [event, fields] of model.fields) {
    const texts = events.get(event)?.flatMap(({ data, control }) => textsIn(data ?? control));
    const unused = fields.find((field) => !texts?.includes(placeholderOf(field)));
    if (unused)
      throw new InputError(
        `the model reads ${unused.name} of "${event}"; write ${placeholderOf(unused)} where that value goes`,
        placeOf(['events', event]),
      );
  }

  return {
    name: source.name,
    flow: written.flow ?? undefined,
    setup: linesAt(['setup'], written.setup),
    events,
    fields: model.fields,
    outputs: new Map(
      Object.entries(written.outputs ?? {}).map(([name, patterns]) => [name.normalize(), listOf(patterns)]),
    ),
    refused: listOf(written.refused),
    onChangeOnly: written.onChangeOnly ?? false,
    wait,
    placeOf,
  };
}
