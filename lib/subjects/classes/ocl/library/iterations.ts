// OCL's operations that run an expression for each item of a collection.
import { TextError } from '../../faults';
import {
  BOOLEAN,
  collectionOf,
  commonType,
  conforms,
  elementOf,
  isOrdered,
  typeName,
  type CollectionType,
  type Type,
} from '../../model/types';
import type { CollectionKind, Expression, Property } from '../../syntax/tree';
import { compileBinding, compileMetered, meteredAs } from '../compile';
import type { Evaluate, Frame } from '../frame';
import { demand, type Code, type Scope } from '../scope';
import { collect, Collection, compare, flattened, inOrder, keyOf, type Value } from '../values';

type Body = (item: Value) => Value;

interface Iteration {
  takesCondition?: boolean;
  type(source: CollectionType, body: Type): Type;
  apply(source: Collection, body: Body): Value;
}

export const collectedKind = (kind: CollectionKind): CollectionKind => (isOrdered(kind) ? 'Sequence' : 'Bag');
const sortedKind = (kind: CollectionKind): CollectionKind =>
  kind.endsWith('Set') ? 'OrderedSet' : 'Sequence';
const closedKind = (kind: CollectionKind): CollectionKind => (isOrdered(kind) ? 'OrderedSet' : 'Set');

const filter = (keeps: boolean): Iteration => ({
  takesCondition: true,
  type: (source) => source,
  apply: ({ kind, items }, body) =>
    new Collection(
      kind,
      items.filter((item) => (body(item) === true) === keeps),
    ),
});

const ITERATIONS = new Map<string, Iteration>(
  Object.entries<Iteration>({
    select: filter(true),
    reject: filter(false),
    any: {
      takesCondition: true,
      type: ({ element }) => element,
      apply: (source, body) => source.items.find((item) => body(item) === true) ?? null,
    },
    collect: {
      type: ({ of }, body) => collectionOf(collectedKind(of), elementOf(body)),
      apply: ({ kind, items }, body) => new Collection(collectedKind(kind), flattened(items.map(body))),
    },
    collectNested: {
      type: ({ of }, body) => collectionOf(collectedKind(of), body),
      apply: ({ kind, items }, body) => new Collection(collectedKind(kind), items.map(body)),
    },
    isUnique: {
      type: () => BOOLEAN,
      apply: ({ items }, body) => new Set(items.map((item) => keyOf(body(item)))).size === items.length,
    },
    sortedBy: {
      type: ({ of, element }) => collectionOf(sortedKind(of), element),
      apply(source, body) {
        const ranked = inOrder(source).map((item) => ({ item, rank: body(item) }));
        ranked.sort((one, other) => compare(one.rank, other.rank));
        return new Collection(
          sortedKind(source.kind),
          ranked.map(({ item }) => item),
        );
      },
    },
    // As in USE and OCL 2.4, the source is a part of its closure.
    closure: {
      type: ({ of, element }, body) => collectionOf(closedKind(of), commonType(element, elementOf(body))),
      apply({ kind, items }, body) {
        const found = new Map(items.map((item) => [keyOf(item), item]));
        const waiting = items.flatMap((item) => flattened([body(item)])).reverse();
        for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
          if (next === null || found.has(keyOf(next))) continue;
          found.set(keyOf(next), next);
          for (const further of flattened([body(next)]).reverse()) waiting.push(further);
        }
        return collect(closedKind(kind), [...found.values()]);
      },
    },
  }),
);

/** These take several variables. Each counts the bindings that give `seeks`, up to `enough`. */
const QUANTIFIERS = new Map([
  ['forAll', { seeks: false, enough: 1, holdsAt: 0 }],
  ['exists', { seeks: true, enough: 1, holdsAt: 1 }],
  ['one', { seeks: true, enough: 2, holdsAt: 1 }],
]);

export const ITERATION_NAMES = [...ITERATIONS.keys(), ...QUANTIFIERS.keys(), 'iterate'];

export function compileIteration(node: Property, type: CollectionType, source: Evaluate, outer: Scope): Code {
  const name = node.name.text;
  const [bodyNode, extra] = node.args ?? [];
  if (!bodyNode || extra) throw new TextError(`write this as ${name}(x | …)`, node.name);
  if ((name === 'iterate') !== (node.accumulator !== undefined))
    throw new TextError(
      'only iterate has an accumulator, as in iterate(x; sum : Integer = 0 | sum + x)',
      node.name,
    );
  const scope = outer.inner();
  const slots = declareVariables(node, type.element, scope);
  const over =
    (apply: (items: Collection, frame: Frame) => Value): Evaluate =>
    (frame) => {
      const items = source(frame) as Collection | null;
      return items && apply(items, frame);
    };
  const condition = (body: Code, at: Expression): Evaluate =>
    demand(body, BOOLEAN, `the body of ${name}`, at);

  if (node.accumulator) {
    const first = compileBinding(node.accumulator, outer);
    const { slot } = scope.declare(node.accumulator.name.text, first.type);
    const next = meteredAs(first.type, bodyNode, scope, 'the body of iterate');
    const fold = (items: Collection, frame: Frame): Value => {
      frame.slots[slot] = first.evaluate(frame);
      bindEach(slots, inOrder(items), frame, () => ((frame.slots[slot] = next(frame)), false));
      return frame.slots[slot] ?? null;
    };
    return { type: first.type, evaluate: over(fold) };
  }

  const body = compileMetered(bodyNode, scope);
  const quantifier = QUANTIFIERS.get(name);
  if (quantifier) {
    const { seeks, enough, holdsAt } = quantifier;
    const test = condition(body, bodyNode);
    const quantify = ({ items }: Collection, frame: Frame): Value => {
      let count = 0;
      bindEach(slots, items, frame, () => (test(frame) === true) === seeks && ++count === enough);
      return count === holdsAt;
    };
    return { type: BOOLEAN, evaluate: over(quantify) };
  }

  const iteration = ITERATIONS.get(name) as Iteration;
  const [slot = 0, second] = slots;
  if (second !== undefined) throw new TextError(`${name} takes one variable`, node.name);
  const evaluate = iteration.takesCondition ? condition(body, bodyNode) : body.evaluate;
  const declared = node.variables?.[0]?.type;
  if (name === 'closure' && !conforms(elementOf(body.type), declared ? scope.typeOf(declared) : type.element))
    throw new TextError(`the body of closure must give ${typeName(type.element)} again`, bodyNode);
  return {
    type: iteration.type(type, body.type),
    evaluate: over((items, frame) =>
      iteration.apply(items, (item) => ((frame.slots[slot] = item), evaluate(frame))),
    ),
  };
}

function declareVariables({ variables }: Property, element: Type, scope: Scope): number[] {
  if (!variables) return [scope.declare(undefined, element).slot];
  return variables.map(({ name, type }) => {
    const declared = type ? scope.typeOf(type) : element;
    if (conforms(element, declared)) return scope.declare(name.text, declared).slot;
    throw new TextError(`"${name.text}" ranges over ${typeName(element)}, not ${typeName(declared)}`, name);
  });
}

/** Gives the slots each combination of items, until `isDone` says so. */
export function bindEach(
  slots: number[],
  items: readonly Value[],
  frame: Frame,
  isDone: () => boolean,
  level = 0,
): boolean {
  const slot = slots[level];
  if (slot === undefined) return isDone();
  for (const item of items) {
    frame.slots[slot] = item;
    if (bindEach(slots, items, frame, isDone, level + 1)) return true;
  }
  return false;
}
