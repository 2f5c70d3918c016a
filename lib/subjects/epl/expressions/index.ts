export { compileKey, groupingValue, plainProperty, slotsRead } from './analysis';
export { asNumber, asSortable, converter } from './coercion';
export { comparer } from './operators/comparison';
export { compileCondition, compileExpression } from './compile';
export { compileMilliseconds, compileShift } from './periods';
export { compareValues, keyOf, keyOfValue, looseKey, sameValue } from './values';
