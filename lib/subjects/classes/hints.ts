// What a model says about the events that it takes, for `init`, `improve` and the generator.
import type { Json, JsonObject } from '../../base/input/json';
import { MIRRORED, type Comparison, type InputHint, type InputHints } from '../../kernel/subject/hints';
import type { Starter } from '../../kernel/subject';
import {
  isComputed,
  opposite,
  type Classifier,
  type Model,
  type Parameter,
  isOpen,
  storedIn,
} from './model/elements';
import { BOOLEAN, INTEGER, isNumeric, STRING, type Type } from './model/types';
import { isPlain } from './state/navigation';
import type { Expression } from './syntax/tree';
import { ungrouped, walk } from './syntax/walk';
import { RELATIONS } from './ocl/operators';

const GAP_MS = 1000;
const MAX_DEPTH = 3;

function exampleOf(type: Type, depth = 0): Json {
  if (isNumeric(type)) return 1;
  if (type === BOOLEAN || type === STRING) return type === STRING ? 'text' : true;
  if (type.kind === 'enum') return [...type.literals.keys()][0] ?? null;
  if (type.kind === 'collection') return [];
  if (type.kind === 'class' && !type.node.isData) return { nth: 1 };
  if (depth >= MAX_DEPTH || type.kind === 'basic') return null;
  const parts =
    type.kind === 'tuple'
      ? [...type.parts].map(([name, part]) => ({ name, type: part }))
      : type.operations.get(type.name)?.parameters;
  return examplesOf(parts ?? [], depth + 1);
}

const examplesOf = (named: Pick<Parameter, 'name' | 'type'>[], depth = 0): JsonObject =>
  Object.fromEntries(named.map(({ name, type }) => [name, exampleOf(type, depth)]));

/** The roles that an object of the class cannot be without. */
function neededBy(type: Classifier): { name: string; type: Classifier }[] {
  const ends = [...type.roles.values()].flat().flatMap(({ association, from, to }) => {
    const isNeeded =
      to && (!from || (isPlain(association) && to.node.multiplicity.ranges.every(([low]) => low > 0)));
    return isNeeded ? to : [];
  });
  return ends.map(({ role, type: other }) => ({ name: role, type: other }));
}

/** Each class after those that its objects need. */
function creations({ classes }: Model): InputHint[] {
  const ordered = new Set<Classifier>();
  const visited = new Set<Classifier>();
  const visit = (type: Classifier): void => {
    if (visited.size === visited.add(type).size) return;
    for (const needed of neededBy(type)) needed.type.family.forEach(visit);
    ordered.add(type);
  };
  classes.forEach(visit);
  return [...ordered]
    .filter((type) => isOpen(type) && !type.node.isAbstract)
    .map((type) => ({
      channel: `${type.name}.create`,
      example: examplesOf([...storedIn(type).filter(({ initial }) => !initial), ...neededBy(type)]),
    }));
}

function calls({ classes }: Model): InputHint[] {
  return [...classes.values()].filter(isOpen).flatMap((type) =>
    [...type.operations.values()]
      .filter(({ owner, visibility }) => visibility === 'public' && (owner === type || !isOpen(owner)))
      .map(({ name, parameters }) => ({
        channel: `${type.name}.${name}`,
        example: { self: { nth: 1 }, ...examplesOf(parameters) },
      })),
  );
}

export function starterFor(model: Model): Starter {
  const events = [...creations(model), ...calls(model)].map(({ channel, example }, index) => ({
    time: (index + 1) * GAP_MS,
    channel,
    data: example,
  }));
  return {
    lines: [
      ...events,
      { time: events.length * GAP_MS, comment: 'The run ends here, and lists the objects and links.' },
    ],
    undecidedTypes: [],
  };
}

function constantOf(node: Expression): Json | undefined {
  const bare = ungrouped(node);
  if (bare.kind === 'enum') return bare.literal.text;
  if (bare.kind === 'literal') return bare.value === Infinity ? undefined : bare.value;
  const negated = bare.kind === 'unary' && bare.operator === '-' ? constantOf(bare.operand) : undefined;
  return typeof negated === 'number' ? 0 - negated : undefined;
}

export function hintsFor(model: Model): InputHints {
  const classes = [...model.classes.values()].filter(isOpen);
  const associations = [...model.associations.values()].filter((association) => !isComputed(association));
  const inputs = [
    ...creations(model),
    ...calls(model),
    ...classes.flatMap((type) =>
      storedIn(type).map((field) => ({
        channel: `${type.name}.set`,
        example: { self: { nth: 1 }, ...examplesOf([field]) },
      })),
    ),
    ...classes.map(({ name }) => ({ channel: `${name}.destroy`, example: { self: { nth: 1 } } })),
    ...associations.flatMap(({ name, ends }) => {
      const example = examplesOf(
        ends.flatMap(({ role, type, qualifiers }) => [{ name: role, type }, ...qualifiers]),
      );
      return ['insert', 'delete'].map((change) => ({ channel: `${name}.${change}`, example }));
    }),
  ];
  const terms: Comparison[] = [];
  const constants = new Set<Json>(
    [...model.enumerations.values()].flatMap(({ literals }) => [...literals.keys()]),
  );
  for (const { expression } of model.constraints) {
    walk(expression, (node) => {
      if (constantOf(node) !== undefined) constants.add(constantOf(node) as Json);
      if (node.kind !== 'binary' || !RELATIONS.includes(node.operator.text)) return;
      const written = node.operator.text.replace('<>', '!=') as Comparison['operator'];
      const [left, right] = [ungrouped(node.left), ungrouped(node.right)];
      const [field, value] =
        constantOf(right) === undefined ? [right, constantOf(left)] : [left, constantOf(right)];
      const operator = field === right ? (MIRRORED[written] ?? written) : written;
      if (field.kind === 'property' && value !== undefined)
        terms.push({ path: [field.name.text], operator, value });
    });
  }
  const fields = classes.flatMap((type) => [
    ...storedIn(type),
    ...[...type.operations.values()].flatMap(({ parameters }) => parameters),
  ]);
  const wholes = fields.filter(({ name }) =>
    fields.every((other) => other.name !== name || other.type === INTEGER),
  );
  const limits = associations.flatMap(({ ends }) => ends.map((end) => opposite(end).most + 1));
  return {
    inputs,
    conditions: terms.map((term) => ({ terms: [term] })),
    constants: [...constants],
    durations: [],
    counts: [...new Set(limits.filter(Number.isFinite))],
    wholes: [...new Set(['nth', ...wholes.map(({ name }) => name)])].map((name) => [name]),
  };
}
