// `Math.abs(x)`, `Integer.parseInt(s)`, `Double.NaN` and their kin.
import { unsupported } from '../../errors';
import type { Link } from '../../syntax/expression-tree';
import type { EplType, NumericKind, Value } from '../../types';
import { parseAs } from '../operators/casts';
import { compileExpression } from '../compile';
import { scopesOf } from '../names';
import {
  addLongs,
  multiplyLongs,
  numberCast,
  remainderOfLongs,
  subtractLongs,
  wrapLong,
  type Numeric,
} from '../../values/numbers';
import type { Scope, Typed } from '../scope';
import { BOOLEAN, constantOf, DOUBLE, FLOAT, INT, LONG, STRING } from '../typing';
import { compareDoubles, textOf } from '../values';
import { compileTextFormat } from './formats';
import { compileOverloads, signature, type Signature } from './signatures';

type Entry = [name: string, overloads: Signature[]];

const toLong = numberCast('double', 'long');
const toInt = numberCast('double', 'int');
const onDouble = (apply: (x: number) => number): Signature[] => [signature(['double'], DOUBLE, apply)];
const onDoubles = (apply: (x: number, y: number) => number): Signature[] => [
  signature(['double', 'double'], DOUBLE, apply),
];

function onIntegers(apply: (a: Numeric, b: Numeric) => Value): Signature[] {
  return [signature(['int', 'int'], INT, apply), signature(['long', 'long'], LONG, apply)];
}

function extreme(name: 'min' | 'max'): Entry {
  const pick = (a: Numeric, b: Numeric): Numeric => (a < b === (name === 'min') ? a : b);
  return [
    name,
    [...onIntegers(pick), signature(['float', 'float'], FLOAT, Math[name]), ...onDoubles(Math[name])],
  ];
}

function floorMod(a: Numeric, b: Numeric): Numeric {
  const rest = remainderOfLongs(a, b);
  return rest !== 0 && rest < 0 !== b < 0 ? addLongs(rest, b) : rest;
}

function roundHalfEven(x: number): number {
  const rounded = Math.round(x);
  return Math.abs(x % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

const SAME_IN_JAVA = [
  ...['ceil', 'floor', 'sqrt', 'cbrt', 'exp', 'expm1', 'log', 'log10', 'log1p'],
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh'],
] as ('ceil' | 'floor')[];

const MATH: Entry[] = [
  ...SAME_IN_JAVA.map((name): Entry => [name, onDouble(Math[name])]),
  extreme('min'),
  extreme('max'),
  [
    'abs',
    [
      signature(['int'], INT, (x: number) => Math.abs(x) | 0),
      signature(['long'], LONG, (x: Numeric) => (x < 0 ? multiplyLongs(x, -1) : x)),
      signature(['float'], FLOAT, Math.abs),
      ...onDouble(Math.abs),
    ],
  ],
  [
    'round',
    [
      signature(['float'], INT, (x: number) => toInt(Math.round(x))),
      signature(['double'], LONG, (x: number) => toLong(Math.round(x))),
    ],
  ],
  ['signum', [signature(['float'], FLOAT, Math.sign), ...onDouble(Math.sign)]],
  ['rint', onDouble(roundHalfEven)],
  ['toRadians', onDouble((x) => x * (Math.PI / 180))],
  ['toDegrees', onDouble((x) => x * (180 / Math.PI))],
  ['pow', onDoubles(Math.pow)],
  ['atan2', onDoubles(Math.atan2)],
  ['hypot', onDoubles(Math.hypot)],
  ['floorMod', onIntegers((a, b) => (b === 0 ? null : floorMod(a, b)))],
  [
    'floorDiv',
    onIntegers((a, b) => (b === 0 ? null : wrapLong(BigInt(subtractLongs(a, floorMod(a, b))) / BigInt(b)))),
  ],
];

function boxed(owner: string, parser: string, kind: NumericKind): Entry[] {
  const type = { kind };
  const parse = signature(['string'], type, (text: string) => parseAs(kind, text) ?? null);
  const compare = (a: Numeric, b: Numeric): number =>
    kind === 'long' ? Number(a > b) - Number(a < b) : compareDoubles(Number(a), Number(b));
  return [
    [`${owner}.${parser}`, [parse]],
    [`${owner}.valueOf`, [signature([kind], type, (value: Numeric) => value), parse]],
    [`${owner}.toString`, [signature([kind], STRING, (value: Numeric) => textOf(value, type))]],
    [`${owner}.compare`, [signature([kind, kind], INT, compare)]],
  ];
}

const inBase = (base: number): Signature[] => [
  signature(['int'], STRING, (n: number) => (n >>> 0).toString(base)),
];

const METHODS = new Map<string, Signature[]>([
  ...MATH.map(([name, overloads]): Entry => [`Math.${name}`, overloads]),
  ...boxed('Integer', 'parseInt', 'int'),
  ...boxed('Long', 'parseLong', 'long'),
  ...boxed('Double', 'parseDouble', 'double'),
  ...boxed('Float', 'parseFloat', 'float'),
  ['Integer.toHexString', inBase(16)],
  ['Integer.toBinaryString', inBase(2)],
  ['Double.isNaN', [signature(['double'], BOOLEAN, Number.isNaN)]],
  ['Double.isFinite', [signature(['double'], BOOLEAN, Number.isFinite)]],
  ['Double.isInfinite', [signature(['double'], BOOLEAN, (x: number) => Math.abs(x) === Infinity)]],
  ['Boolean.parseBoolean', [signature(['string'], BOOLEAN, (text: string) => text.toLowerCase() === 'true')]],
]);

const CONSTANTS = new Map<string, [EplType, Value]>([
  ['Math.PI', [DOUBLE, Math.PI]],
  ['Math.E', [DOUBLE, Math.E]],
  ['Integer.MAX_VALUE', [INT, 2 ** 31 - 1]],
  ['Integer.MIN_VALUE', [INT, -(2 ** 31)]],
  ['Long.MAX_VALUE', [LONG, 2n ** 63n - 1n]],
  ['Long.MIN_VALUE', [LONG, -(2n ** 63n)]],
  ['Double.MAX_VALUE', [DOUBLE, Number.MAX_VALUE]],
  ['Double.MIN_VALUE', [DOUBLE, Number.MIN_VALUE]],
  ['Double.NaN', [DOUBLE, NaN]],
  ['Double.POSITIVE_INFINITY', [DOUBLE, Infinity]],
  ['Double.NEGATIVE_INFINITY', [DOUBLE, -Infinity]],
  ['Boolean.TRUE', [BOOLEAN, true]],
  ['Boolean.FALSE', [BOOLEAN, false]],
]);

export const isClassName = (name: string): boolean => name === 'java' || CLASS.test(name);

const CLASS = /^(java\.lang\.)?(Math|Integer|Long|Double|Float|Boolean|String|System)$/;

/** The class that a chain starts with, unless a stream or a declared property has that name. */
function classOf(links: readonly Link[], scope: Scope): { name: string; used: number } | undefined {
  const [first] = links;
  if (first?.kind !== 'property' || links.length < 2) return undefined;
  const used = first.name.text === 'java' ? 3 : 1;
  const path = links.slice(0, used).map((link) => (link.kind === 'property' ? link.name.text : ''));
  const name = CLASS.exec(path.join('.'))?.[2];
  if (name === undefined || links.length === used) return undefined;
  const hidden = scopesOf(scope)
    .flatMap(({ slots }) => slots)
    .some(
      ({ names, type }) =>
        names.includes(first.name.text) ||
        (type.kind === 'event' && type.event.properties.has(first.name.text)),
    );
  return hidden ? undefined : { name, used };
}

export function isStaticCall(links: readonly Link[], scope: Scope): boolean {
  return classOf(links, scope) !== undefined;
}

/** The value of the class member that a chain starts with, and how many links name it. */
export function compileStaticCall(
  links: readonly Link[],
  scope: Scope,
): { value: Typed; used: number } | undefined {
  const owner = classOf(links, scope);
  const member = owner && links[owner.used];
  if (!owner || !member || member.kind === 'index') return undefined;
  const name = `${owner.name}.${member.name.text}`;
  const used = owner.used + 1;
  const constant = CONSTANTS.get(name);
  if (member.kind === 'property') {
    if (constant) return { value: constantOf(...constant), used };
    throw unsupported(name, member);
  }
  if (name === 'String.format') return { value: compileTextFormat(member, scope), used };
  const args = member.args.map((arg) => compileExpression(arg, scope));
  const asText = signature(['any'], STRING, (value: Value) => textOf(value, args[0]?.type ?? STRING));
  const overloads = name === 'String.valueOf' ? [asText] : METHODS.get(name);
  if (!overloads) throw unsupported(name, member);
  return { value: compileOverloads(overloads, undefined, member, scope, args), used };
}
