import { compileContext, type Context, contextScope } from '../contexts';
import { CompileError } from '../errors';
import type { Environment, Scope, Typed } from '../expressions/scope';
import { compileCreateWindow, compileOnWindow } from '../named-windows';
import { EventTypes } from '../schemas';
import { compileSelect } from '../select';
import { compileSource } from '../sources';
import { accessesTable } from '../sources/where-as-filter';
import { compileSubquery } from '../subqueries';
import { compileCreateTable, tableNamed } from '../tables';
import { compileTableAccess } from '../tables/access';
import { compileCreateIndex } from '../tables/create-index';
import { compileIntoTable } from '../tables/into';
import { OBJECT } from '../expressions/typing';
import { Updates } from './updates';
import type { Name } from '../syntax/expression-tree';
import type { Module, Statement } from '../syntax/statement-tree';
import type { EventType } from '../types';
import type { CompiledStatement, Compiler, Hints, Host, NamedWindow, Part } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import { compileContained } from './contained';
import { Declarations } from './declarations';
import { compileFilter } from './filters';
import { hintsOf } from './hints';
import { Deployed, type Instance, NO_PARTITION, type Partition } from '../runtime/instance';
import { annotationOf } from '../syntax/walk';
import { rank } from './ranks';
import { compileOnSet, compileSplit } from './triggers';
import type { VariantRunner } from './variant-runner';
import { Variables } from './variables';

const TABLE: Typed = { type: OBJECT, evaluate: () => null };
const SILENT = new Set<Statement['kind']>(['schema', 'context', 'expression', 'table', 'index']);

/** Compiles a module's statements in order, and starts them on a dispatcher. */
export class ModuleCompiler {
  readonly types: EventTypes;
  /** The types that its statements read or declare, by name. */
  readonly inputs = new Map<string, EventType>();
  private readonly windows = new Map<string, NamedWindow>();
  private readonly contexts = new Map<string, Context>();
  private readonly variables: Variables;
  private readonly updates: Updates;
  private readonly declarations = new Declarations({
    isWindow: (name) => this.windows.get(name)?.isTable === false,
    isValue: (name) => this.variables.has(name) || this.windows.has(name),
    hasWindows: () => this.windows.size > 0,
  });
  private readonly environment: Environment;
  private readonly open: boolean;

  constructor(
    private readonly module: Module,
    private readonly dispatcher: Dispatcher,
    warn: Environment['warn'],
    private readonly watchedVariants?: VariantRunner,
  ) {
    this.open = !module.statements.some(({ kind }) => kind === 'schema');
    this.types = new EventTypes(this.open);
    this.variables = new Variables(dispatcher);
    this.updates = new Updates(dispatcher);
    this.environment = {
      warn,
      now: () => dispatcher.time,
      calendarOffset: () => dispatcher.calendarOffset,
      // A table's name is no property either. `compileTableAccess` reads it.
      variable: (name) => this.variables.read(name) ?? (this.windows.get(name)?.isTable ? TABLE : undefined),
      typeNamed: (name) => {
        const event = this.types.get(name);
        return event && { kind: 'event', event };
      },
    };
  }

  deploy(): void {
    const statements = new Map<Deployed, Statement>();
    const names = new Set<string>();
    for (const [index, statement] of this.module.statements.entries()) {
      const name = nameOf(statement) ?? `statement-${index + 1}`;
      if (names.has(name)) {
        throw new CompileError(
          `there is already a statement named ${name}`,
          annotationOf(statement, 'name') ?? statement,
        );
      }
      names.add(name);
      const hasOutput = !SILENT.has(statement.kind);
      const select =
        statement.kind === 'on' && statement.reaction.kind === 'select' ? statement.reaction : statement;
      const insertsInto = select.kind === 'select' ? select.select.insertInto?.target.text : undefined;
      const plain = new Deployed({ name, hasOutput, ...(insertsInto && { insertsInto }) }, statement);
      const deployed = this.watchedVariants?.cast(index, plain) ?? plain;
      const defines = insertsInto !== undefined && !this.types.get(insertsInto);
      const compiled = this.compile(statement, deployed);
      this.watchedVariants?.compile(
        deployed,
        defines ? this.types.get(insertsInto) : undefined,
        this.types,
        (watchedVariant, its) => this.compile(watchedVariant, its),
      );
      statements.set(deployed, compiled);
      this.dispatcher.statements.push(deployed);
    }
    rank(statements);
    this.updates.attach(this.types.names().flatMap((name) => this.types.get(name) ?? []));
    const everywhere: Partition = { id: NO_PARTITION, properties: {} };
    for (const [deployed, { context }] of statements) {
      const all = [deployed, ...(this.watchedVariants?.following(deployed) ?? [])];
      if (deployed.compiled && !context)
        for (const one of all) one.instanceIn(this.dispatcher, everywhere).open();
    }
  }

  /** Gives the statement as it was compiled. */
  private compile(written: Statement, deployed: Deployed): Statement {
    const expanded = this.declarations.expand(written);
    const hints = hintsOf(expanded, this.environment);
    const statement = this.withWherePlaced(expanded, hints);
    const context = statement.context && this.contexts.get(statement.context.text);
    if (statement.context && !context)
      throw new CompileError(`there is no context ${statement.context.text}`, statement.context);
    if (context && (statement.kind === 'schema' || statement.kind === 'context')) {
      throw new CompileError(`create ${statement.kind} cannot be in a context`, statement);
    }
    this.variables.context = statement.context?.text;
    const read = new Set<EventType>();
    deployed.compiled = this.compileBody(
      statement,
      deployed,
      this.compilerFor(statement, deployed, context, read, hints),
    );
    if (!context) return statement;
    if (statement.kind === 'window') {
      const { type } = this.windows.get(statement.name.text) as NamedWindow;
      context.admitWindow(type, statement.like && this.types.get(statement.like.text), statement);
    } else if (read.size > 0) context.admitReader(read, statement);
    context.members.push(deployed);
    return statement;
  }

  private withWherePlaced(statement: Statement, hints: Hints): Statement {
    if (statement.kind !== 'select' || !statement.select.where) return statement;
    const isTable = (name: string): boolean => this.windows.get(name)?.isTable === true;
    const keepsWhere =
      hints.keepsWhere || (this.windows.size > 0 && accessesTable(statement.select, isTable));
    return keepsWhere ? { ...statement, select: { ...statement.select, keepsWhere } } : statement;
  }

  private compileBody(
    statement: Statement,
    deployed: Deployed,
    compiler: Compiler,
  ): CompiledStatement | undefined {
    switch (statement.kind) {
      case 'schema':
        this.inputs.set(statement.name.text, this.types.declare(statement));
        return undefined;
      case 'expression':
        this.declarations.add(statement.declaration);
        return undefined;
      case 'select': {
        const { select } = statement;
        const source = compileSource(select, compiler);
        const fed = select.intoTable ? compileIntoTable(select.intoTable, select, source, compiler) : source;
        return compileSelect(select, fed, compiler);
      }
      case 'table':
        return compileCreateTable(statement, compiler);
      case 'index':
        return compileCreateIndex(statement, compiler);
      case 'update':
        return this.updates.compile(statement, compiler);
      case 'variable':
        return this.variables.declare(statement, this.types.resolve(statement.type), compiler.scope);
      case 'window':
        return compileCreateWindow(statement, compiler);
      case 'context': {
        const { name } = statement;
        if (this.contexts.has(name.text))
          throw new CompileError(`there is already a context ${name.text}`, name);
        const context = compileContext(statement, compiler, this.dispatcher, deployed);
        this.contexts.set(name.text, context);
        return context.controller;
      }
      case 'on': {
        const { trigger, reaction } = statement;
        if (reaction.kind === 'set') return compileOnSet(trigger, reaction.assignments, compiler);
        if (reaction.kind === 'split') return compileSplit(trigger, reaction.selects, reaction.all, compiler);
        return compileOnWindow(statement, compiler);
      }
    }
  }

  private compilerFor(
    statement: Statement,
    deployed: Deployed,
    context: Context | undefined,
    read: Set<EventType>,
    hints: Hints,
  ): Compiler {
    const { dispatcher, windows, environment } = this;
    const properties = context && contextScope(context.type, dispatcher);
    const scope: Scope = {
      slots: [],
      environment,
      special: (expression, inner) =>
        properties?.(expression) ??
        compileSubquery(expression, inner, compiler) ??
        compileTableAccess(expression, inner, compiler),
    };
    const compiler: Compiler = {
      scope,
      windows,
      types: this.types,
      variables: this.variables,
      hints,
      context: statement.context?.text,
      partitionKey: (expression, inner) => context?.keyOf(expression, inner),
      eventType: (name) => {
        const type = this.eventType(name);
        if (!windows.get(name.text)?.isTable) read.add(type);
        return type;
      },
      filter: (filter, own, outer) => {
        if (windows.get(filter.type.text)?.isTable)
          throw new CompileError('a table gives no events to wait for', filter);
        const type = compiler.eventType(filter.type);
        return compileFilter(filter, own, outer, type, !windows.has(filter.type.text));
      },
      local<State extends Part>(open: (host: Host) => State): () => State {
        const index = deployed.locals.push(open) - 1;
        return () => (dispatcher.current as Instance).states[index] as State;
      },
      contained: (...given) => compileContained(...given, compiler),
      running: () => dispatcher.current as Instance,
      router(type) {
        const table = tableNamed({ text: type.name, start: statement.start, end: statement.end }, compiler);
        if (table)
          return (row) => void (dispatcher.restoring || table.storeIn(compiler.running()).change([row], []));
        return dispatcher.router(dispatcher.index.channel(type), windows.get(type.name)?.type === type);
      },
    };
    deployed.adapt?.(compiler);
    return compiler;
  }

  private eventType(name: Name): EventType {
    const type = this.types.eventType(name);
    if (!this.windows.has(name.text)) this.inputs.set(name.text, type);
    return type;
  }
}

function nameOf(statement: Statement): string | undefined {
  const annotation = annotationOf(statement, 'name');
  if (!annotation) return undefined;
  const value = annotation.values.get('value');
  if (value?.kind === 'literal' && value.type === 'string') return value.value;
  throw new CompileError('@name takes a string', annotation);
}
