// The operators that change or delete a constraint: WCO1, WCO3 to WCO9, and MCO.
import { describeSplice, type Splice } from '../../../base/text/splice';
import { pointOf, type Constraint, type Model } from '../model/elements';
import { BOOLEAN, conforms, isNumeric, type Type } from '../model/types';
import { ARITHMETIC, RELATIONS } from '../ocl/operators';
import type { Binary, Expression, Property } from '../syntax/tree';
import { ungrouped, walk } from '../syntax/walk';
import type { OperatorCode } from './catalogue';
import { editMaker, remove, removeClause, replace, textAt, type Edit } from './edit';
import { sameRelation } from './equivalence';

const CONNECTIVES = ['and', 'or', 'xor', 'implies'];

export function constraintEdits(model: Model): Edit[] {
  return model.constraints.flatMap((constraint) => {
    const { expression, owner, name } = constraint;
    const place = { element: owner.name, name, reachedBy: [pointOf(constraint)] };
    const edits = [...expressionEdits(expression, place, model), ...deletion(constraint, model)];
    return edits.map((edit) => ({ ...edit, constraint }));
  });
}

function deletion(constraint: Constraint, { source: { text } }: Model): Edit[] {
  const { kind, name, owner, clause, expression } = constraint;
  const body =
    kind === 'body'
      ? owner.node.operations.find((operation) => operation.body?.query === expression)?.body
      : undefined;
  const splice = clause ? removeClause(text, clause) : body && remove(text, body);
  if (!splice) return [];
  const description = `the ${kind} ${kind === 'body' ? 'of ' : ''}${name} was deleted`;
  const edit = editMaker({ element: owner.name, name, at: expression, reachedBy: [pointOf(constraint)] });
  return [{ ...edit('MCO', description, splice), isSafe: true }];
}

export function expressionEdits(
  expression: Expression,
  place: Pick<Edit, 'element' | 'name' | 'reachedBy'>,
  model: Model,
): Edit[] {
  const { text } = model.source;
  const edits = new Map<string, Edit>();
  const typeOf = (node: Expression): Type | undefined => model.types.get(node);
  const add = (operator: OperatorCode, at: Expression, splice: Splice, more: Partial<Edit> = {}): void => {
    const key = JSON.stringify(splice);
    const [start, end] = [Math.min(at.start, splice.start), Math.max(at.end, splice.end)];
    const description = describeSplice(text, splice, start, end);
    const edit = editMaker({ ...place, at: splice });
    if (!edits.has(key)) edits.set(key, { ...edit(operator, description, splice), ...more });
  };
  /** A space keeps two signs from running together into a comment. */
  const swap = ({ operator }: Binary, other: string): Splice =>
    replace(
      operator,
      /[-*/]/.test(text.charAt(operator.end)) || /\w/.test(other) !== /\w/.test(operator.text)
        ? `${other} `
        : other,
    );

  /** The nearest sum or connective loses the operand that holds the node. */
  const dropTerm = (operator: OperatorCode, node: Expression, ancestors: readonly Expression[]): void => {
    const at = ancestors.findLastIndex(
      (each) => each.kind === 'binary' && [...ARITHMETIC, ...CONNECTIVES].includes(each.operator.text),
    );
    const holder = ancestors[at] as Binary | undefined;
    if (!holder) return;
    const kept = (ancestors[at + 1] ?? node) === holder.left ? holder.right : holder.left;
    add(operator, holder, replace(holder, textAt(text, kept)));
  };

  const ofProperty = (node: Property, ancestors: readonly Expression[]): void => {
    const kind = model.references.get(node)?.kind;
    if (kind === 'attribute') return dropTerm('WCO1', node, ancestors);
    if (!node.args && kind !== 'operation') return;
    const [given, made] = [node.source && typeOf(node.source), typeOf(node)];
    if (node.source && given && made && conforms(given, made))
      add('WCO3', node, replace(node, textAt(text, node.source)));
    else if (kind === 'operation') dropTerm('WCO3', node, ancestors);
  };

  const ofBinary = (node: Binary, parent: Expression | undefined, ancestors: readonly Expression[]): void => {
    const operator = node.operator.text;
    const hasNumbers = isNumeric(typeOf(node.left)) && isNumeric(typeOf(node.right));
    if (ARITHMETIC.includes(operator) && hasNumbers)
      for (const other of ARITHMETIC)
        if (other !== operator)
          add('WCO4', node, swap(node, other), {
            isSafe: other !== '/' && !/\bdiv\b/.test(textAt(text, expression)),
          });
    if (operator === 'and' || operator === 'or')
      add('WCO6', node, swap(node, operator === 'and' ? 'or' : 'and'), { isSafe: true });
    if (!RELATIONS.includes(operator)) return;
    const isEquality = operator === '=' || operator === '<>';
    const isChained = [parent, node.left, node.right].some(
      (each) => each?.kind === 'binary' && RELATIONS.includes(each.operator.text),
    );
    for (const other of hasNumbers || !isEquality ? RELATIONS : ['=', '<>']) {
      if (other !== operator)
        add('WCO8', node, swap(node, other), {
          isSafe: !isChained,
          equivalent: sameRelation(node, other, ancestors, model),
        });
    }
  };

  walk(expression, (node, ancestors) => {
    const parent = ancestors.at(-1);
    if (node.kind === 'property') ofProperty(node, ancestors);
    if (node.kind === 'binary') ofBinary(node, parent, ancestors);
    if (node.kind === 'unary' && node.operator !== '+')
      add(
        node.operator === 'not' ? 'WCO7' : 'WCO9',
        node,
        replace(node, ` ${textAt(text, node.operand)}`.slice(/\s/.test(text.charAt(node.start - 1)) ? 1 : 0)),
        { isSafe: true },
      );
    const outer = ancestors.findLast(({ kind }) => kind !== 'group');
    const site = model.sites.get(node);
    const isCondition =
      site?.kind === 'comparison' ||
      site?.kind === 'condition' ||
      (node === ungrouped(expression) && node.kind !== 'unary');
    if (!isCondition || typeOf(node) !== BOOLEAN || outer?.kind === 'unary') return;
    const negated = node.kind === 'property' ? `not ${textAt(text, node)}` : `not (${textAt(text, node)})`;
    add(
      'WCO5',
      node,
      replace(node, parent?.kind === 'property' && parent.source === node ? `(${negated})` : negated),
      { isSafe: true },
    );
  });
  return [...edits.values()];
}
