import { FILLED_LIST, FILLED_OBJECT, textWith, type Form } from '../analysis/conditions/samples';
import type { HintContext } from '../analysis/inputs/context';
import { splitText } from '../analysis/inputs/text';
import {
  ANY,
  constant,
  filedUnder,
  list,
  memberOf,
  object,
  textsOf,
  withMember,
  type Value,
} from '../analysis/inputs/values';
import { phrase, type Excerpt } from '../analysis/mutations/excerpt';
import { numberIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { expecting } from '../settings/clues';
import type { Choice, Mutate } from '../settings/mutator';
import { millisecondsIn, noteTime, propertyOf } from '../settings/typed-values';
import { TRANSFORMER, type NodeType } from './node-type';

const FILL = '#e2d96e';

function joinLines(node: FlowNode, mutate: Mutate): (Excerpt | false)[] {
  const settings = mutate('JoinSetting');
  if (node.mode === 'reduce') {
    const [value, type] = [textIn(node.reduceInit), textIn(node.reduceInitType)];
    const start = { value, type, valuePath: ['reduceInit'], typePath: ['reduceInitType'] };
    return [
      phrase('start from', settings.typed(start, 'JoinSetting')),
      phrase('reduce with', settings.value('reduceExp', 'jsonata')),
      textIn(node.reduceFixup) !== '' && phrase('finish with', settings.value('reduceFixup', 'jsonata')),
    ];
  }
  if ((node.mode || 'auto') === 'auto') return [];
  const keeps: Choice = [true, 'keep parts after sending'];
  return [
    Boolean(numberIn(node.count)) && phrase('send after', settings.number('count', 1), 'parts'),
    Boolean(numberIn(node.timeout)) && phrase('send after', settings.time('timeout'), 'seconds'),
    (node.build === 'object' || node.build === 'merged') &&
      settings.toggle('accumulate', node.accumulate === true, keeps, [false, 'start afresh after sending']),
    node.build === 'string' &&
      node.joinerType !== 'bin' &&
      phrase('join with', settings.value('joiner', 'str')),
  ];
}

function sortLines(node: FlowNode, mutate: Mutate): (Excerpt | false)[] {
  const settings = mutate('SortSetting');
  const key = node.targetType === 'msg' ? 'msgKey' : 'seqKey';
  const descends = node.order === 'descending';
  return [
    node[`${key}Type`] === 'jsonata' && phrase('sort by', settings.value(key, 'jsonata')),
    settings.toggle('order', descends, ['descending', 'sort descending'], ['ascending', 'sort ascending']),
    Boolean(node.as_num) &&
      settings.toggle('as_num', true, [true, 'compare as numbers'], [false, 'compare as given']),
  ];
}

function readGathering(node: FlowNode, msg: Value, context: HintContext): void {
  const { findings } = context;
  if (node.mode === 'auto') return context.send(0, msg);
  if (node.mode === 'interval') noteTime(node.interval, 's', context);
  else findings.count(Number(node.count));
  noteTime(node.timeout, 's', context);
  const isWhole = node.propertyType === 'full';
  const parts = isWhole ? msg : findings.member(msg, ...propertyOf(node));
  const makesList = node.type !== 'batch' && node.build !== 'merged';
  const keys = node.build === 'object' ? memberOf(msg, textIn(node.key) || 'topic') : undefined;
  const [key] = keys?.length === 1 ? textsOf(findings.known(keys)) : [];
  let whole = keys ? filedUnder(keys, list(parts)) : list(parts);
  if (key !== undefined) whole = object([[key, parts]]);
  context.send(0, makesList ? withMember(msg, isWhole ? ['payload'] : propertyOf(node), whole) : msg);
}

const SEVERAL_PARTS: Form = {
  words: 'a list, an object or text',
  fits: (value) => typeof value === 'string' || FILLED_OBJECT.fits(value),
  sample: FILLED_LIST.sample,
};

const WITH_KEYS: Form = {
  ...FILLED_OBJECT,
  fits: (value) => FILLED_OBJECT.fits(value) && !Array.isArray(value),
};

/** Unless it is the line break that every Split node starts with. */
const ownSeparator = ({ splt, spltType = 'str' }: FlowNode): string =>
  spltType === 'str' && !textIn(splt).includes('\\') ? textIn(splt) : '';

/** What its settings say that it is there to split. */
function formToSplit(node: FlowNode): Form {
  if (textIn(node.addname) !== '') return WITH_KEYS;
  return ownSeparator(node) === '' ? SEVERAL_PARTS : textWith(ownSeparator(node));
}

export default [
  {
    names: ['split'],
    ...TRANSFORMER,
    clues: (node) => expecting(node, formToSplit(node)),
    read(node, msg, context) {
      const whole = context.findings.member(msg, ...propertyOf(node));
      if (ownSeparator(node) !== '' && !node.addname) splitText(whole, constant(ownSeparator(node)), context);
      const items = context.findings.member(whole, ANY);
      context.send(0, withMember(msg, propertyOf(node), items));
    },
    drawing: { fill: FILL, icon: 'split' },
  },
  {
    names: ['join'],
    ...TRANSFORMER,
    mutants: joinLines,
    read: readGathering,
    wait: (node) => millisecondsIn(node.timeout, 's'),
    drawing: { fill: FILL, icon: 'join' },
  },
  { names: ['sort'], ...TRANSFORMER, mutants: sortLines, drawing: { fill: FILL, icon: 'sort' } },
  {
    names: ['batch'],
    bypass: 'always',
    ties: { selfContained: true },
    read: readGathering,
    drawing: { fill: FILL, icon: 'batch' },
  },
] satisfies NodeType[];
