// Code that expects of a date what JavaScript does not give.
import type { AnyNode } from 'acorn';
import { closed, intersection, isEmpty } from '../../../analysis/spans';
import type { CodeReader } from './reader';

/** The highest that each gives. All count from 0. */
const PARTS: Record<string, [highest: number, what: string]> = {
  Month: [11, 'months go from 0, for January, to 11'],
  Day: [6, 'weekdays go from 0, for Sunday, to 6'],
  Hours: [23, 'hours go from 0 to 23'],
  Minutes: [59, 'minutes go from 0 to 59'],
};
const READS_PART = /^(?:new Date\([^()]*\)|\w+)\.get(?:UTC)?(Month|Day|Hours|Minutes)\(\)$/;
const UTC_DAY = /^(.+)\.toISOString\(\)\.(?:(?:slice|substr|substring)\(0, ?10\)|split\(["']T["']\)\[0\])$/;

function readPart(part: AnyNode, code: CodeReader): void {
  const bound = code.boundOf(part);
  const [highest, what] = PARTS[READS_PART.exec(bound?.definition ?? '')?.[1] ?? ''] ?? [];
  // `day === 0 || day === 7` only makes sure.
  const around = code.syntax.parentOf(part);
  const isSpare = around?.type === 'LogicalExpression' && /== ?0\b/.test(code.textOf(around));
  if (bound && highest && !isSpare && isEmpty(intersection(bound.span, closed(0, highest))))
    code.doubt(part, `can never be true, because ${what}`, 'Compare with a number in that range.', {
      kind: bound.isTime ? 'clock' : 'dead',
      isCertain: false,
    });
}

/** Whether it is the present moment, with no time zone worked into it. */
function isNow(date: string, code: CodeReader): boolean {
  const text = code.syntax.code;
  if (/getTimezoneOffset|UTC/.test(text)) return false;
  return date === 'new Date()' || (/^\w+$/.test(date) && text.includes(`${date} = new Date()`));
}

export function readDates(code: CodeReader): void {
  for (const part of code.syntax.nodes) {
    if (part.type === 'BinaryExpression') readPart(part, code);
    const isShort = /^(Call|Member)Expression$/.test(part.type) && part.end - part.start < 80;
    const date = isShort && UTC_DAY.exec(code.textOf(part))?.[1];
    if (date && isNow(date, code))
      code.doubt(
        part,
        'is the date in UTC, so outside UTC it is the wrong day for some hours around midnight',
        'For the local date, use `toLocaleDateString("sv")`.',
        { kind: 'clock', key: 'UTC date', isCertain: false },
      );
  }
}
