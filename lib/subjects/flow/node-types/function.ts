import { codeClues } from '../languages/javascript/clues';
import { codeDoubts } from '../languages/javascript/doubts';
import { readCode } from '../languages/javascript/hints';
import { instrumentNode } from '../languages/javascript/instrument';
import { codeFiles } from '../languages/javascript/mutants';
import { changesShared } from '../languages/javascript/properties';
import { watchCode } from '../languages/javascript/watch';
import { TRANSFORMER, type NodeType } from './node-type';

export default {
  names: ['function'],
  ...TRANSFORMER,
  code: { files: codeFiles, instrument: instrumentNode, watch: watchCode, clues: codeClues, changesShared },
  doubts: codeDoubts,
  read: (node, msg, context) => readCode(node, 'func', msg, context),
  readAtStart: (node, context) => readCode(node, 'initialize', [], context),
  drawing: { fill: '#fdd0a2', icon: 'function' },
} satisfies NodeType;
