// The common parts of Java's `String.format` and `SimpleDateFormat`. The pattern has to be a constant.
import { dateFormatter } from '../../../../base/text/date-pattern';
import { CompileError, unsupported } from '../../errors';
import type { Call, Expression } from '../../syntax/expression-tree';
import type { Value } from '../../types';
import { asKind } from '../coercion';
import { compileExpression } from '../compile';
import type { Numeric } from '../../values/numbers';
import type { Frame, Scope, Typed } from '../scope';
import { mapped, STRING } from '../typing';
import { textOf } from '../values';
import { checkArity } from './signatures';

function patternOf(call: Call, scope: Scope): string {
  const at = call.args[0] as Expression;
  const pattern = compileExpression(at, scope);
  const text = pattern.constant ? pattern.evaluate([]) : null;
  if (typeof text !== 'string') throw new CompileError('the format must be a constant text', at);
  return text;
}

const PLACEHOLDER = /^%([-0,]*)([1-9]\d?)?(?:\.(1?\d))?([sdfx])$/;

function placeholder(spec: string, at: Expression, scope: Scope): (frame: Frame) => string {
  const [, flags = '', width = '0', precision, kind] = PLACEHOLDER.exec(spec) ?? [];
  if (!kind) throw unsupported(`the format ${spec}`, at);
  const given = compileExpression(at, scope);
  const { evaluate } = kind === 's' ? given : asKind(given, kind === 'f' ? 'double' : 'long', at, scope);
  const digits = kind === 'f' ? Number(precision ?? 6) : 0;
  const options = {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    useGrouping: flags.includes(','),
  };
  const decimal = new Intl.NumberFormat('en-US', options);
  const spell = (value: Value): string => {
    if (kind === 's' || value === null)
      return textOf(value, given.type).slice(0, Number(precision ?? Infinity));
    if (kind === 'x')
      return BigInt.asUintN(given.type.kind === 'int' ? 32 : 64, BigInt(value as Numeric)).toString(16);
    return Number.isFinite(Number(value)) ? decimal.format(value as Numeric) : String(value);
  };
  return (frame) => {
    const text = spell(evaluate(frame));
    if (flags.includes('-')) return text.padEnd(Number(width));
    if (!flags.includes('0') || !/^-?[\da-f]/.test(text)) return text.padStart(Number(width));
    return text.startsWith('-')
      ? `-${text.slice(1).padStart(Number(width) - 1, '0')}`
      : text.padStart(Number(width), '0');
  };
}

export function compileTextFormat(call: Call, scope: Scope): Typed {
  checkArity(call, 1, Infinity);
  const args = call.args.slice(1);
  const pieces = patternOf(call, scope).match(/%[^a-zA-Z%]*[a-zA-Z%]?|[^%]+/g) ?? [];
  const parts = pieces.map((piece): ((frame: Frame) => string) => {
    if (!piece.startsWith('%')) return () => piece;
    if (piece === '%%' || piece === '%n') return () => (piece === '%n' ? '\n' : '%');
    const arg = args.shift();
    if (!arg) throw new CompileError(`there is no argument for ${piece}`, call);
    return placeholder(piece, arg, scope);
  });
  return { type: STRING, evaluate: (frame) => parts.map((part) => part(frame)).join('') };
}

export function compileDateFormat(time: Typed, call: Call, scope: Scope): Typed {
  checkArity(call, 1, 1);
  const pattern = patternOf(call, scope);
  // The formatter knows no zone but UTC, and takes a week's year for the calendar's.
  const [refused] = /([YzZX])\1*/.exec(pattern.replace(/'[^']*'/g, ' ')) ?? [];
  if (refused) throw unsupported(`the date format ${refused}`, call);
  const format = dateFormatter(pattern, (reason) => {
    throw new CompileError(`this date format is not supported: ${reason}`, call);
  });
  return mapped(STRING, time, (value) => {
    const date = new Date(Number(value));
    return Number.isNaN(date.getTime()) ? null : format(date.getTime() - date.getTimezoneOffset() * 60_000);
  });
}
