// What each name in function code is made from. It goes by names, and ignores scopes and order.
import type { AnyNode } from 'acorn';
import type { FlowNode } from '../../model/flow-node';
import { boundBy, constantIn, keyIn } from './clues/origins';
import { calledName, childrenOf, syntaxOf } from './syntax';

/** Such as `flow.limit`, for a call that gets or sets it. */
function keyOfCall(part: AnyNode, verb: 'get' | 'set'): string | undefined {
  const [, scope, method] = /^(?:context\.)?(flow|global|context)\.(\w+)$/.exec(calledName(part)) ?? [];
  const [key] = part.type === 'CallExpression' && method === verb ? part.arguments : [];
  const [text] = (key && constantIn(key)) ?? [];
  return typeof text === 'string' ? `${scope}.${text}` : undefined;
}

/** The variables, properties and context keys whose lack would show in its value. */
function namesIn(part: AnyNode): string[] {
  const key = keyOfCall(part, 'get');
  if (key) return [key];
  if (part.type === 'Identifier') return part.name === 'msg' ? [] : [part.name];
  if (part.type === 'ConditionalExpression') return [part.consequent, part.alternate].flatMap(namesIn);
  // A plain default makes up for the lack. An empty object does not.
  if (part.type === 'LogicalExpression' && part.operator !== '&&' && constantIn(part.right)) return [];
  return childrenOf(part).flatMap(namesIn);
}

/** The names that the part gives a value, and that value. `.name` stands for whatever `name` is read from. */
function givenBy(part: AnyNode): [names: (string | undefined)[], value?: AnyNode | null] {
  const targets = (target: AnyNode): (string | undefined)[] =>
    target.type === 'MemberExpression'
      ? [keyIn(target.property, target.computed)]
      : boundBy(target).map(([name]) => name);
  switch (part.type) {
    case 'VariableDeclarator':
      return [targets(part.id), part.init];
    case 'AssignmentExpression':
      return [targets(part.left), part.right];
    case 'Property':
      return [[keyIn(part.key, part.computed)], part.value];
    case 'MemberExpression':
      return [[`.${keyIn(part.property, part.computed)}`], part.object];
    case 'CallExpression':
      return [[keyOfCall(part, 'set')], part.arguments[1]];
    default:
      return [[]];
  }
}

export function sourcesInCode(node: FlowNode): [name: string, sources: string[]][] {
  return (syntaxOf(node, 'func')?.nodes ?? []).flatMap((part) => {
    const [names, value] = givenBy(part);
    return names.flatMap((name): [string, string[]][] => {
      const sources = name !== undefined && value ? [...new Set(namesIn(value))] : [];
      return name !== undefined && sources.length > 0 ? [[name, sources]] : [];
    });
  });
}
