// Tells the two sides of a filter's condition apart: what comes from the event, and what is known before it.
import { isStaticCall } from '../expressions/methods/statics';
import type { Scope, Slot } from '../expressions/scope';
import type { Expression, ExpressionOf } from '../syntax/expression-tree';
import { childrenOf } from '../syntax/walk';
import type { EventType } from '../types';

const PURE_FUNCTION = /^(coalesce|min|max)$/i;

export class Operands {
  constructor(
    private readonly own: Slot,
    private readonly type: EventType,
    private readonly scope: Scope,
  ) {}

  /** The names that lead to a property of the event, if the expression is no more than that. */
  ownPath(expression: Expression): string[] | undefined {
    if (expression.kind !== 'chain' || expression.root) return undefined;
    const path = expression.links.flatMap((link) =>
      link.kind === 'property' && !link.dynamic ? [link.name.text] : [],
    );
    const [first] = path;
    if (first === undefined || path.length < expression.links.length || !this.isOwn(first)) return undefined;
    const isStream = this.scope.slots.some(({ names }) => names.includes(first));
    if (!isStream) return path;
    return this.own.names.includes(first) && path.length > 1 && !this.type.properties.has(first)
      ? path.slice(1)
      : undefined;
  }

  /** Whether it is computed from the event alone, with no method. */
  isSubject(expression: Expression): boolean {
    if (expression.kind === 'chain' && !callsPureFunction(expression)) {
      const [first] = expression.links;
      const plain = expression.links.every((link) => link.kind !== 'call');
      return (
        plain &&
        !expression.root &&
        first?.kind === 'property' &&
        (first.dynamic || this.isOwn(first.name.text))
      );
    }
    const varying = childrenOf(expression).filter((child) => !this.isConstant(child));
    return computes(expression) && varying.length > 0 && varying.every((child) => this.isSubject(child));
  }

  /** Whether it stays the same while a subscription lasts. */
  isFixed(expression: Expression): boolean {
    return this.readsOnly(expression, (name) => this.isOutside(name));
  }

  private isConstant(expression: Expression): boolean {
    return this.readsOnly(expression, () => false);
  }

  private readsOnly(expression: Expression, allowed: (name: string) => boolean): boolean {
    if (!computes(expression) || !childrenOf(expression).every((child) => this.readsOnly(child, allowed)))
      return false;
    if (expression.kind !== 'chain' || expression.root || callsPureFunction(expression)) return true;
    if (isStaticCall(expression.links, this.scope)) return true;
    const [first] = expression.links;
    if (first?.kind !== 'property' || this.isOwn(first.name.text)) return false;
    return allowed(first.name.text) || this.scope.environment.variable(first.name.text)?.constant === true;
  }

  private isOwn(name: string): boolean {
    if (this.own.names.includes(name) || this.type.properties.has(name)) return true;
    return this.type.open && !this.isOutside(name) && !this.scope.environment.variable(name);
  }

  /** An earlier tag, or something of the context. */
  private isOutside(name: string): boolean {
    if (name === 'context') return true;
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.outer) {
      if (scope.slots.some((slot) => slot !== this.own && slot.names.includes(name))) return true;
      if (scope.fixed?.has(name)) return true;
    }
    return false;
  }
}

function callsPureFunction({ root, links: [first, more] }: ExpressionOf<'chain'>): boolean {
  return !root && !more && first?.kind === 'call' && PURE_FUNCTION.test(first.name.text);
}

/** Whether its children are all that it reads, leaving aside the name that a chain starts with. */
function computes(expression: Expression): boolean {
  if (expression.kind === 'in' || expression.kind === 'quantified') return Array.isArray(expression.among);
  return !['wildcard', 'subquery', 'exists', 'lambda'].includes(expression.kind);
}
