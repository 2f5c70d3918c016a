// The operations that take a type.
import { TextError } from '../../faults';
import {
  ANY,
  BOOLEAN,
  collectionOf,
  commonType,
  conforms,
  INTEGER,
  REAL,
  sameType,
  STRING,
  typeName,
  VOID,
  type Type,
} from '../../model/types';
import type { Property } from '../../syntax/tree';
import { spend } from '../budget';
import type { Code } from '../scope';
import { Collection, Tuple, type Value } from '../values';

/** A whole number counts as an Integer, unless it is known to be a Real. */
function typeOfValue(value: Value, known: Type): Type {
  spend(1);
  if (value === null) return VOID;
  if (typeof value === 'number') return known !== REAL && Number.isInteger(value) ? INTEGER : REAL;
  if (typeof value !== 'object') return typeof value === 'string' ? STRING : BOOLEAN;
  if (value instanceof Collection) {
    const element = known.kind === 'collection' ? known.element : ANY;
    return collectionOf(
      value.kind,
      value.items.map((item) => typeOfValue(item, element)).reduce(commonType, VOID),
    );
  }
  if (!(value instanceof Tuple)) return value.type;
  const partOf = (name: string): Type => (known.kind === 'tuple' && known.parts.get(name)) || ANY;
  return (
    value.type ?? {
      kind: 'tuple',
      parts: new Map([...value.parts].map(([name, part]) => [name, typeOfValue(part, partOf(name))])),
    }
  );
}

export const selectsByType = ({ name }: Property): boolean => name.text.startsWith('selectBy');

export function compileTypeTest(node: Property, source: Code, wanted: Type): Code {
  const { type, evaluate } = source;
  const fits = node.name.text.includes('Kind') || node.name.text === 'oclAsType' ? conforms : sameType;
  if (type.kind === 'collection' && selectsByType(node)) {
    const isWanted = (item: Value): boolean => item !== null && fits(typeOfValue(item, type.element), wanted);
    return {
      type: collectionOf(type.of, wanted),
      evaluate(frame) {
        const all = evaluate(frame) as Collection | null;
        return all && new Collection(all.kind, all.items.filter(isWanted));
      },
    };
  }
  if (node.name.text !== 'oclAsType')
    return { type: BOOLEAN, evaluate: (frame) => fits(typeOfValue(evaluate(frame), type), wanted) };
  const mayMeet = type.kind === 'class' && type.family.some((member) => conforms(member, wanted));
  if (!mayMeet && !conforms(wanted, type) && !conforms(type, wanted))
    throw new TextError(
      `${typeName(type)} can never be ${typeName(wanted)}`,
      node.name,
      'Incorrect Generalization',
    );
  return {
    type: wanted,
    evaluate(frame) {
      const value = evaluate(frame);
      return fits(typeOfValue(value, type), wanted) ? value : null;
    },
  };
}
