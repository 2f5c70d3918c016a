// Makes a higher-order mutant valid, by taking out whatever its fault has left dangling.
import type { Source } from '../../../base/input/files';
import { quote, type Splice, type Span } from '../../../base/text/splice';
import { checkModel } from '../model';
import type { ClassNode, ConstraintNode, Declaration, OperationNode, Statement } from '../syntax/tree';
import { statementsIn } from '../syntax/walk';
import { removeParent } from './classes';
import { applied, remove, removeClause, replace, textAt } from './edit';

interface Removal {
  splice: Splice;
  what: string;
}

const MOST_ROUNDS = 30;

/** `removed` says what went. `invalid` says why nothing could help. */
export function repair(source: Source): { text: string; removed: string[]; invalid?: string } {
  let { text } = source;
  const removed = new Set<string>();
  for (let round = 0; ; round++) {
    const { model, faults } = checkModel({ ...source, text });
    const removals = faults.flatMap(({ offset }) => {
      const declaration = model?.tree.declarations.find(holds(offset));
      return (declaration && removalIn(declaration, offset, text)) ?? [];
    });
    if (removals.length === 0 || round === MOST_ROUNDS)
      return { text, removed: [...removed], invalid: faults[0]?.message };
    for (const { what } of removals) removed.add(what);
    text = applied(
      text,
      removals.map(({ splice }) => splice),
    );
  }
}

const holds =
  (offset: number) =>
  (span: Span | undefined): boolean =>
    span !== undefined && span.start <= offset && offset < span.end;

function clauseIn(clauses: ConstraintNode[], offset: number, text: string): Removal | undefined {
  const clause = clauses.find(holds(offset));
  const kind = clause && { inv: 'invariant', pre: 'precondition', post: 'postcondition' }[clause.kind];
  return (
    clause && {
      splice: removeClause(text, clause),
      what: `the ${kind} ${clause.name?.text ?? quote(textAt(text, clause.body))}`,
    }
  );
}

function removalIn(node: Declaration, offset: number, text: string): Removal | undefined {
  const whole = (what: string): Removal => ({ splice: remove(text, node), what });
  switch (node.kind) {
    case 'class':
      return node.ends?.some(holds(offset))
        ? whole(`the class ${node.name.text}`)
        : inClass(node, offset, text);
    case 'association':
      return whole(`the association ${node.name.text}`);
    case 'context':
      return clauseIn(node.invariants, offset, text) ?? whole(`the invariants of ${node.owner.text}`);
    case 'contract':
      return clauseIn(node.conditions, offset, text) ?? whole(`the conditions of ${node.name.text}`);
    default:
      return undefined;
  }
}

function inClass(node: ClassNode, offset: number, text: string): Removal | undefined {
  const isHere = holds(offset);
  const parent = node.parents.findIndex(isHere);
  if (parent >= 0)
    return { splice: removeParent(node, parent), what: `the generalisation of ${node.name.text}` };
  const attribute = node.attributes.find(isHere);
  if (attribute) {
    const value = [attribute.derivation, attribute.initial].find(isHere);
    if (!value) return { splice: remove(text, attribute), what: `the attribute ${attribute.name.text}` };
    const what = `the ${attribute.derivation ? 'derivation' : 'first value'} of ${attribute.name.text}`;
    return { splice: replace({ start: attribute.type.end, end: value.end }, ''), what };
  }
  const operation = node.operations.find(isHere);
  if (operation) return inOperation(operation, offset, text);
  const machine = node.machines.find(isHere);
  return machine
    ? { splice: remove(text, machine), what: `the state machine ${machine.name.text}` }
    : clauseIn(node.invariants, offset, text);
}

function inOperation(node: OperationNode, offset: number, text: string): Removal {
  let statement: Statement | undefined;
  for (
    let next = node.body?.block?.statements.find(holds(offset));
    next;
    next = statementsIn(next).find(holds(offset))
  )
    statement = next;
  if (statement)
    return { splice: remove(text, statement), what: `the statement ${quote(textAt(text, statement))}` };
  return (
    clauseIn(node.conditions, offset, text) ?? {
      splice: remove(text, node),
      what: `the operation ${node.name.text}`,
    }
  );
}
