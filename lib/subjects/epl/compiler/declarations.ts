// Writes out what a statement only names: declared expressions, and named windows that are used as collections.
// What follows then sees their aggregates and subqueries as if they had been written in place.
import { CompileError } from '../errors';
import { checkArity } from '../expressions/methods/signatures';
import { isClassName } from '../expressions/methods/statics';
import type { Call, Expression, ExpressionOf, Link, Name } from '../syntax/expression-tree';
import { rewritten } from '../syntax/rewrite';
import type { Declaration, Select, Statement } from '../syntax/statement-tree';
import { isSubquery } from '../syntax/walk';

const MAX_EXPANDED = 20_000;
const MAX_DEPTH = 16;

type Chain = ExpressionOf<'chain'>;

/** The place that an expression is written in. */
interface Place {
  /** The arguments of the declared expression that it is part of. */
  args: ReadonlyMap<string, Expression>;
  /** The parameters of the lambdas around it, with the names that they get. */
  lambdas: ReadonlyMap<string, string>;
  /** The declared expressions that led here. */
  path: Declaration[];
  inSubquery: boolean;
}

const OUTERMOST: Place = { args: new Map(), lambdas: new Map(), path: [], inSubquery: false };

/** The names that any statement can read. */
interface Globals {
  isWindow(name: string): boolean;
  /** A variable or a table. */
  isValue(name: string): boolean;
  hasWindows(): boolean;
}

export class Declarations {
  private readonly declared = new Map<string, Declaration>();

  constructor(private readonly globals: Globals) {}

  add(declaration: Declaration): void {
    const { name } = declaration;
    if (this.declared.has(name.text))
      throw new CompileError(`there is already an expression ${name.text}`, name);
    this.declared.set(name.text, declaration);
  }

  expand(statement: Statement): Statement {
    const own = new Declarations(this.globals);
    for (const declaration of statement.declarations) own.add(declaration);
    const all = new Map([...this.declared, ...own.declared]);
    if (all.size === 0 && !this.globals.hasWindows()) return statement;
    return new Expansion(all, this.globals, statement).within(statement, OUTERMOST);
  }
}

class Expansion {
  private size = 0;

  constructor(
    private readonly declared: ReadonlyMap<string, Declaration>,
    private readonly globals: Globals,
    private readonly statement: Statement,
  ) {}

  within<Tree extends object>(tree: Tree, place: Place): Tree {
    return rewritten(tree, (node) => this.expand(node, place));
  }

  private expand(node: Expression, place: Place): Expression {
    if (place.path.length > 0) this.spend(1);
    if (node.kind === 'chain' && !node.root) return this.expandChain(node, place);
    if (node.kind === 'lambda') return this.expandLambda(node, place);
    if (node.kind === 'wildcard') {
      const argument = node.stream && place.args.get(node.stream.text);
      return argument ? passed(argument, [], node, place) : node;
    }
    if (!isSubquery(node)) return this.within(node, place);
    const inside = { ...place, inSubquery: true };
    if (!('operand' in node && 'among' in node)) return this.within(node, inside);
    const [operand, among] = [this.of(node.operand, place), this.within(node.among, inside)];
    return operand === node.operand && among === node.among ? node : { ...node, operand, among };
  }

  private of(expression: Expression, place: Place): Expression {
    return this.within({ expression }, place).expression;
  }

  private spend(count: number): void {
    this.size += count;
    if (this.size > MAX_EXPANDED)
      throw new CompileError(
        'this statement is too large with its declared expressions written out',
        this.statement,
      );
  }

  /** Inside a declared expression its parameters are renamed, so that they hide no name in an argument. */
  private expandLambda(node: ExpressionOf<'lambda'>, place: Place): Expression {
    const depth = place.path.length;
    const renamed = (name: Name): Name => (depth > 0 ? { ...name, text: `${name.text}\`${depth}` } : name);
    const names = node.parameters.map((name) => [name.text, renamed(name).text] as const);
    const inner = this.within(node, { ...place, lambdas: new Map([...place.lambdas, ...names]) });
    return depth > 0 ? { ...inner, parameters: node.parameters.map(renamed) } : inner;
  }

  private expandChain(written: Chain, place: Place): Expression {
    const [head] = written.links;
    if (!head || head.kind === 'index') return written;
    const { text } = head.name;
    const local = head.kind === 'property' && (place.lambdas.has(text) || place.args.has(text));
    if (!local && !this.declared.has(text) && this.isCollection(head, written))
      return this.expand(asSubquery(head, written), place);
    const chain = this.within(written, place);
    const [first, ...rest] = chain.links as [typeof head, ...Link[]];
    if (local) {
      const renamed = place.lambdas.get(text);
      if (renamed === undefined) return passed(place.args.get(text) as Expression, rest, chain, place);
      return renamed === text
        ? chain
        : { ...chain, links: [{ ...first, name: { ...first.name, text: renamed } }, ...rest] };
    }
    const declaration = this.declared.get(text);
    if (declaration && (first.kind === 'call' || declaration.parameters.length === 0)) {
      const shown: Link = head.kind === 'call' ? head : { ...head, kind: 'call', distinct: false, args: [] };
      const call = { ...written, links: [declaration.isAlias ? head : shown], end: head.end };
      const root = this.expandUse(declaration, first.kind === 'call' ? first : undefined, call, place);
      return rest.length === 0 ? root : { ...chain, root, links: rest };
    }
    if (first.kind === 'call' || !this.isFree(text, place)) return chain;
    // A declared expression sees streams only through its parameters.
    const [only, other] = place.args.values();
    if (!only)
      throw new CompileError(
        `'${text}' is not a parameter of the expression ${place.path.at(-1)?.name.text}`,
        first,
      );
    return other ? chain : passed(only, chain.links, chain, place);
  }

  /** `Levels.countOf()` or `Levels(id = t.id).countOf()`. */
  private isCollection({ name }: { name: Name }, { links }: Chain): boolean {
    return this.globals.isWindow(name.text) && links[1]?.kind === 'call';
  }

  private expandUse(
    declaration: Declaration,
    call: Call | undefined,
    written: Chain,
    place: Place,
  ): Expression {
    const { name, parameters, body } = declaration;
    if (call) checkArity(call, parameters.length, parameters.length);
    if (place.path.includes(declaration))
      throw new CompileError(`the expression ${name.text} uses itself`, written);
    if (place.path.length >= MAX_DEPTH)
      throw new CompileError(`declared expressions may be nested at most ${MAX_DEPTH} deep`, written);
    const args = new Map(parameters.map(({ text }, index) => [text, call?.args[index] as Expression]));
    const inner = this.of(body, { ...OUTERMOST, args, path: [...place.path, declaration] });
    // An argument is shared, and not copied. Whatever walks the tree still visits it at each use.
    if (place.path.length === 0) this.measure(inner);
    return { kind: 'parentheses', inner, written, start: written.start, end: written.end };
  }

  private measure(tree: object): void {
    rewritten(tree, (node) => {
      this.spend(1);
      this.measure(node);
      return node;
    });
  }

  /** Whether nothing in or around a declared expression gives the name a meaning. */
  private isFree(name: string, { path, inSubquery, lambdas }: Place): boolean {
    if (path.at(-1)?.isAlias !== false || inSubquery || lambdas.size > 0) return false;
    return name !== 'context' && !isClassName(name) && !this.globals.isValue(name);
  }
}

/** The argument in the place of its parameter, with the links that follow that. */
function passed(argument: Expression, links: Link[], at: Expression, { inSubquery }: Place): Expression {
  const span = { start: at.start, end: at.end };
  // Properties go with the argument, so that `t.id` still counts as one property of a stream.
  const count = [...links, undefined].findIndex((link) => link?.kind !== 'property');
  const [path, rest] = [links.slice(0, count), links.slice(count)];
  let inner: Expression = { ...span, kind: 'parentheses', inner: argument };
  if (argument.kind === 'chain') inner = { ...argument, ...span, links: [...argument.links, ...path] };
  else if (argument.kind === 'wildcard' && !argument.stream && count > 0)
    inner = { ...span, kind: 'chain', links: path };
  else if (count > 0) inner = { ...span, kind: 'chain', root: inner, links: path };
  const root: Expression = inSubquery ? { ...span, kind: 'outer', inner } : inner;
  if (rest.length === 0) return root;
  return root.kind === 'chain'
    ? { ...root, links: [...root.links, ...rest] }
    : { ...span, kind: 'chain', root, links: rest };
}

/** `Levels(id = t.id)` as `(select * from Levels where id = t.id)`. */
function asSubquery(head: Link & { name: Name }, chain: Chain): Chain {
  const span = { start: head.start, end: head.end };
  const [condition, ...more] = head.kind === 'call' ? head.args : [];
  const both = (left: Expression, right: Expression): Expression => ({
    ...span,
    kind: 'binary',
    operator: 'and',
    left,
    right,
    operatorAt: span,
  });
  const filter = { ...span, type: head.name, conditions: [] };
  const select: Select = {
    ...span,
    streams: 'istream',
    columns: [{ ...span, expression: { ...span, kind: 'wildcard' } }],
    from: [{ ...span, origin: { kind: 'filter', filter }, views: [], unidirectional: false }],
    where: condition && more.reduce(both, condition),
    groupBy: [],
    orderBy: [],
  };
  const written = { ...chain, links: [head], end: head.end };
  const root: Expression = {
    ...span,
    kind: 'parentheses',
    inner: { ...span, kind: 'subquery', select },
    written,
  };
  return { ...chain, root, links: chain.links.slice(1) };
}
