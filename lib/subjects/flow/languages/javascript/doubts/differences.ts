// A reading's change since the last one, where zero stands in for the last one at the start.
import type { AnyNode } from 'acorn';
import { calledName } from '../syntax';
import type { CodeReader } from './reader';

const OR_ZERO = /^\(?((?:context|flow|global))\.get\((["'][^"']+["'])\) ?(?:\|\||\?\?) ?0\)?$/;
/** "Long ago" is just what a first time should count as. */
const IS_TIME = /Date|time|\bnow\b|\bts\b|stamp/i;
/** These start from zero in truth, or are no counts that go on. */
const METER = /meter|total|count|energy|kwh|\bwh\b|litre|liter|gallon|volume|pulse|rain|gas|water|byte|odo/i;

export function readDifferences(code: CodeReader): void {
  const { nodes } = code.syntax;
  const stores = (scope: string, key: string, value: AnyNode): boolean =>
    nodes.some(
      (part) =>
        part.type === 'CallExpression' &&
        calledName(part) === `${scope}.set` &&
        part.arguments.map((each) => code.textOf(each)).join() === `${key},${code.textOf(value)}`,
    );
  const isTested = (value: AnyNode): boolean =>
    nodes.some((part) => {
      const parent = code.textOf(part) === code.textOf(value) ? code.syntax.parentOf(part) : undefined;
      return parent?.type === 'BinaryExpression'
        ? /^[<>!=]=* ?0$/.test(`${parent.operator}${code.textOf(parent.right)}`)
        : /^(IfStatement|(Conditional|Logical|Unary)Expression)$/.test(parent?.type ?? '') &&
            part.type === 'Identifier';
    });
  for (const part of nodes) {
    if (part.type !== 'BinaryExpression' || part.operator !== '-') continue;
    const [, scope, key] = OR_ZERO.exec(code.definitionOf(part.right)) ?? [];
    if (!scope || !key || !stores(scope, key, part.left) || isTested(part.right)) continue;
    const names = [key, code.textOf(part.left), code.definitionOf(part.left)].join(' ');
    const parent = code.syntax.parentOf(part);
    // The size of a change only decides whether to pass a reading on, and the first one should pass.
    const isFilter = parent !== undefined && calledName(parent) === 'Math.abs';
    if (IS_TIME.test(names) || (isFilter && !METER.test(names)) || /err/i.test(names)) continue;
    code.doubt(
      part,
      'takes the whole of the first reading after a start for a change, because the last one counts as 0',
      'If there is no last reading, only store this one.',
      { kind: 'start-up', isCertain: false },
    );
  }
}
