import type { Expression } from './syntax/expression-tree';
import { Parts } from './syntax/parts';
import type { Module, Statement } from './syntax/statement-tree';

/** Each takes next to no time for an event or a row, however much is kept. */
const QUICK_CALLS =
  /^(count|countever|sum|avg|median|stddev|f?min|f?max|minever|maxever|first|last|firstever|lastever|prev|coalesce|current_timestamp)$/i;
const QUICK_KINDS = [
  'literal',
  'wildcard',
  'parentheses',
  'not',
  'negate',
  'binary',
  'range',
  'case',
  'named',
];
const QUICK_WINDOWS = /^(length|time|length_batch|time_batch|time_length_batch|unique|lastevent|groupwin)$/;
const MOST_TERMS = 200;

/**
 * Whether one event, or the timers of one instant, can take no longer than a look at each thing that the module
 * keeps. Such a module needs no time limit. When in doubt, it says no.
 */
export function hasBoundedSteps({ statements }: Module): boolean {
  const all = statements.map((statement) => new Parts(statement));
  const terms = all.flatMap((parts) => parts.terms);
  return (
    statements.every(isPlainSelect) && terms.length <= MOST_TERMS && terms.every(({ node }) => isQuick(node))
  );
}

function isPlainSelect(statement: Statement): boolean {
  if (statement.kind !== 'select') return statement.kind === 'schema';
  const { from, insertInto, matchRecognize, output } = statement.select;
  const [stream, other] = from;
  return (
    !(other ?? insertInto ?? matchRecognize) &&
    stream?.origin.kind === 'filter' &&
    !stream.origin.filter.contained?.length &&
    stream.views.every(({ name }) => QUICK_WINDOWS.test(name.text)) &&
    (output?.when?.kind ?? 'time') === 'time'
  );
}

function isQuick(node: Expression): boolean {
  if (node.kind === 'chain')
    return node.links.every((link) => link.kind !== 'call' || QUICK_CALLS.test(link.name.text));
  if (node.kind === 'period') return node.parts.every(({ unit }) => unit !== 'month' && unit !== 'year');
  if (node.kind === 'in') return Array.isArray(node.among);
  return QUICK_KINDS.includes(node.kind);
}
