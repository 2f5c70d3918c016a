// Operators for parts of EPL that the paper's tool does not mutate.
import { between, callOf, replace, variants, type Operator } from './operator';

/** The relations that are easiest to take for each other. */
const CONFUSABLE = [
  ['before', 'after'],
  ['before', 'meets'],
  ['after', 'metBy'],
  ['meets', 'metBy'],
  ['overlaps', 'overlappedBy'],
  ['overlaps', 'during'],
  ['overlappedBy', 'includes'],
  ['during', 'includes'],
  ['starts', 'startedBy'],
  ['finishes', 'finishedBy'],
  ['starts', 'finishes'],
  ['startedBy', 'finishedBy'],
  ['coincides', 'during'],
];

export const RIM: Operator = function* ({ terms }) {
  for (const { node } of terms) {
    if (node.kind !== 'chain') continue;
    for (const link of node.links.slice(node.root ? 0 : 1)) {
      if (link.kind !== 'call') continue;
      const isOwn = (name: string): boolean => name.toLowerCase() === link.name.text.toLowerCase();
      const names = CONFUSABLE.filter((pair) => pair.some(isOwn)).flat();
      yield* variants(
        node,
        link.name,
        names.filter((name) => !isOwn(name)),
      );
    }
  }
};

export const PCR: Operator = ({ patterns }) =>
  patterns.flatMap(({ node }) =>
    node.kind === 'filter' && node.consume ? variants(node, node.consume.at, ['']) : [],
  );

/** An aggregate loses its `group_by:`, or `grouping sets` one of its sets. */
export const RLG: Operator = function* ({ terms }) {
  for (const { node } of terms) {
    const call = callOf(node);
    for (const [index, argument] of call?.args.entries() ?? []) {
      const isLocal = argument.kind === 'named' && argument.name.text.toLowerCase() === 'group_by';
      const [before, after] = [call?.args[index - 1], call?.args[index + 1]];
      if (!isLocal && !(call?.word === 'grouping sets' && (before ?? after))) continue;
      const gone = before
        ? between(before.end, argument.end)
        : between(argument.start, after?.start ?? argument.end);
      yield { site: argument, edits: [replace(gone, '')] };
    }
  }
};
