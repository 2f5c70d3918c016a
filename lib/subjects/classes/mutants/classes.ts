// The operators on classes, their attributes and their generalisations. All but WCL1 are of higher order.
import { quote, type Splice, type Span } from '../../../base/text/splice';
import {
  ownAttributes,
  qualifiedName,
  type Attribute,
  type Classifier,
  type Model,
  mentionOf,
} from '../model/elements';
import { typeName, type Type } from '../model/types';
import type { ClassNode } from '../syntax/tree';
import { insert, remove, removeItem, replace, textAt, type Edit, editMaker } from './edit';
import { makePrivate } from './operations';

const FIXED_VALUES: Record<string, string> = { Integer: '0', Real: '0.0', String: "''", Boolean: 'false' };
const OTHER_TYPE: Record<string, string> = { Integer: 'Real', Real: 'Integer', String: 'Integer' };
/** By the present type: another, and how a constraint turns that back. */
const CONVERTED: Record<string, [type: string, back: string]> = {
  Integer: ['String', '.toInteger()'],
  Real: ['String', '.toReal()'],
  Boolean: ['Integer', '.toString().toBoolean()'],
  String: ['Real', '.toString()'],
};

export const classEdits = (model: Model): Edit[] =>
  [...model.classes.values()].flatMap((type) => [
    ...ofClass(type, model),
    ...ownAttributes(type).flatMap((each) => ofAttribute(each, model)),
  ]);

export function removeParent({ name, parents }: ClassNode, index: number): Splice {
  return parents.length > 1
    ? removeItem(parents, index)
    : replace({ start: name.end, end: (parents[0] as Span).end }, '');
}

function ofClass(type: Classifier, { source: { text } }: Model): Edit[] {
  const { name, node } = type;
  const edit = editMaker({ element: name, name, at: node });
  const edits = [edit('MCL', `the class ${name} was deleted`, remove(text, node))];
  if (type.visibility === 'public') {
    const keywords = /(abstract\s+)?\w+\s*$/.exec(text.slice(node.start, node.name.start))?.index ?? 0;
    const hidden = edit(
      'WCL1',
      `the class ${name} became private`,
      makePrivate(text, node.visibility, node.start + keywords),
    );
    edits.push({ ...hidden, reachedBy: [mentionOf(type)] });
  }
  for (const [index, { name: parentName, node: parent }] of type.parents.entries()) {
    const last = parent.parents.at(-1);
    const reversed = last ? insert(last.end, `, ${name}`) : insert(parent.name.end, ` < ${name}`);
    edits.push(
      edit('MGE', `${name} no longer inherits from ${parentName}`, removeParent(node, index)),
      edit(
        'WGE',
        `${quote(`${name} < ${parentName}`)} became ${quote(`${parentName} < ${name}`)}`,
        removeParent(node, index),
        reversed,
      ),
    );
  }
  return edits;
}

function fixedValue(type: Type): string {
  const [literal] = type.kind === 'enum' ? type.literals.keys() : [];
  return literal
    ? `${typeName(type)}::${literal}`
    : (FIXED_VALUES[typeName(type)] ?? `oclUndefined(${typeName(type)})`);
}

function ofAttribute(attribute: Attribute, model: Model): Edit[] {
  const { node, owner } = attribute;
  // A data type's constructor brings attributes too, and the operators on parameters see to those.
  if (!owner.node.attributes.includes(node)) return [];
  const { text } = model.source;
  const [name, type] = [qualifiedName(attribute), typeName(attribute.type)];
  const edit = editMaker({ element: owner.name, name, at: node });
  const retyped = (other: string): string =>
    `${quote(textAt(text, { start: node.name.start, end: node.type.end }))} became ${quote(`${attribute.name} : ${other}`)}`;
  const value = { start: node.type.end, end: (node.derivation ?? node.initial ?? node.type).end };
  const other = OTHER_TYPE[type] ?? 'String';
  const edits = [
    edit('MAT', `the attribute ${name} was deleted`, remove(text, node)),
    node.derivation
      ? edit('WAT2', `${name} is no longer derived`, replace(value, ''))
      : edit(
          'WAT1',
          `${name} became derived, as ${quote(fixedValue(attribute.type))}`,
          replace(value, ` derive = ${fixedValue(attribute.type)}`),
        ),
    edit('WAT3', retyped(other), replace(node.type, other)),
  ];
  const conversion = CONVERTED[type];
  const isInConstraint = ({ start, end }: Span): boolean =>
    model.constraints.some(({ expression }) => expression.start <= start && end <= expression.end);
  const reads = [...model.references].flatMap(([at, referent]) =>
    referent === attribute && isInConstraint(at) ? at : [],
  );
  if (!conversion || reads.length === 0) return edits;
  const [stored, back] = conversion;
  const description = `${retyped(stored)}, which the constraints convert`;
  return [
    ...edits,
    edit('WCO2', description, replace(node.type, stored), ...reads.map(({ end }) => insert(end, back))),
  ];
}
