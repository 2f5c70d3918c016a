// Which statements can affect which. Those that only read the same events from outside cannot.
import { grouper } from '../../base/structures/groups';
import { longDigest } from '../../base/structures/digests';
import type { Part } from '../../kernel/subject';
import { typesFed } from './syntax/walk';
import { annotationOf } from './syntax/walk';
import type { Module, Statement } from './syntax/statement-tree';
import { tokenize } from './syntax/tokens';

/** `labels` has each statement's name and place. */
export function partsOf(
  text: string,
  { statements }: Module,
  labels: Pick<Part, 'name' | 'place'>[],
): Part[] {
  const textOf = ({ start, end }: Statement): string => text.slice(start, end);
  const made = new Set(statements.flatMap(namesMadeBy));
  const mentions = statements.map((statement) =>
    tokenize(textOf(statement))
      .map((token) => token.text.replaceAll('`', ''))
      .filter((word) => made.has(word)),
  );
  const groupOf = grouper(mentions.map((names, index) => [`#${index}`, ...names]));
  // A dropped event is lost to every statement, and one type can bring in or stand for another.
  const asOne = statements.some((statement, index) =>
    statement.kind === 'schema'
      ? statement.inherits.length > 0 || mentions[index]?.some((name) => name !== statement.name.text)
      : annotationOf(statement, 'drop'),
  );
  const prioritised = statements.some((statement) => annotationOf(statement, 'priority'));

  return statements.map((statement, index) => ({
    ...(labels[index] as Pick<Part, 'name' | 'place'>),
    // As in Esper, a statement's number has a say in its turn.
    digest: longDigest([`${index} ${prioritised} `, textOf(statement)]),
    position: statement.start - text.lastIndexOf('\n', statement.start),
    group: asOne || statement.kind === 'schema' ? undefined : groupOf(`#${index}`),
  }));
}

/** The streams, windows, variables and contexts through which it can reach another statement. */
function namesMadeBy(statement: Statement): string[] {
  if (statement.kind === 'expression') return [statement.declaration.name.text];
  const declares =
    statement.kind === 'window' ||
    statement.kind === 'table' ||
    statement.kind === 'variable' ||
    statement.kind === 'context';
  return declares ? [statement.name.text] : typesFed(statement);
}
