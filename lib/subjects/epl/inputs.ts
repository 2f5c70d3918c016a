import { addTo } from '../../base/structures/groups';
import type { ExpressionOf } from './syntax/expression-tree';
import type { Filter } from './syntax/pattern-tree';
import type { Field, Module, Statement } from './syntax/statement-tree';

/** Every object in a tree, parents first. */
export function partsOf(tree: unknown, parts: object[] = []): object[] {
  if (typeof tree !== 'object' || tree === null) return parts;
  parts.push(tree);
  for (const child of Object.values(tree)) partsOf(child, parts);
  return parts;
}

const isFilter = (part: object): part is Filter => 'conditions' in part;
const isChain = (part: object): part is ExpressionOf<'chain'> => 'links' in part;

function textsAt(parts: object[], key: string): string[] {
  return parts.flatMap((part) => (Reflect.get(part, key) as { text?: string } | undefined)?.text ?? []);
}

const typesRead = (parts: object[]): string[] =>
  parts.filter(isFilter).flatMap(({ type }) => type.text || []);

/** The event types that a module waits for from outside: those that it reads, and does not make itself. */
export function inputTypes({ statements }: Module): string[] {
  const parts = partsOf(statements);
  const windows = statements.flatMap((statement) =>
    statement.kind === 'window' || statement.kind === 'table' ? statement.name.text : [],
  );
  const own = new Set([...windows, ...textsAt(parts, 'target'), ...textsAt(parts, 'into')]);
  return [...new Set(typesRead(parts))].filter((type) => !own.has(type));
}

/** A guess at the properties of a type that has no schema: the names in the statements that read it. */
export function guessProperties({ statements }: Module, type: string): string[] {
  const variables = statements.flatMap((statement) =>
    statement.kind === 'variable' || statement.kind === 'table' ? statement.name.text : [],
  );
  const guess = (statement: Statement): string[] => {
    const parts = partsOf(statement);
    const types = typesRead(parts);
    if (!types.includes(type)) return [];
    const rowVariables = parts.filter((part) => Reflect.get(part, 'kind') === 'variable');
    const given = [...textsAt(parts, 'alias'), ...textsAt(parts, 'tag'), ...textsAt(rowVariables, 'name')];
    const other = new Set(['Math', 'context', ...variables, ...types, ...given]);
    return parts.filter(isChain).flatMap(({ root, links }) => {
      const names = root ? [] : links.flatMap((link) => (link.kind === 'property' ? link.name.text : []));
      return names.find((name) => !other.has(name)) ?? [];
    });
  };
  return [...new Set(statements.flatMap(guess))];
}

/** A module's `create schema` statements. */
export class Schemas {
  private readonly byName = new Map<string, Statement & { kind: 'schema' }>();
  private readonly heirs = new Map<string, string[]>();

  constructor({ statements }: Module) {
    for (const statement of statements) {
      if (statement.kind !== 'schema') continue;
      const name = statement.name.text;
      this.byName.set(name, statement);
      for (const { text } of statement.inherits) addTo(this.heirs, text, name);
    }
  }

  has(type: string): boolean {
    return this.byName.has(type);
  }

  /** With those that it inherits or copies, which come first. */
  fieldsOf(type: string): Field[] {
    const lineage = closure(type, (name) => {
      const { inherits = [], copyFrom = [] } = this.byName.get(name) ?? {};
      return [...inherits, ...copyFrom].map(({ text }) => text);
    });
    return lineage.reverse().flatMap((name) => this.byName.get(name)?.fields ?? []);
  }

  /** The type, and all that inherit from it. */
  family(type: string): string[] {
    return closure(type, (name) => this.heirs.get(name) ?? []);
  }
}

function closure(first: string, next: (name: string) => string[]): string[] {
  // A Set visits what is added on the way, and each name once.
  const names = new Set([first]);
  for (const name of names) for (const other of next(name)) names.add(other);
  return [...names];
}
