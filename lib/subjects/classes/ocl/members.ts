// Reads the attributes and roles of a class, and calls its operations.
import { plural } from '../../../base/text/words';
import { RunError, TextError } from '../faults';
import {
  endName,
  opposite,
  qualifiedName,
  type Classifier,
  type End,
  type Operation,
  type Role,
} from '../model/elements';
import { collectionOf } from '../model/types';
import { attributeOf, isPlain, linksAt, navigate } from '../state/navigation';
import { call, construct } from '../state/calls';
import type { View } from '../state/system-state';
import type { Expression, Property } from '../syntax/tree';
import { bareName } from '../syntax/walk';
import { compileAs } from './compile';
import type { Evaluate, Frame } from './frame';
import type { Code, Scope } from './scope';
import { Collection, Instance, Tuple, type Value } from './values';

/** A collection that can answer without being listed. Null: it is undefined. */
export interface Countable {
  count?: (frame: Frame) => number | null;
  has?: (frame: Frame, item: Value) => boolean | null;
}

export const viewFor = ({ atPre }: Property): ((frame: Frame) => View) =>
  atPre ? (frame) => frame.past ?? frame.view : (frame) => frame.view;

const valuesOf = (codes: Evaluate[], frame: Frame): Value[] => codes.map((evaluate) => evaluate(frame));

export function hasMember(type: Classifier, { name: { text }, args }: Property): boolean {
  return type.operations.has(text) || (!args && (type.attributes.has(text) || type.roles.has(text)));
}

export function compileMember(
  node: Property,
  type: Classifier,
  source: Evaluate,
  scope: Scope,
): Code & Countable {
  const name = node.name.text;
  const view = viewFor(node);
  const attribute = node.args ? undefined : type.attributes.get(name);
  if (attribute) {
    scope.use(attribute, node, node.name);
    return {
      type: attribute.type,
      evaluate(frame) {
        const owner = source(frame) as Instance | Tuple | null;
        if (owner instanceof Tuple && !attribute.derivation) return owner.parts.get(name) ?? null;
        return owner && attributeOf(frame.system, owner, attribute, view(frame));
      },
    };
  }
  if (!node.args && type.roles.has(name)) return compileNavigation(node, type, source, scope);

  const operation = type.operations.get(name) as Operation;
  scope.use(operation, node, node.name);
  if (operation.node.body?.block && !scope.setting.mayChange)
    throw new TextError(
      `${qualifiedName(operation)} changes the state, so OCL cannot call it`,
      node.name,
      'Incorrect Operation',
    );
  const args = compileArguments(node, operation, scope);
  const { mayChange } = scope.setting;
  return {
    type: operation.result ?? NO_RESULT,
    evaluate(frame) {
      const self = source(frame) as Instance | Tuple | null;
      const actual = self?.type?.operations.get(name) ?? operation;
      if (actual.body && !mayChange)
        throw new RunError(`${qualifiedName(actual)} changes the state, so OCL cannot call it`);
      if (self === null && actual.body)
        throw new RunError(`${qualifiedName(actual)} is called on an undefined object`);
      return self && call(frame.system, actual, self, valuesOf(args, frame), view(frame));
    },
  };
}

/** The type of a call that gives nothing. It fits no variable, attribute or parameter. */
export const NO_RESULT = { kind: 'basic', name: 'no value' } as const;

export function compileArguments(node: Property, operation: Operation, scope: Scope): Evaluate[] {
  const { parameters } = operation;
  const args = node.args ?? [];
  if (args.length !== parameters.length) {
    const takes = `${qualifiedName(operation)}(${parameters.map(({ name }) => name).join(', ')})`;
    const reason = `${takes} takes ${plural(parameters.length, 'argument')}, not ${args.length}`;
    throw new TextError(reason, node.name, 'Incorrect Parameter');
  }
  return parameters.map(({ name, type }, at) => {
    const what = `"${name}" of ${qualifiedName(operation)}`;
    return compileAs(type, args[at] as Expression, scope, what, 'Incorrect Parameter');
  });
}

export function compileConstruction(node: Property, type: Classifier, scope: Scope): Code {
  const constructor = type.operations.get(type.name);
  if (!constructor || type.node.isAbstract)
    throw new TextError(
      `${type.name} ${constructor ? 'is abstract' : 'has no constructor'}`,
      node.name,
      'Missing Operation',
    );
  scope.use(constructor, node, node.name);
  const args = compileArguments(node, constructor, scope);
  return { type, evaluate: (frame) => construct(frame.system, constructor, valuesOf(args, frame)) };
}

function compileNavigation(
  node: Property,
  type: Classifier,
  source: Evaluate,
  scope: Scope,
): Code & Countable {
  const { role, values } = chooseRole(node, type.roles.get(node.name.text) as Role[]);
  const { association, from, to } = role;
  scope.setting.refer(node, role);
  if (values && values.length !== from?.qualifiers.length)
    throw new TextError(
      `"${node.name.text}" takes ${from?.qualifiers.length ?? 0} qualifier values`,
      node.name,
    );
  const qualifiers = values?.map((value, at) => {
    const { name, type: wanted } = from?.qualifiers[at] as End['qualifiers'][number];
    return compileAs(wanted, value, scope, `the qualifier "${name}"`);
  });
  const target = to?.type ?? (association.linkClass as Classifier);
  const far = to ?? opposite(from as End);
  const isUnqualified = Boolean(from?.qualifiers.length) && !qualifiers;
  const isMany = from !== undefined && (association.ends.length > 2 || far.most > 1 || isUnqualified);
  const repeats = isUnqualified || (!qualifiers && far.qualifiers.length > 0 && to !== undefined);
  const [ordered, unordered] = repeats ? (['Sequence', 'Bag'] as const) : (['OrderedSet', 'Set'] as const);
  const kind = far.node.isOrdered ? ordered : unordered;
  const view = viewFor(node);
  const evaluate: Evaluate = (frame) => {
    const object = source(frame) as Instance | null;
    if (!object) return null;
    const found = navigate(
      frame.system,
      object,
      role,
      view(frame),
      qualifiers && valuesOf(qualifiers, frame),
    );
    if (isMany) return new Collection(kind, found);
    if (found.length <= 1) return found[0] ?? null;
    throw new RunError(
      `${object.name} has ${found.length} objects at ${endName(far)}, where one is expected`,
      'Incorrect Association',
    );
  };
  if (!isMany) return { type: target, evaluate };
  const code = { type: collectionOf(kind, target), evaluate };
  if (!from || !to || !isPlain(association)) return code;
  return {
    ...code,
    count(frame) {
      const object = source(frame) as Instance | null;
      return object && linksAt(frame.system, object, from, view(frame)).size;
    },
    has(frame, item) {
      const object = source(frame) as Instance | null;
      if (!object) return null;
      const links = linksAt(frame.system, object, from, view(frame));
      if (!(item instanceof Instance)) return false;
      const back = view(frame).linksAt(item, to);
      const [few, index, wanted] =
        back.size < links.size ? [back, from.index, object] : [links, to.index, item];
      for (const link of few) if (link.objects[index] === wanted) return true;
      return false;
    },
  };
}

/** Brackets hold the role to start from, where a class stands at several ends, and then qualifier values. */
function chooseRole({ name, brackets }: Property, roles: Role[]): { role: Role; values?: Expression[] } {
  const [first, second] = brackets;
  const named =
    first?.length === 1 ? roles.find(({ from }) => from && from.role === bareName(first[0])) : undefined;
  if (named && (second || roles.length > 1 || named.from?.qualifiers.length === 0))
    return { role: named, values: second };
  const [role, other] = roles as [Role, Role?];
  if (!other) return { role, values: first };
  throw new TextError(
    `"${name.text}" is ambiguous; say where it starts, as in ${name.text}[${role.from?.role}]`,
    name,
  );
}
