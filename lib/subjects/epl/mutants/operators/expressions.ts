import { isAggregateCall } from '../../syntax/aggregate-names';
import type { Span } from '../../../../base/text/splice';
import type { Expression } from '../../syntax/expression-tree';
import {
  between,
  callOf,
  fitted,
  insert,
  namesItself,
  others,
  replace,
  variants,
  type Mutation,
  type Operator,
} from './operator';

const ARITHMETIC = ['+', '-', '*', '/', '%'];
const RELATIONS = ['=', '!=', '<', '<=', '>', '>='];
const AGGREGATES = ['max', 'min', 'avg', 'sum', 'count', 'median', 'stddev', 'avedev'];
const LOOKING_BACK = ['prev', 'prevtail', 'prior'];

function exchanging(operators: string[]): Operator {
  return ({ terms }) =>
    terms.flatMap(({ node }) =>
      'operator' in node && operators.includes(node.operator)
        ? variants(node, node.operatorAt, others(operators, node.operator))
        : [],
    );
}

export const RAO = exchanging(ARITHMETIC);
export const RRO = exchanging(RELATIONS);

/** All the words of one chain, such as `a and b and c`, change at once. */
export const RLO: Operator = function* ({ terms, patterns }) {
  const flipped = (site: Span, word: string, places: Span[]): Mutation => ({
    site,
    edits: places.map((at) => replace(at, word === 'and' ? 'or' : 'and')),
  });
  for (const { node, parent } of terms) {
    if (node.kind !== 'binary' || (node.operator !== 'and' && node.operator !== 'or')) continue;
    if (parent?.kind === 'binary' && parent.operator === node.operator) continue;
    const places: Span[] = [];
    for (
      let link: Expression = node;
      link.kind === 'binary' && link.operator === node.operator;
      link = link.left
    )
      places.push(link.operatorAt);
    yield flipped(node, node.operator, places);
  }
  for (const { node } of patterns) {
    if (node.kind === 'and' || node.kind === 'or') yield flipped(node, node.kind, node.operatorsAt);
  }
};

export const RNW: Operator = ({ terms }) =>
  terms.flatMap(({ node }) => {
    if (node.kind !== 'binary' || !node.operator.startsWith('is')) return [];
    const testsNull = [node.left, node.right].some((side) => side.kind === 'literal' && side.type === 'null');
    return testsNull ? variants(node, node.operatorAt, [node.operator === 'is' ? 'is not' : 'is']) : [];
  });

export const RBR: Operator = function* ({ terms }, text) {
  for (const term of terms) {
    const { node } = term;
    if (node.kind !== 'range' || node.spelling !== 'between') continue;
    const [value, low, high] = [node.operand, node.low, node.high].map((part) => text.of(part));
    const halfOpen = [
      `(${value} > ${low} and ${value} <= ${high})`,
      `(${value} >= ${low} and ${value} < ${high})`,
    ];
    yield* variants(
      node,
      node,
      node.negated ? halfOpen.map((test) => fitted(`not ${test}`, term)) : halfOpen,
    );
    yield* variants(node, node.operatorAt, [node.negated ? 'between' : 'not between']);
  }
};

export const RAF: Operator = function* ({ terms }) {
  for (const term of terms) {
    const call = callOf(term.node);
    const [argument] = call?.args ?? [];
    if (!call || !AGGREGATES.includes(call.word) || !isAggregateCall(call)) continue;
    if (!argument || argument.kind === 'wildcard') continue;
    for (const name of AGGREGATES) {
      for (const distinct of [false, true]) {
        if (name === call.word && distinct === call.distinct) continue;
        const isSameExtreme = name === call.word && /^m(in|ax)$/.test(name) && call.args.length === 1;
        yield {
          site: call,
          edits: [replace(between(call.start, argument.start), `${name}(${distinct ? 'distinct ' : ''}`)],
          equivalent:
            isSameExtreme && !namesItself(term) ? `repeated values do not change a ${name}imum` : undefined,
        };
      }
    }
  }
};

export const RRR1: Operator = function* ({ terms }, text) {
  for (const { node } of terms) {
    const call = callOf(node);
    if (call?.word === 'prevwindow') yield* variants(call, call.name, ['prevcount']);
    else if (call?.word === 'prevcount') yield* variants(call, call.name, ['prevwindow']);
    else if (node.kind === 'cast' || node.kind === 'instanceof') {
      const [name, type] = node.kind === 'cast' ? ['instanceof', node.type] : ['cast', node.types[0] as Span];
      yield* variants(node, node, [`${name}(${text.of(node.operand)}, ${text.of(type)})`]);
    }
  }
};

export const RRR2: Operator = function* ({ terms }) {
  for (const { node } of terms) {
    const call = callOf(node);
    if (!call || !LOOKING_BACK.includes(call.word)) continue;
    const [first, second] = call.args;
    for (const name of others(LOOKING_BACK, call.word)) {
      // Only `prior` has no default for how far back it looks.
      const index = name === 'prior' && first && !second ? [insert(first.start, '1, ')] : [];
      yield { site: call, edits: [replace(call.name, name), ...index] };
    }
  }
};
