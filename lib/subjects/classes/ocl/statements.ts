// Checks the types of a SOIL statement and turns it into a function.
import { suggestion } from '../../../base/text/suggestion';
import { RunError, TextError } from '../faults';
import { qualifiedName } from '../model/elements';
import { BOOLEAN, commonType, typeName } from '../model/types';
import type { Block, Expression, Property, Statement } from '../syntax/tree';
import { bareName } from '../syntax/walk';
import { spend } from './budget';
import { compileDestruction, compileLinking } from './changes';
import { compile, compileMetered, MAX_DEPTH, meteredAs } from './compile';
import type { Evaluate, Execute } from './frame';
import { demand, type Code, type Scope } from './scope';
import { inOrder, type Collection, type Instance } from './values';

type StatementOf<Kind> = Extract<Statement, { kind: Kind }>;

export function compileStatement(node: Statement, scope: Scope, depth = 0): Execute {
  if (depth > MAX_DEPTH) throw new TextError(`this is nested more than ${MAX_DEPTH} deep`, node);
  const nested = (block: Block, within = scope): Execute => compileStatement(block, within, depth + 1);
  const condition = (test: Expression): Evaluate =>
    meteredAs(BOOLEAN, test, scope, `the condition of "${node.kind}"`);
  switch (node.kind) {
    case 'block': {
      const inner = scope.inner();
      const slots = node.variables.map(({ name, type }) => inner.declare(name.text, inner.typeOf(type)).slot);
      const steps = node.statements.map((statement) => compileStatement(statement, inner, depth + 1));
      return (frame) => {
        spend(1 + slots.length);
        for (const slot of slots) frame.slots[slot] = null;
        for (const step of steps) step(frame);
      };
    }
    case 'if': {
      const [test, then] = [condition(node.test), nested(node.then)];
      const otherwise = node.otherwise && nested(node.otherwise);
      return (frame) => (test(frame) === true ? then : otherwise)?.(frame);
    }
    case 'while': {
      const [test, body] = [condition(node.test), nested(node.body)];
      return (frame) => {
        while (test(frame) === true) body(frame);
      };
    }
    case 'for': {
      const { type, evaluate } = compileMetered(node.over, scope);
      if (type.kind !== 'collection')
        throw new TextError(`"for" needs a collection, not ${typeName(type)}`, node.over);
      const inner = scope.inner();
      const { slot } = inner.declare(node.variable.text, type.element);
      const body = nested(node.body, inner);
      return (frame) => {
        const all = evaluate(frame) as Collection | null;
        for (const item of all ? inOrder(all) : []) {
          frame.slots[slot] = item;
          body(frame);
        }
      };
    }
    case 'destroy':
      return compileDestruction(node.objects, scope);
    case 'insert':
    case 'delete':
      return compileLinking(node, scope);
    case 'assign':
      return compileAssignment(node, scope, depth);
    case 'evaluate':
      return compileEffect(node.value, scope);
    case 'create':
      return compileCreate(node, scope);
  }
}

/** `bin.level = 5` for `:=` is the usual slip, and would pass in silence. */
function compileEffect(value: Expression, scope: Scope): Execute {
  const { evaluate } = compileMetered(value, scope);
  if (value.kind === 'new' || value.kind === 'property') return evaluate;
  const hint =
    value.kind === 'binary' && value.operator.text === '=' ? '; an assignment is written with ":="' : '';
  throw new TextError(`this is an expression, and changes nothing${hint}`, value);
}

function compileCreate(node: StatementOf<'create'>, scope: Scope): Execute {
  const { type, between, start, end } = node;
  const steps = node.names.map((name): Execute => {
    const text: Expression = { ...name, kind: 'literal', type: 'String', value: name.text };
    const made = compile(
      { kind: 'new', type, between, name: node.asVariables ? undefined : text, start, end },
      scope,
    );
    if (node.asVariables) return store(name.text, made, name, scope, 0);
    // The name now means the object.
    scope.forget(name.text);
    return made.evaluate;
  });
  return (frame) => steps.forEach((step) => step(frame));
}

function compileAssignment(node: StatementOf<'assign'>, scope: Scope, depth: number): Execute {
  const { target } = node;
  if (target.kind !== 'property' || target.args)
    throw new TextError('only a variable or an attribute can be assigned', target);
  let value = compileMetered(node.value, scope);
  if (node.type) {
    const type = scope.typeOf(node.type);
    value = { type, evaluate: demand(value, type, `the value of "${target.name.text}"`, node.value) };
  }
  const name = bareName(target);
  const self = scope.find('self');
  const isOwn = self?.type.kind === 'class' && self.type.attributes.has(target.name.text);
  if (name !== undefined && (scope.find(name) || !isOwn)) return store(name, value, node.value, scope, depth);
  const source = target.source ?? { ...target, name: { ...target.name, text: 'self' } };
  return assignAttribute(target, compileMetered(source, scope), value, node.value, scope);
}

function store(
  name: string,
  value: Code,
  at: Expression | Property['name'],
  scope: Scope,
  depth: number,
): Execute {
  if (name === 'self') throw new TextError('"self" cannot be assigned', at);
  const variable = scope.find(name) ?? scope.declareLoose(name, value.type);
  const { isLoose, type, slot } = variable;
  // Code in a loop may already rest on the type, so only a script's outermost statement can change it freely.
  if (isLoose && depth === 0) variable.type = value.type;
  else if (isLoose && type.kind === 'basic' && type.name === 'OclVoid')
    variable.type = commonType(type, value.type);
  const evaluate = demand(value, variable.type, `the value of "${name}"`, at, 'Incorrect Operation');
  const isKept = scope.setting.objectNamed !== undefined;
  return (frame) => {
    const [next, old] = [evaluate(frame), frame.slots[slot] ?? null];
    frame.slots[slot] = next;
    if (isKept) frame.system.onUndo(() => ([frame.slots[slot], variable.type] = [old, type]));
  };
}

function assignAttribute(target: Property, owner: Code, value: Code, at: Expression, scope: Scope): Execute {
  const { type } = owner;
  const name = target.name.text;
  if (type.kind !== 'class' || type.node.isData)
    throw new TextError(
      `only an object's attribute can be assigned, and this is of ${typeName(type)}`,
      target,
    );
  const attribute = type.attributes.get(name);
  if (!attribute) {
    const role = type.roles.get(name)?.[0];
    const hint = role
      ? `; link objects with "insert (…, …) into ${role.association.name}"`
      : suggestion(name, type.attributes.keys());
    throw new TextError(`${type.name} has no attribute "${name}"${hint}`, target.name, 'Missing Attribute');
  }
  scope.use(attribute, target, target.name);
  if (attribute.node.derivation)
    throw new TextError(
      `${qualifiedName(attribute)} is derived, so it cannot be assigned`,
      target.name,
      'Extraneous Derived Attribute',
    );
  const what = `the value of ${qualifiedName(attribute)}`;
  const evaluate = demand(value, attribute.type, what, at, 'Incorrect Attribute');
  return (frame) => {
    const object = owner.evaluate(frame) as Instance | null;
    if (!object?.alive) throw new RunError(`${qualifiedName(attribute)} is assigned on an undefined object`);
    frame.system.probe?.reach(attribute);
    frame.system.set(object, attribute, evaluate(frame));
  };
}
