// What looks wrong in the text of function code.
import type { Doubt } from '../../../../../kernel/subject/evidence';
import type { FlowNode } from '../../../model/flow-node';
import { syntaxOf } from '../syntax';
import { readBands } from './bands';
import { Conditions } from './conditions';
import { readCopies } from './copies';
import { readDates } from './dates';
import { readDifferences } from './differences';
import { readOwnContext } from './own-context';
import { CodeReader } from './reader';
import { readStatements } from './statements';
import { readTimes } from './times';

export function codeDoubts(node: FlowNode): Doubt[] {
  const syntax = syntaxOf(node, 'func');
  if (!syntax) return [];
  const code = new CodeReader(node, syntax);
  new Conditions(code).read();
  for (const read of [
    readBands,
    readDates,
    readTimes,
    readDifferences,
    readOwnContext,
    readStatements,
    readCopies,
  ])
    read(code);
  return code.doubts;
}
