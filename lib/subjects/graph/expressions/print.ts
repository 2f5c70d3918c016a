import type { Json } from '../../../base/input/json';
import type { BinaryOperator, Data } from '../../../spec/syntax/tree';
import type { Scalar } from '../../../spec/templates/rule';
import { literal } from '../../../spec/templates/text';

const LOOSEST_FIRST = ['||', '&&', '== != < <= > >=', '+ - * / % ^'].map((level) => level.split(' '));

const levelOf = (operator: BinaryOperator): number =>
  LOOSEST_FIRST.findIndex((level) => level.includes(operator));

export const printValue = (value: Json): string =>
  Array.isArray(value) ? `[${value.map(printValue).join(', ')}]` : literal(value as Scalar);

/** In the syntax of specifications. Arithmetic inside arithmetic gets brackets, as RML's reference groups it otherwise. */
export function printData(data: Data, nameOf: (variable: string) => string = String): string {
  const print = (part: Data): string => printData(part, nameOf);
  switch (data.kind) {
    case 'literal':
      return printValue(data.value);
    case 'variable':
      return nameOf(data.name);
    case 'list':
      return `[${data.operands.map(print).join(', ')}]`;
    case 'call':
      return `${data.name}(${data.operands.map(print).join(', ')})`;
    case 'unary': {
      const [operand] = data.operands;
      return data.operator + (operand.kind === 'binary' ? `(${print(operand)})` : print(operand));
    }
    case 'binary': {
      const { operator, operands } = data;
      const isLoose = (part: Data): boolean =>
        part.kind === 'binary' ? levelOf(part.operator) <= levelOf(operator) : operator === '^';
      return operands.map((part) => (isLoose(part) ? `(${print(part)})` : print(part))).join(` ${operator} `);
    }
  }
}
