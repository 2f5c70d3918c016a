// Mutants of guards and actions. The paper's models have none, so these operators are ours.
import type { BinaryOperator, Data } from '../../../spec/syntax/tree';
import { partsOf } from '../expressions/evaluate';
import { printData } from '../expressions/print';
import { transitionsOf, type Model, type Transition } from '../model';
import type { Change } from './changes';

const SWAPS: Partial<Record<BinaryOperator, BinaryOperator>> = {
  '<': '<=',
  '<=': '<',
  '>': '>=',
  '>=': '>',
  '==': '!=',
  '!=': '==',
  '&&': '||',
  '||': '&&',
};

function replaced(whole: Data, part: Data, by: Data): Data {
  if (whole === part) return by;
  return 'operands' in whole
    ? ({ ...whole, operands: whole.operands.map((each) => replaced(each, part, by)) } as Data)
    : whole;
}

function changedConditions(condition: Data): Data[] {
  return partsOf(condition).flatMap((part) => {
    if (part.kind === 'unary' && part.operator === '!') return replaced(condition, part, part.operands[0]);
    const operator = part.kind === 'binary' ? SWAPS[part.operator] : undefined;
    return operator ? replaced(condition, part, { ...part, operator } as Data) : [];
  });
}

function editsOf(remove: Transition): Change[] {
  const { guard, assignments = [], emits = [] } = remove;
  const edit = (operator: string, outcome: string, parts: Partial<Transition>): Change => ({
    remove,
    add: { ...remove, ...parts },
    edit: { operator, outcome },
  });
  const lost = (texts: string[], index: number): string => {
    const count = texts.slice(0, index + 1).filter((text) => text === texts[index]).length;
    return `lost the action \`${texts[index]}\`${count > 1 ? ` (${count})` : ''}`;
  };
  const [texts, calls] = [assignments.map(({ text }) => text), emits.map((name) => `emit('${name}')`)];
  return [
    ...(guard ? [edit('dG', 'lost its guard', { guard: undefined })] : []),
    ...(guard ? changedConditions(guard.condition) : []).map((condition) => {
      const text = printData(condition);
      return edit('cG', `got the guard \`${text}\``, { guard: { text, condition } });
    }),
    ...texts.map((_, index) =>
      edit('dX', lost(texts, index), { assignments: assignments.toSpliced(index, 1) }),
    ),
    ...calls.map((_, index) => edit('dX', lost(calls, index), { emits: emits.toSpliced(index, 1) })),
  ];
}

export const edits = (model: Model): Change[] => transitionsOf(model).flatMap(editsOf);
