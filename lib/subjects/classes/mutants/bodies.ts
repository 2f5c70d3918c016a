// The operators on the statements of an operation: MST and WST. The paper has none, so these are ours.
import { quote } from '../../../base/text/splice';
import { ownOperations, pointOf, qualifiedName, type Model, type Operation } from '../model/elements';
import type { Expression, Statement } from '../syntax/tree';
import { childrenOf, statementsIn } from '../syntax/walk';
import { expressionEdits } from './constraints';
import { editMaker, remove, textAt, type Edit } from './edit';

export const bodyEdits = (model: Model): Edit[] =>
  [...model.classes.values()].flatMap(ownOperations).flatMap((operation) => editsOf(operation, model));

const withInner = (statement: Statement): Statement[] => [
  statement,
  ...statementsIn(statement).flatMap(withInner),
];

/** Those that work out a value, and not those that name what is changed. */
function expressionsOf(statement: Statement): Expression[] {
  switch (statement.kind) {
    case 'if':
    case 'while':
      return [statement.test];
    case 'for':
      return [statement.over];
    case 'assign':
      return [statement.value];
    case 'evaluate':
      return childrenOf(statement.value);
    default:
      return [];
  }
}

function editsOf(operation: Operation, model: Model): Edit[] {
  const { text } = model.source;
  const place = {
    element: operation.owner.name,
    name: qualifiedName(operation),
    reachedBy: [pointOf(operation)],
  };
  return (operation.node.body?.block?.statements ?? []).flatMap(withInner).flatMap((statement) => {
    const changes = expressionsOf(statement)
      .flatMap((expression) => expressionEdits(expression, place, model))
      .map((edit): Edit => ({ ...edit, operator: 'WST' }));
    if (['block', 'if', 'for', 'while'].includes(statement.kind)) return changes;
    const description = `the statement ${quote(textAt(text, statement))} was deleted`;
    return [editMaker({ ...place, at: statement })('MST', description, remove(text, statement)), ...changes];
  });
}
