// Checks the types of an OCL expression and turns it into a function. Undefined values spread as they do in USE.
import { suggestion } from '../../../base/text/suggestion';
import { TextError, type FaultType } from '../faults';
import type { Site } from '../model/elements';
import {
  BASIC_TYPES,
  BOOLEAN,
  collectionOf,
  commonType,
  INTEGER,
  sizeOf,
  VOID,
  type Type,
} from '../model/types';
import type { Binding, Expression, ExpressionOf } from '../syntax/tree';
import { reserve, spend } from './budget';
import { compileCreation } from './changes';
import type { Evaluate } from './frame';
import { compileBinary, compileUnary } from './operators';
import { compileProperty } from './properties';
import { demand, type Code, type Scope } from './scope';
import { collect, Collection, Tuple, type Instance, type Value } from './values';

export const MAX_DEPTH = 500;
const MAX_TYPE_SIZE = 300;

let depth = 0;
let compiled = 0;

export function compile(node: Expression, scope: Scope): Code {
  if (depth >= MAX_DEPTH) throw new TextError(`this is nested more than ${MAX_DEPTH} deep`, node);
  depth += 1;
  compiled += 1;
  try {
    const code = compileBare(node, scope);
    if (sizeOf(code.type) > MAX_TYPE_SIZE)
      throw new TextError(`the type of this has more than ${MAX_TYPE_SIZE} parts`, node);
    if (!scope.setting.objectNamed) scope.model.types.set(node, code.type);
    const isCondition = code.type === BOOLEAN && node.kind === 'property';
    return isCondition ? probed('condition', node, code, scope) : code;
  } finally {
    depth -= 1;
  }
}

/** For what may run many times, such as the body of a loop: each run pays for the size of the expression. */
export function compileMetered(node: Expression, scope: Scope): Code {
  const before = compiled;
  const { type, evaluate } = compile(node, scope);
  const cost = compiled - before;
  return { type, evaluate: (frame) => (spend(cost), evaluate(frame)) };
}

/** For a place that takes only one type. `what` names the place in the error. */
export function compileAs(
  wanted: Type,
  node: Expression,
  scope: Scope,
  what: string,
  fault?: FaultType,
): Evaluate {
  return demand(compile(node, scope), wanted, what, node, fault);
}

export const meteredAs: typeof compileAs = (wanted, node, scope, what, fault) =>
  demand(compileMetered(node, scope), wanted, what, node, fault);

export function siteAt(kind: Site['kind'], node: Expression, { setting, model }: Scope): Site | undefined {
  const { constraint } = setting;
  if (constraint && !model.sites.has(node)) model.sites.set(node, { kind, constraint, node });
  return constraint && model.sites.get(node);
}

function probed(kind: Site['kind'], node: Expression, code: Code, scope: Scope): Code {
  const site = siteAt(kind, node, scope);
  if (!site) return code;
  const { type, evaluate } = code;
  return {
    type,
    evaluate(frame) {
      const value = evaluate(frame);
      return frame.system.probe ? frame.system.probe.see(site, value) : value;
    },
  };
}

export const objectCode = (object: Instance): Code => ({
  type: object.type,
  evaluate: () => (object.alive ? object : null),
});

const constant = (type: Type, value: Value): Code => ({ type, evaluate: () => value });

function compileBare(node: Expression, scope: Scope): Code {
  switch (node.kind) {
    case 'literal':
      return constant(BASIC_TYPES.get(node.type) as Type, node.value);
    case 'null':
      return constant(node.type ? scope.typeOf(node.type) : VOID, null);
    case 'empty': {
      const type = scope.typeOf(node.type);
      if (type.kind !== 'collection') throw new TextError('this needs a collection type', node.type);
      return constant(type, new Collection(type.of, []));
    }
    case 'enum':
      return compileLiteral(node, scope);
    case 'object': {
      const object = scope.setting.objectNamed?.(node.name.text);
      if (!object) throw new TextError(`there is no object "${node.name.text}"`, node);
      return objectCode(object);
    }
    case 'collection':
      return compileCollection(node, scope);
    case 'tuple': {
      const parts = node.parts.map((part) => ({ name: part.name.text, ...compileBinding(part, scope) }));
      return {
        type: { kind: 'tuple', parts: new Map(parts.map(({ name, type }) => [name, type])) },
        evaluate: (frame) => new Tuple(new Map(parts.map(({ name, evaluate }) => [name, evaluate(frame)]))),
      };
    }
    case 'group':
      return compile(node.inner, scope);
    case 'if':
      return compileChoice(node, scope);
    case 'let':
      return compileLet(node, scope.inner());
    case 'unary':
      return compileUnary(node, scope);
    case 'binary':
      return compileBinary(node, scope);
    case 'property':
      return compileProperty(node, scope);
    case 'new':
      return compileCreation(node, scope);
  }
}

export function compileBinding({ name, type, value }: Binding, scope: Scope): Code {
  const code = compile(value, scope);
  if (!type) return code;
  const declared = scope.typeOf(type);
  return { type: declared, evaluate: demand(code, declared, `the value of "${name.text}"`, value) };
}

function compileLiteral({ owner, literal }: ExpressionOf<'enum'>, { model }: Scope): Code {
  const named = owner && model.enumerations.get(owner.text);
  if (owner && !named) {
    const hint = suggestion(owner.text, model.enumerations.keys());
    throw new TextError(`there is no enumeration "${owner.text}"${hint}`, owner, 'Missing Class');
  }
  const among = named ? [named] : [...model.enumerations.values()];
  const found = among.find(({ literals }) => literals.has(literal.text))?.literals.get(literal.text);
  if (found) return constant(found.type, found);
  const hint = suggestion(
    literal.text,
    among.flatMap(({ literals }) => [...literals.keys()]),
  );
  const reason = `${named ? `${named.name} has no` : 'no enumeration has the'} literal "${literal.text}"${hint}`;
  throw new TextError(reason, literal, 'Incorrect Attribute');
}

function compileCollection(node: ExpressionOf<'collection'>, scope: Scope): Code {
  if (node.of === 'Collection') throw new TextError('write Set, Bag, Sequence or OrderedSet here', node);
  let element: Type = VOID;
  const items = node.items.map(({ from, to }): { from: Evaluate; to?: Evaluate } => {
    const first = compile(from, scope);
    element = commonType(element, first.type);
    if (!to) return { from: first.evaluate };
    const bound = (code: Code, at: Expression): Evaluate => demand(code, INTEGER, 'the end of a range', at);
    return { from: bound(first, from), to: bound(compile(to, scope), to) };
  });
  return {
    type: collectionOf(node.of, element),
    evaluate(frame) {
      const values: Value[] = [];
      for (const { from, to } of items) {
        const [first, last] = [from(frame), to?.(frame)];
        if (typeof first !== 'number' || typeof last !== 'number') values.push(to ? null : first);
        else {
          const count = Math.max(0, last - first + 1);
          reserve(values.length + count, count);
          for (let step = 0; step < count; step++) values.push(first + step);
        }
      }
      return collect(node.of, values);
    },
  };
}

function compileChoice(node: ExpressionOf<'if'>, scope: Scope): Code {
  const test = compileAs(BOOLEAN, node.test, scope, 'the condition of "if"');
  const [then, otherwise] = [compile(node.then, scope), compile(node.otherwise, scope)];
  return {
    type: commonType(then.type, otherwise.type),
    evaluate(frame) {
      const holds = test(frame);
      return holds === null ? null : (holds ? then : otherwise).evaluate(frame);
    },
  };
}

function compileLet(node: ExpressionOf<'let'>, scope: Scope): Code {
  const bindings = node.bindings.map((binding) => {
    const { type, evaluate } = compileBinding(binding, scope);
    return { evaluate, slot: scope.declare(binding.name.text, type).slot };
  });
  const body = compile(node.body, scope);
  return {
    type: body.type,
    evaluate(frame) {
      for (const { slot, evaluate } of bindings) frame.slots[slot] = evaluate(frame);
      return body.evaluate(frame);
    },
  };
}
