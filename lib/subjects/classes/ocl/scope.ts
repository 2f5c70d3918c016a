import { suggestion } from '../../../base/text/suggestion';
import { TextError, TypeMismatch, type FaultType } from '../faults';
import type {
  Attribute,
  Classifier,
  Constraint,
  Model,
  Operation,
  Parameter,
  Referent,
} from '../model/elements';
import { BASIC_TYPES, collectionOf, conforms, typeName, type Type } from '../model/types';
import type { Span } from '../../../base/text/splice';
import type { Name, TypeNode } from '../syntax/tree';
import type { Evaluate } from './frame';
import type { Instance } from './values';

export interface Code {
  type: Type;
  evaluate: Evaluate;
}

export interface Variable {
  slot: number;
  type: Type;
  parameter?: Parameter;
  /** An assignment in a script may give it another type. */
  isLoose?: boolean;
  isUsed?: boolean;
}

/** What is the same throughout one constraint, operation or script. */
export interface Setting {
  model: Model;
  /** The class whose code this is. A script has none, and sees only what is public. */
  owner?: Classifier;
  constraint?: Constraint;
  /** Whether it may call operations that change the state. */
  mayChange?: boolean;
  /** Of a script. */
  objectNamed?(name: string): Instance | undefined;
  refer(at: Span, referent: Referent): void;
}

/** The variables that are in sight at one place. */
export class Scope {
  /** The variables whose properties need no `x.` before them, innermost first. */
  readonly implicit: Variable[];
  private readonly variables = new Map<string, Variable>();
  private readonly root: Scope;
  private slotCount = 0;

  constructor(
    readonly setting: Setting,
    private readonly parent?: Scope,
  ) {
    this.root = parent?.root ?? this;
    this.implicit = [...(parent?.implicit ?? [])];
  }

  get model(): Model {
    return this.setting.model;
  }

  inner(): Scope {
    return new Scope(this.setting, this);
  }

  /** With no name, or as `self`, it is an implicit source. */
  declare(name: string | undefined, type: Type, parameter?: Parameter): Variable {
    const variable = { slot: this.root.slotCount++, type, parameter };
    if (name !== undefined) this.variables.set(name, variable);
    if (name === undefined || name === 'self') this.implicit.unshift(variable);
    return variable;
  }

  /** A variable that an assignment brings into being outlives its block. */
  declareLoose(name: string, type: Type): Variable {
    return Object.assign(this.root.declare(name, type), { isLoose: true });
  }

  alias(name: string, variable: Variable): void {
    this.variables.set(name, variable);
  }

  forget(name: string): void {
    this.root.variables.delete(name);
  }

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name);
  }

  names(): string[] {
    return [...this.variables.keys(), ...(this.parent?.names() ?? [])];
  }

  typeOf(node: TypeNode): Type {
    if (node.kind === 'collection') return collectionOf(node.of, this.typeOf(node.element));
    if (node.kind === 'tuple')
      return {
        kind: 'tuple',
        parts: new Map(node.parts.map(({ name, type }) => [name.text, this.typeOf(type)])),
      };
    return (
      this.model.enumerations.get(node.text) ??
      (this.model.classes.has(node.text) ? undefined : BASIC_TYPES.get(node.text)) ??
      this.classNamed(node, 'type')
    );
  }

  classNamed(name: Name, what = 'class'): Classifier {
    const { classes, enumerations } = this.model;
    const found = classes.get(name.text);
    if (!found) {
      const hint = suggestion(name.text, [...classes.keys(), ...enumerations.keys(), ...BASIC_TYPES.keys()]);
      throw new TextError(`there is no ${what} "${name.text}"${hint}`, name, 'Missing Class');
    }
    if (found.visibility !== 'public' && this.setting.objectNamed)
      throw new TextError(`the class ${found.name} is ${found.visibility}`, name, 'Missing Class');
    this.setting.refer(name, found);
    return found;
  }

  /** Notes the use of a member, and refuses one that is hidden from here. */
  use(member: Attribute | Operation, at: Span, name: Span): void {
    const { owner } = this.setting;
    const isInSight =
      member.visibility === 'public' ||
      (member.visibility === 'private' ? owner === member.owner : owner?.lineage.has(member.owner));
    if (!isInSight) {
      const type = member.kind === 'attribute' ? 'Missing Attribute' : 'Missing Operation';
      throw new TextError(
        `the ${member.kind} ${member.owner.name}::${member.name} is ${member.visibility}`,
        name,
        type,
      );
    }
    this.setting.refer(at, member);
  }
}

export function demand(code: Code, wanted: Type, what: string, at: Span, fault?: FaultType): Evaluate {
  if (conforms(code.type, wanted)) return code.evaluate;
  throw new TypeMismatch(
    `${what} must be of type ${typeName(wanted)}, not ${typeName(code.type)}`,
    at,
    fault,
  );
}
