import { CompileError } from '../errors';
import type { Typed } from '../expressions/scope';
import type { CompiledStatement, Compiler } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import type { Deployed, Instance } from '../runtime/instance';
import type { Expression } from '../syntax/expression-tree';
import type { ContextDefinition, Statement } from '../syntax/statement-tree';
import type { EplType, EventType } from '../types';
import type { Admission, Level } from './contracts';
import { Division, type Nest } from './division';
import { compileCategories, compileHashed, compileKeyed } from './segments';
import { compileTemporal } from './temporal';
import { noteWhole } from '../values/usage';
import { inline } from '../expressions/inline';
import { js, literal } from '../values/code';

export interface Context extends Admission {
  /** The type of `context`. */
  type: EventType;
  /** The statements that run in each partition. */
  members: Deployed[];
  /** Begins and ends the partitions. */
  controller: CompiledStatement;
  keyOf: Compiler['partitionKey'];
}

export function compileContext(
  statement: Statement & { kind: 'context' },
  compiler: Compiler,
  dispatcher: Dispatcher,
  controller: Deployed,
): Context {
  const levels: Nest['levels'] = [];
  for (const { name, definition } of statement.levels) {
    if (levels.some((other) => other.name === name.text))
      throw new CompileError(`there is already a context ${name.text}`, name);
    levels.push({ ...compileLevel(definition, compiler, dispatcher), name: name.text });
  }
  const nest: Nest = { name: statement.name.text, levels, members: [], controller, dispatcher, count: 0 };
  const only = levels.length === 1 ? levels[0] : undefined;
  const nested = levels.map(({ name, properties }): [string, EplType] => [
    name,
    { kind: 'event', event: typeWith(properties) },
  ]);
  return {
    type: typeWith(only?.properties ?? nested),
    members: nest.members,
    controller: { open: (host) => new Division(nest, host as Instance).open([]) },
    admitReader: (read, at) => levels.forEach(({ admission }) => admission?.admitReader(read, at)),
    admitWindow: (window, like, at) =>
      levels.forEach(({ admission }) => admission?.admitWindow(window, like, at)),
    // As in Esper, the key of a nested context is a property like any other.
    keyOf(expression, scope) {
      const key = only?.keyName?.(expression, scope);
      if (key === undefined) return undefined;
      return {
        type: only?.properties.get(key) as EplType,
        evaluate: inline(js`${dispatcher}.current?.partition.properties[${literal(key)}] ?? null`),
      };
    },
  };
}

function compileLevel(definition: ContextDefinition, compiler: Compiler, dispatcher: Dispatcher): Level {
  switch (definition.kind) {
    case 'keyed':
      return compileKeyed(definition, compiler, dispatcher);
    case 'hashed':
      return compileHashed(definition, compiler);
    case 'categories':
      return compileCategories(definition, compiler);
    case 'temporal':
      return compileTemporal(definition, compiler, dispatcher);
  }
}

function typeWith(own: Iterable<[string, EplType]>): EventType {
  const properties = new Map<string, EplType>([
    ['name', { kind: 'string' }],
    ['id', { kind: 'int' }],
    ...own,
  ]);
  // Its events outlast an edit of the statements that read them.
  properties.forEach(noteWhole);
  return { name: 'context', properties, supertypes: [], open: false };
}

/** Compiles the `context` of `context.key1`. */
export function contextScope(
  event: EventType,
  dispatcher: Dispatcher,
): (expression: Expression) => Typed | undefined {
  return (expression) => {
    const [link, more] = expression.kind === 'chain' && !expression.root ? expression.links : [];
    if (link?.kind !== 'property' || more || link.name.text !== 'context') return undefined;
    return {
      type: { kind: 'event', event },
      evaluate: () => dispatcher.current?.partition.properties ?? null,
    };
  };
}
