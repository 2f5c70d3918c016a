import { CompileError, unsupported } from '../errors';
import type { TypeName } from '../syntax/expression-tree';
import type { EplType } from '../types';

const BUILT_IN = new Map<string, EplType>([
  ...['int', 'integer', 'short', 'byte'].map((name): [string, EplType] => [name, { kind: 'int' }]),
  ...['string', 'varchar', 'varchar2'].map((name): [string, EplType] => [name, { kind: 'string' }]),
  ...['boolean', 'bool'].map((name): [string, EplType] => [name, { kind: 'boolean' }]),
  ...(['long', 'float', 'double', 'object'] as const).map((kind): [string, EplType] => [kind, { kind }]),
]);

/** What these hold is not declared, so it is untyped. */
const CONTAINERS = new Map<string, EplType>([
  ...['Map', 'HashMap'].map((name): [string, EplType] => [name, { kind: 'untyped' }]),
  ...['List', 'ArrayList', 'Collection', 'Set', 'HashSet'].map((name): [string, EplType] => [
    name,
    { kind: 'array', element: { kind: 'untyped' } },
  ]),
]);

const OF_JAVA = /^(java\.|(bigdecimal|biginteger|char|character|date|calendar)$)/i;

export function resolveTypeName(
  typeName: TypeName,
  declared: (name: string) => EplType | undefined,
): EplType {
  const { name, dimensions } = typeName;
  let type =
    BUILT_IN.get(name.toLowerCase().replace(/^java\.lang\./, '')) ??
    declared(name) ??
    CONTAINERS.get(name.replace(/^java\.util\./, ''));
  if (!type && OF_JAVA.test(name)) throw unsupported(`the type ${name}`, typeName);
  if (!type) {
    const known = 'int, long, float, double, string, boolean, object or a schema declared earlier';
    throw new CompileError(`unknown type '${name}'; use ${known}`, typeName);
  }
  for (let level = 0; level < dimensions; level += 1) type = { kind: 'array', element: type };
  return type;
}
