// Code that tests the time of day in a way that fails at some hours.
import type { AnyNode, BinaryExpression } from 'acorn';
import { constantIn } from '../clues/origins';
import { MIRRORED, termsOf, type CodeReader } from './reader';

const READS_HOURS = /getHours\(\)|TimeString\(/;
const UNPADDED = /^\(?\w+(\(\))?\.getHours\(\) ?\+ ?["']:["'] ?\+|^`\$\{\w+\.getHours\(\)\}:/;
/** These are by day, wherever the flow runs. */
const OF_THE_SUN = /sun|dawn|dusk/i;

const isOrder = (part: AnyNode): part is BinaryExpression =>
  part.type === 'BinaryExpression' && part.operator in MIRRORED;

/** The text of a value, with that of the variables that it is made from. */
function sourceOf(value: AnyNode, code: CodeReader): string {
  const { start, end } = code.definingPart(value);
  const names = code.syntax.nodes.filter(
    (part) => part.type === 'Identifier' && part.start >= start && part.end <= end,
  );
  return [value, ...names].map((part) => code.definitionOf(part)).join(' ');
}

/** `now >= from && now < to`, with limits that someone chooses, and nothing for the case that `to` comes first. */
function readWindow(part: AnyNode, code: CodeReader): void {
  const sides = termsOf(part, '&&')
    .filter(isOrder)
    .flatMap(({ left, right, operator }) => {
      const [isLeft, isRight] = [left, right].map((side) => READS_HOURS.test(sourceOf(side, code)));
      if (isLeft === isRight) return [];
      const [time, limit] = isLeft ? [left, right] : [right, left];
      return { time: code.textOf(time), limit, isStart: operator.startsWith('>') === isLeft };
    });
  const start = sides.find(({ isStart }) => isStart);
  const end = sides.find(({ isStart, time }) => !isStart && time === start?.time);
  if (!start || !end) return;
  const limits = [start.limit, end.limit];
  const [from = '', to = ''] = limits.map((limit) => code.textOf(limit));
  const isChosen = limits.every(
    (limit) =>
      (code.isGiven(limit) || /\bmsg\b|\.get\(/.test(sourceOf(limit, code))) &&
      !OF_THE_SUN.test(sourceOf(limit, code)),
  );
  const wraps = code.syntax.nodes.some((other) => {
    const tests = termsOf(other, '||').filter(isOrder);
    const sides = tests.flatMap(({ left, right }) => [left, right].map((side) => code.textOf(side)));
    return sides.includes(from) && sides.includes(to);
  });
  if (isChosen && !wraps && !/% ?(24|1440)\b|\+= ?(24|1440)\b/.test(code.syntax.code))
    code.doubt(
      part,
      'is never true if the chosen span of time runs past midnight',
      'If the end comes before the start, join the two tests with `||`.',
      { kind: 'clock', isCertain: false },
    );
}

/** "7:5" is neither "07:05" nor before "21:00". */
function readSpelling(part: BinaryExpression, code: CodeReader): void {
  const [text] = constantIn(code.definingPart(part.right)) ?? [];
  const isWrong = part.operator in MIRRORED || (/^[!=]=/.test(part.operator) && /^0|:0/.test(String(text)));
  if (isWrong && UNPADDED.test(code.definitionOf(part.left)))
    code.doubt(
      part,
      'compares the time as text with no leading zeros, so it goes wrong before 10:00',
      'Compare the minutes since midnight, as numbers.',
      { kind: 'clock', key: 'time as text', isCertain: false },
    );
}

export function readTimes(code: CodeReader): void {
  if (!READS_HOURS.test(code.syntax.code)) return;
  for (const part of code.syntax.nodes) {
    if (part.type === 'BinaryExpression') readSpelling(part, code);
    const parent = code.syntax.parentOf(part);
    const isInner = parent?.type === 'LogicalExpression' && parent.operator === '&&';
    if (part.type === 'LogicalExpression' && part.operator === '&&' && !isInner) readWindow(part, code);
  }
}
