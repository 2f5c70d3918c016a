// Chains such as `a.stops[0].bin.length()`, link by link.
import { CompileError } from '../errors';
import type { Expression, ExpressionOf, Link } from '../syntax/expression-tree';
import { compileExpression, offerToSpecials } from './compile';
import { compileFunction } from './functions';
import { compileMethod } from './methods';
import { compileStaticCall } from './methods/statics';
import { findStart, unknownName } from './names';
import { compileElement, compileProperty, slotValue } from './properties';
import type { Scope, Typed } from './scope';
import { noteWhole } from '../values/usage';

type Chain = ExpressionOf<'chain'>;

/** The value of a chain's first `used` links. */
interface Head {
  value: Typed;
  used: number;
}

export function beginningOf(chain: Chain, length: number): Expression {
  const links = chain.links.slice(0, length);
  const last = links.at(-1);
  return !last && chain.root ? chain.root : { ...chain, links, end: last?.end ?? chain.end };
}

/** In `a[0]?`, it is `a` that may be missing. */
function withDynamicOwners(links: Link[]): Link[] {
  return links.map((link, index) => {
    const next = links[index + 1];
    return link.kind === 'property' && next?.kind === 'index' && next.dynamic
      ? { ...link, dynamic: true }
      : link;
  });
}

function headOf(chain: Chain, links: Link[], scope: Scope): Head {
  for (let used = links.length - 1; used > 0; used -= 1) {
    const value = offerToSpecials(beginningOf(chain, used), scope);
    if (value) return { value, used };
  }
  if (chain.root) return { value: compileExpression(chain.root, scope), used: 0 };
  const [first] = links;
  if (!first || first.kind === 'index') throw new CompileError('expected a name', chain);
  if (first.kind === 'call') return { value: compileFunction(first, scope), used: 1 };
  const variable = scope.environment.variable(first.name.text);
  // Before the streams, since a type with no schema would take `Math` for one of its properties.
  const called = variable ? undefined : compileStaticCall(links, scope);
  if (called) return called;
  const start = findStart(links, scope);
  if (variable && start?.used === 0) {
    throw new CompileError(`'${first.name.text}' is both a variable and a property; rename one`, first);
  }
  if (start) return { value: slotValue(start.slot), used: start.used };
  if (variable) return { value: variable, used: 1 };
  throw unknownName(first.name, scope);
}

export function compileChain(chain: Chain, scope: Scope): Typed {
  const links = withDynamicOwners(chain.links);
  const head = headOf(chain, links, scope);
  return links.slice(head.used).reduce((owner, link) => {
    if (link.kind === 'call' || link.dynamic) noteWhole(owner.type);
    if (link.kind === 'call') return compileMethod(owner, link, scope);
    if (link.kind === 'index') return compileElement(owner, link, scope);
    return compileProperty(owner, link, scope);
  }, head.value);
}
