// Compiles the constraints, derivations and bodies of a model whose structure is declared.
import { suggestion } from '../../../base/text/suggestion';
import { TextError } from '../faults';
import { compileMetered, meteredAs } from '../ocl/compile';
import type { Evaluate } from '../ocl/frame';
import { NO_RESULT } from '../ocl/members';
import { demand, Scope, type Setting } from '../ocl/scope';
import { compileStatement } from '../ocl/statements';
import type { Instance } from '../ocl/values';
import type { ConstraintNode, ContractNode, Expression, MachineNode, Name } from '../syntax/tree';
import { parametersOf, type Attempt } from './declare';
import {
  endName,
  opposite,
  ownAttributes,
  ownOperations,
  qualifiedName,
  type Attribute,
  type Classifier,
  type Constraint,
  type End,
  type Invariant,
  type Machine,
  type Model,
  type Operation,
  type Parameter,
} from './elements';
import { piecesOf } from './pieces';
import { ANY, BOOLEAN, collectionOf, innermost, conforms, typeName, VOID, type Type } from './types';

type Draft = Omit<Constraint, 'evaluate'>;

export class Definer {
  private readonly unnamed = { inv: 0, pre: 0, post: 0 };
  private readonly names = new Set<string>();

  constructor(
    private readonly model: Model,
    private readonly attempt: Attempt,
  ) {}

  defineAll(): void {
    const { model, attempt } = this;
    const classes = [...model.classes.values()];
    for (const type of classes)
      for (const node of type.node.machines) attempt(() => this.declareMachine(type, node));
    for (const operation of classes.flatMap(ownOperations)) attempt(() => this.inferResult(operation));
    for (const node of model.tree.declarations) {
      if (node.kind === 'class') this.defineClass(model.classes.get(node.name.text) as Classifier);
      if (node.kind === 'contract') attempt(() => this.defineContract(node));
      if (node.kind !== 'context') continue;
      attempt(() => {
        const owner = this.scope().classNamed(node.owner);
        for (const clause of node.invariants)
          attempt(() => this.defineInvariant(owner, clause, node.variables));
      });
    }
    for (const { ends } of model.associations.values())
      for (const end of ends) attempt(() => this.defineEnd(end));
  }

  private scope(owner?: Classifier, more: Partial<Setting> = {}): Scope {
    const { model } = this;
    return new Scope({ model, owner, refer: (at, referent) => model.references.set(at, referent), ...more });
  }

  /** With `self`, and for an operation its parameters. `names` are those that a `context` gives them. */
  private scopeIn(
    owner: Classifier,
    more: Partial<Setting>,
    operation?: Operation,
    names?: Parameter[],
  ): Scope {
    const scope = this.scope(owner, more);
    scope.declare('self', owner);
    for (const [at, parameter] of operation?.parameters.entries() ?? [])
      scope.declare(names?.[at]?.name ?? parameter.name, parameter.type, parameter);
    if (operation?.result && (more.mayChange || more.constraint?.kind === 'postcondition'))
      scope.declare('result', operation.result);
    return scope;
  }

  /** By default its code sees `self`, and the parameters of `operation`. */
  private constraint<Made extends Draft>(
    draft: Made,
    wanted: Type,
    operation?: Operation,
    scopeFor = (constraint: Constraint): Scope => this.scopeIn(draft.owner, { constraint }, operation),
  ): Made & Constraint {
    const constraint: Made & Constraint = Object.assign(draft, { evaluate: (() => null) as Evaluate });
    const isValue = draft.kind === 'body' || draft.kind === 'derivation';
    const what = `the ${draft.kind} ${isValue ? 'of ' : ''}${draft.name}`;
    constraint.evaluate = meteredAs(wanted, draft.expression, scopeFor(constraint), what);
    this.model.constraints.push(constraint);
    if (draft.clause || isValue) {
      constraint.variant = (expression) => {
        const scope = scopeFor(constraint);
        // Nothing of it goes on the model's record.
        Object.assign(scope.setting, {
          model: { ...this.model, sites: new Map(), types: new Map(), references: new Map() },
          refer: () => undefined,
        });
        return compileMetered(expression, scope).evaluate;
      };
    }
    return constraint;
  }

  /** Those with no name are numbered through the model, as USE does. */
  private nameOf(prefix: string, clause: ConstraintNode): string {
    let name = clause.name && `${prefix}::${clause.name.text}`;
    while (name === undefined || (!clause.name && this.names.has(name)))
      name = `${prefix}::${clause.kind}${++this.unnamed[clause.kind]}`;
    if (this.names.has(`${clause.kind} ${name}`))
      throw new TextError(`there is already a constraint ${name}`, clause.name ?? clause);
    this.names.add(name).add(`${clause.kind} ${name}`);
    return name;
  }

  private defineClass(type: Classifier): void {
    const { attempt } = this;
    for (const attribute of ownAttributes(type)) attempt(() => this.defineAttribute(attribute));
    for (const operation of ownOperations(type)) {
      attempt(() => this.defineBody(operation));
      for (const clause of operation.node.conditions) attempt(() => this.defineCondition(operation, clause));
    }
    for (const clause of type.node.invariants) attempt(() => this.defineInvariant(type, clause, []));
    for (const node of type.node.machines) attempt(() => this.defineMachine(type, node));
  }

  private defineAttribute(attribute: Attribute): void {
    const { owner, type, node } = attribute;
    const name = qualifiedName(attribute);
    if (node.initial)
      attribute.initial = meteredAs(
        type,
        node.initial,
        this.scopeIn(owner, {}),
        `the first value of ${name}`,
      );
    if (!node.derivation) return;
    const draft = { kind: 'derivation', name, owner, expression: node.derivation } as const;
    attribute.derivation = this.constraint(draft, type);
  }

  private defineEnd(end: End): void {
    const expression = end.node.derivation;
    if (!expression) return;
    const owner = opposite(end).type;
    const draft = { kind: 'derivation', name: endName(end), owner, expression } as const;
    end.derivation = this.constraint(draft, ANY);
    const type = this.model.types.get(expression) as Type;
    const wanted = type.kind === 'collection' ? collectionOf('Collection', end.type) : end.type;
    demand(
      { ...end.derivation, type: type.kind === 'collection' ? collectionOf(type.of, innermost(type)) : type },
      wanted,
      `the derivation of ${draft.name}`,
      expression,
    );
  }

  /** A query may leave its type to its expression, if that needs no type which is still unknown. */
  private inferResult(operation: Operation): void {
    const query = operation.node.body?.query;
    if (!query || operation.result) return;
    const { type } = compileMetered(query, this.scopeIn(operation.owner, {}, operation));
    if (!typeName(type).includes(NO_RESULT.name)) operation.result = type;
  }

  private defineBody(operation: Operation): void {
    const { owner, result, node } = operation;
    const { query, block } = node.body ?? {};
    if (block)
      operation.body = compileStatement(block, this.scopeIn(owner, { mayChange: true }, operation), 1);
    if (!query) return;
    const draft = { kind: 'body', name: qualifiedName(operation), owner, expression: query } as const;
    if (!result)
      throw new TextError(
        `${draft.name} needs the type of its result, as in ${operation.name}() : Integer = …`,
        node.name,
      );
    operation.query = this.constraint(draft, result, operation);
  }

  private defineContract(node: ContractNode): void {
    const scope = this.scope();
    const owner = scope.classNamed(node.owner);
    const operation = owner.operations.get(node.name.text);
    if (operation?.owner !== owner) {
      const hint = operation
        ? `; it inherits one from ${operation.owner.name}`
        : suggestion(node.name.text, owner.operations.keys());
      throw new TextError(`${owner.name} declares no operation "${node.name.text}"${hint}`, node.name);
    }
    const parameters = parametersOf(node.parameters, scope);
    const result = node.result && scope.typeOf(node.result);
    const isSame =
      parameters.length === operation.parameters.length &&
      parameters.every(({ type }, at) => conforms(type, (operation.parameters[at] as Parameter).type)) &&
      (!result || conforms(result, operation.result ?? VOID));
    if (!isSame)
      throw new TextError(
        `this is not the signature that ${qualifiedName(operation)} is declared with`,
        node.name,
      );
    operation.contracts.push(node);
    for (const clause of node.conditions)
      this.attempt(() => this.defineCondition(operation, clause, parameters));
  }

  private defineCondition(operation: Operation, clause: ConstraintNode, names?: Parameter[]): void {
    const { owner } = operation;
    const kind = clause.kind === 'pre' ? 'precondition' : 'postcondition';
    const name = this.nameOf(qualifiedName(operation), clause);
    const draft = { kind, name, owner, expression: clause.body, clause } as const;
    const made = this.constraint(draft, BOOLEAN, operation, (constraint) =>
      this.scopeIn(owner, { constraint }, operation, names),
    );
    (clause.kind === 'pre' ? operation.pre : operation.post).push(made);
  }

  private defineInvariant(owner: Classifier, clause: ConstraintNode, variables: Name[]): void {
    const names = variables.length > 0 ? variables.map(({ text }) => text) : ['self'];
    const scopeFor = (constraint: Constraint): Scope => {
      const scope = this.scope(owner, { constraint });
      const [first] = names.map((name) => scope.declare(name, owner));
      if (first && names.length === 1 && names[0] !== 'self') {
        scope.implicit.unshift(first);
        scope.alias('self', first);
      }
      return scope;
    };
    const [name, arity] = [this.nameOf(owner.name, clause), names.length];
    const draft = { kind: 'invariant', name, owner, expression: clause.body, clause, arity } as const;
    const invariant: Invariant = this.constraint(draft, BOOLEAN, undefined, scopeFor);
    invariant.pieces = piecesOf(
      invariant,
      names,
      () => scopeFor(invariant),
      () => this.scope(owner, { constraint: invariant }),
    );
    this.model.invariants.push(invariant);
  }

  private declareMachine(type: Classifier, node: MachineNode): void {
    const states = new Set(node.states.map(({ name }) => name.text));
    const unknown = node.transitions
      .flatMap(({ from, to }) => [from, to])
      .find(({ text }) => !states.has(text));
    if (unknown)
      throw new TextError(`there is no state "${unknown.text}"${suggestion(unknown.text, states)}`, unknown);
    const initial = node.states.find(({ role }) => role === 'initial')?.name.text;
    const first = node.transitions.find(({ from }) => from.text === initial)?.to.text;
    if (first === undefined)
      throw new TextError(
        'a state machine needs a state marked ":initial", and a transition from it',
        node.name,
      );
    const machine: Machine = { name: `${type.name}::${node.name.text}`, first, states, transitions: [] };
    for (const member of type.family) member.machines.push(machine);
  }

  private defineMachine(owner: Classifier, node: MachineNode): void {
    const machine = owner.machines.find(({ name }) => name === `${owner.name}::${node.name.text}`);
    if (!machine) return;
    for (const { from, to, trigger, guard, outcome } of node.transitions) {
      if (!trigger || (trigger.text === 'create' && !owner.operations.has('create'))) continue;
      const operation = owner.operations.get(trigger.text);
      if (!operation) throw new TextError(`${owner.name} has no operation "${trigger.text}"`, trigger);
      const condition = (
        kind: 'precondition' | 'postcondition',
        expression?: Expression,
      ): Evaluate | undefined => {
        if (!expression) return undefined;
        const draft = { kind, name: `${machine.name}::${from.text}::${trigger.text}`, owner, expression };
        const made = this.constraint(draft, BOOLEAN, operation);
        return (frame) => (frame.system.probe?.reach(made), made.evaluate(frame));
      };
      machine.transitions.push({
        from: from.text,
        to: to.text,
        operation: operation.name,
        guard: condition('precondition', guard),
        outcome: condition('postcondition', outcome),
      });
    }
    for (const { name, invariant: expression } of node.states) {
      if (!expression) continue;
      const title = `${machine.name}::${name.text}`;
      const draft = { kind: 'invariant', name: title, owner, expression, arity: 1 } as const;
      const invariant: Invariant = this.constraint(draft, BOOLEAN);
      const holds = invariant.evaluate;
      invariant.evaluate = (frame) =>
        frame.view.get(frame.slots[0] as Instance, machine) !== name.text || holds(frame);
      this.model.invariants.push(invariant);
    }
  }
}
