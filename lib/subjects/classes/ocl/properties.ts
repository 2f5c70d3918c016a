// Works out what a name means, alone or after `.` or `->`.
import { suggestion } from '../../../base/text/suggestion';
import { TextError } from '../faults';
import type { Classifier } from '../model/elements';
import {
  BOOLEAN,
  collectionOf,
  elementOf,
  INTEGER,
  STRING,
  typeName,
  VOID,
  conforms,
  type CollectionType,
  type Type,
} from '../model/types';
import type { Expression, Property } from '../syntax/tree';
import { bareName } from '../syntax/walk';
import { spend } from './budget';
import { COLLECTION_OPERATIONS } from './library/collections';
import { compile, compileAs, objectCode } from './compile';
import type { Evaluate } from './frame';
import { collectedKind, compileIteration, ITERATION_NAMES } from './library/iterations';
import { compileConstruction, compileMember, hasMember, viewFor, type Countable } from './members';
import { scalarNames, scalarsNamed } from './library/scalars';
import type { Code, Scope, Variable } from './scope';
import { compileTypeTest, selectsByType } from './library/type-tests';
import { Collection, flattened, Instance, type Tuple, type Value } from './values';

export function compileProperty(node: Property, scope: Scope): Code {
  if (node.atPre && scope.setting.constraint?.kind !== 'postcondition')
    throw new TextError('only a postcondition can use @pre', node.name);
  if (!node.source) return compileName(node, scope);
  const owner = bareName(node.source);
  if (owner !== undefined && ['allInstances', 'byUseId'].includes(node.name.text))
    return compileExtent(node, scope.classNamed((node.source as Property).name), scope);
  const source = compile(node.source, scope);
  return node.arrow ? afterArrow(node, source, scope) : afterDot(node, source, scope);
}

function read(variable: Variable): Code {
  const { type, slot } = variable;
  variable.isUsed = true;
  return {
    type,
    evaluate({ slots, past }) {
      const value = slots[slot] ?? null;
      // A postcondition may still ask what a destroyed object was.
      return value instanceof Instance && !value.alive && !past ? null : value;
    },
  };
}

function compileName(node: Property, scope: Scope): Code {
  const name = node.name.text;
  const variable = node.args ? undefined : scope.find(name);
  if (variable) {
    if (variable.parameter) scope.setting.refer(node, variable.parameter);
    return read(variable);
  }
  const object = node.args ? undefined : scope.setting.objectNamed?.(name);
  const source = scope.implicit.find(({ type }) => offers(type, node));
  // In a script, an object's name gives way only to a property of an iteration's item.
  if (object && (!source || source === scope.find('self'))) return objectCode(object);
  if (source) return afterDot(node, read(source), scope);
  if (node.args && scope.model.classes.get(name)?.node.isData)
    return compileConstruction(node, scope.classNamed(node.name), scope);
  const nested = scope.implicit.find(({ type }) => type.kind === 'collection');
  if (nested && isCollectionOperation(node)) return afterArrow(node, read(nested), scope);
  const known = [...scope.names(), ...scope.implicit.flatMap(({ type }) => namesOn(type))];
  const what = node.args
    ? 'operation'
    : scope.setting.objectNamed
      ? 'object or variable'
      : 'variable, attribute or role';
  throw new TextError(`there is no ${what} "${name}" here${suggestion(name, known)}`, node.name);
}

const STATE_TESTS = ['oclInState', 'oclIsInState'];

function offers(type: Type, node: Property): boolean {
  const name = node.name.text;
  if (node.type) return !selectsByType(node);
  if (type.kind === 'class' && (hasMember(type, node) || ['oclIsNew', ...STATE_TESTS].includes(name)))
    return true;
  return (type.kind === 'tuple' && type.parts.has(name)) || scalarsNamed(name, type).length > 0;
}

function namesOn(type: Type): string[] {
  if (type.kind === 'class')
    return [...type.attributes.keys(), ...type.roles.keys(), ...type.operations.keys()];
  return type.kind === 'tuple' ? [...type.parts.keys()] : scalarNames(type);
}

const isCollectionOperation = (node: Property): boolean =>
  COLLECTION_OPERATIONS.has(node.name.text) ||
  ITERATION_NAMES.includes(node.name.text) ||
  selectsByType(node);

function afterDot(node: Property, source: Code, scope: Scope): Code {
  const { type, evaluate } = source;
  const name = node.name.text;
  if (type.kind === 'collection') {
    const isOfItems =
      type.element.kind === 'collection' || offers(type.element, node) || !isCollectionOperation(node);
    return isOfItems ? collectShorthand(node, type, evaluate, scope) : afterArrow(node, source, scope);
  }
  if (node.type && !selectsByType(node)) return compileTypeTest(node, source, scope.typeOf(node.type));
  if (type.kind === 'class' && hasMember(type, node)) return compileMember(node, type, evaluate, scope);
  if (type.kind === 'class' && name === 'oclIsNew') return compileNewness(node, evaluate, scope);
  if (type.kind === 'class' && STATE_TESTS.includes(name)) return compileStateTest(node, type, evaluate);
  const part = type.kind === 'tuple' && !node.args ? type.parts.get(name) : undefined;
  if (part)
    return { type: part, evaluate: (frame) => (evaluate(frame) as Tuple | null)?.parts.get(name) ?? null };
  if (scalarsNamed(name, type).length > 0) return compileScalar(node, source, scope);
  const hint = isCollectionOperation(node)
    ? `; for a collection of one, write ->${name}`
    : suggestion(name, namesOn(type));
  const [what, fault] = node.args
    ? (['operation', 'Missing Operation'] as const)
    : (['attribute or role', 'Missing Attribute'] as const);
  throw new TextError(`${typeName(type)} has no ${what} "${name}"${hint}`, node.name, fault);
}

/** `bins.level` is short for `bins->collect(level)`. */
function collectShorthand(node: Property, type: CollectionType, source: Evaluate, outer: Scope): Code {
  const scope = outer.inner();
  const item = scope.declare('', type.element);
  const each = afterDot(node, read(item), scope);
  return {
    type: collectionOf(collectedKind(type.of), elementOf(each.type)),
    evaluate(frame) {
      const all = source(frame) as Collection | null;
      if (!all) return null;
      spend(all.items.length * (node.args?.length ? 1 + ((node.end - node.name.end) >> 2) : 1));
      const values = all.items.map((value) => ((frame.slots[item.slot] = value), each.evaluate(frame)));
      return new Collection(collectedKind(all.kind), flattened(values));
    },
  };
}

/** A single value before `->` is a set of it, and an undefined one an empty set. */
function asCollection({ type, evaluate }: Code): Code & { type: CollectionType } {
  if (type.kind === 'collection') return { type, evaluate };
  return {
    type: collectionOf('Set', type),
    evaluate(frame) {
      const value = evaluate(frame);
      return new Collection('Set', value === null ? [] : [value]);
    },
  };
}

function afterArrow(node: Property, given: Code & Countable, scope: Scope): Code {
  const name = node.name.text;
  if (node.type && !selectsByType(node)) return compileTypeTest(node, given, scope.typeOf(node.type));
  if (!isCollectionOperation(node) && scalarsNamed(name, given.type).length > 0)
    return compileScalar(node, given, scope);
  const source = asCollection(given);
  if (node.type) return compileTypeTest(node, source, scope.typeOf(node.type));
  if (ITERATION_NAMES.includes(name)) return compileIteration(node, source.type, source.evaluate, scope);
  const operation = COLLECTION_OPERATIONS.get(name);
  if (!operation) {
    const hint = offers(source.type.element, node)
      ? `; write .${name}`
      : suggestion(name, [...COLLECTION_OPERATIONS.keys(), ...ITERATION_NAMES]);
    throw new TextError(`a collection has no operation "${name}"${hint}`, node.name);
  }
  const { parameters, ofNothing = null } = operation;
  const args = argumentsOf(node, scope);
  const fits = ({ type }: Code, at: number): boolean =>
    parameters[at] === 'index'
      ? conforms(type, INTEGER)
      : parameters[at] === 'item' || type === VOID || type.kind === 'collection';
  const isApt = args.length === parameters.length && args.every(fits);
  const type = isApt ? operation.type(source.type, ...args.map((arg) => arg.type)) : undefined;
  if (!type) throw misfit(node, source, args);
  return {
    type,
    evaluate:
      withoutListing(name, given, args[0]) ??
      ((frame) => {
        const all = source.evaluate(frame) as Collection | null;
        if (!all) return ofNothing;
        const values = args.map(({ evaluate }) => evaluate(frame));
        if (values.some((value, at) => value === null && parameters[at] !== 'item')) return null;
        if (!CONSTANT_TIME.has(name)) spend(all.items.length);
        return operation.apply(all, ...(values as never[]));
      }),
  };
}

const CONSTANT_TIME = new Set([
  'size',
  'isEmpty',
  'notEmpty',
  'at',
  'first',
  'last',
  'includes',
  'excludes',
  'count',
]);

/** Answers that the state has at hand, however many objects there are. */
function withoutListing(
  name: string,
  { count, has }: Countable,
  item: Code | undefined,
): Evaluate | undefined {
  if (has && item && (name === 'includes' || name === 'excludes'))
    return (frame) => has(frame, item.evaluate(frame)) === (name === 'includes');
  if (!count || !['size', 'isEmpty', 'notEmpty'].includes(name)) return undefined;
  return (frame) => {
    const size = count(frame);
    return size === null || name === 'size' ? size : (size === 0) === (name === 'isEmpty');
  };
}

function argumentsOf(node: Property, scope: Scope): Code[] {
  if (node.variables) throw new TextError(`${node.name.text} has no variable before a "|"`, node.name);
  return (node.args ?? []).map((arg) => compile(arg, scope));
}

function misfit({ name }: Property, source: Code, args: Code[]): TextError {
  const types = args.map(({ type }) => typeName(type)).join(', ');
  return new TextError(
    `${typeName(source.type)} has no operation ${name.text}(${types})`,
    name,
    'Incorrect Attribute',
  );
}

function compileScalar(node: Property, source: Code, scope: Scope): Code {
  const args = argumentsOf(node, scope);
  const scalar = scalarsNamed(node.name.text, source.type).find(
    ({ parameters }) =>
      parameters.length === args.length &&
      args.every(({ type }, at) => conforms(type, parameters[at] as Type)),
  );
  if (!scalar) throw misfit(node, source, args);
  const operands = [source, ...args];
  return {
    type: scalar.type,
    evaluate(frame) {
      const values = operands.map(({ evaluate }) => evaluate(frame));
      if (!scalar.isLenient && values.includes(null)) return null;
      for (const value of values) if (typeof value === 'string') spend(value.length >> 4);
      return scalar.apply(...(values as [never, ...never[]]));
    },
  };
}

function compileExtent(node: Property, type: Classifier, scope: Scope): Code & Countable {
  if (type.node.isData) throw new TextError(`${type.name} is a data type, and has no objects`, node);
  const view = viewFor(node);
  if (node.name.text === 'allInstances') {
    return {
      type: collectionOf('Set', type),
      evaluate: (frame) => new Collection('Set', view(frame).instancesOf(type)),
      count: (frame) => view(frame).countOf(type),
    };
  }
  const [arg] = node.args ?? [];
  if (!arg) throw new TextError("byUseId takes an object's name", node.name);
  const name = compileAs(STRING, arg, scope, "an object's name");
  return {
    type,
    evaluate(frame) {
      const wanted = name(frame);
      const object = typeof wanted === 'string' ? view(frame).named(wanted, type) : undefined;
      return object ?? null;
    },
  };
}

function compileNewness(node: Property, source: Evaluate, scope: Scope): Code {
  if (scope.setting.constraint?.kind !== 'postcondition')
    throw new TextError('only a postcondition can use oclIsNew', node.name);
  return {
    type: BOOLEAN,
    evaluate(frame): Value {
      const object = source(frame);
      return object instanceof Instance ? !frame.past?.has(object) : null;
    },
  };
}

function compileStateTest(node: Property, type: Classifier, source: Evaluate): Code {
  const state = bareName(node.args?.[0] as Expression | undefined) ?? '';
  const machine = type.machines.find(({ states }) => states.has(state));
  if (!machine) throw new TextError(`${type.name} has no state "${state}"`, node.name);
  return {
    type: BOOLEAN,
    evaluate(frame) {
      const object = source(frame) as Instance | null;
      return object !== null && frame.view.get(object, machine) === state;
    },
  };
}
