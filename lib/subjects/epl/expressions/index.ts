export { compileKey, groupingValue, keyReader, plainProperty, slotsRead } from './analysis';
export { asKind, asNumber, asSortable, converter } from './coercion';
export { comparer, type Comparer } from './operators/comparison';
export { compileCondition, compileExpression } from './compile';
export { doubleText } from '../values/numbers';
export { compileMilliseconds, compileShift } from './periods';
export { commonType, isNumeric, sameType, typeText } from './typing';
export { compareValues, keyOf, keyOfValue, looseKey, sameValue, type Key } from './values';
