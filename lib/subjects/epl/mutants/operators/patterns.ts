import type { Expression } from '../../syntax/expression-tree';
import type { Pattern } from '../../syntax/pattern-tree';
import type { ModuleText } from '../text';
import { isNumber, nudged } from './numbers';
import { between, insert, replace, type Mutation, type Operator, variants } from './operator';

type Chain = Pattern & { kind: 'followed-by' };

const NO_REGROUPING = 'parentheses around a whole pattern group nothing';

const repeats = (node: Pattern): node is Pattern & { kind: 'every' | 'every-distinct' } =>
  node.kind === 'every' || node.kind === 'every-distinct';

export const PFP: Operator = function* ({ patterns }) {
  for (const { node, parent } of patterns) {
    if (node.kind !== 'followed-by') continue;
    if (parent?.kind !== 'parentheses') yield enclosed(node);
    else {
      const { start, end } = parent;
      const isWhole = patterns.some((other) => other.node === parent && !other.parent);
      const edits = [replace(between(start, start + 1), ''), replace(between(end - 1, end), '')];
      yield { site: node, edits, equivalent: isWhole ? NO_REGROUPING : undefined };
    }
  }
};

/** Parentheses go where they change the meaning, if anywhere: after an `every`, or before the last step's guard. */
function enclosed(chain: Chain): Mutation {
  const around = (start: number, end: number): Mutation => ({
    site: chain,
    edits: [insert(start, '('), insert(end, ')')],
  });
  const repeated = chain.operands.slice(0, -1).find(repeats);
  if (repeated) return around(repeated.body.start, chain.end);
  const last = chain.operands.at(-1);
  if (last?.kind === 'guard' || last?.kind === 'while') return around(chain.start, last.body.end);
  return { ...around(chain.start, chain.end), equivalent: NO_REGROUPING };
}

export const PGR: Operator = function* ({ patterns }) {
  for (const { node } of patterns) {
    if (node.kind === 'guard' || node.kind === 'while')
      yield { site: node, edits: [replace(between(node.body.end, node.end), '')] };
  }
};

export const PNR: Operator = function* ({ patterns }) {
  for (const { node } of patterns) {
    if (node.kind === 'not') yield { site: node, edits: [replace(between(node.start, node.body.start), '')] };
  }
};

/** The first two steps change places. An `every` in front stays there. */
export const POC: Operator = function* ({ patterns }, text) {
  for (const { node } of patterns) {
    if (node.kind !== 'followed-by') continue;
    const [head, second] = node.operands as [Pattern, Pattern];
    const first = head.kind === 'every' ? head.body : head;
    const moved = first === head ? text.of(second) : asOperand(second, text);
    yield { site: node, edits: [replace(first, moved), replace(second, text.of(first))] };
  }
};

function asOperand(node: Pattern, text: ModuleText): string {
  const isTight = ['filter', 'observer', 'parentheses', 'guard', 'while'].includes(node.kind);
  return isTight ? text.of(node) : `(${text.of(node)})`;
}

export const POM: Operator = function* ({ patterns, terms }, text) {
  for (const { node } of patterns) {
    if (node.kind !== 'observer') continue;
    if (node.name.text === 'schedule') {
      yield* node.args.flatMap((argument) => nudgedSchedule(argument, text));
      continue;
    }
    const value =
      node.name.text === 'at'
        ? terms.find((term) => isNumber(term.node) && node.args.includes(term.clause.expression))?.node
        : node.args[0];
    if (value) yield* nudged(value, text);
  }
};

/** A period changes in its last unit. So does that of an ISO text, and its count of repeats too. */
function nudgedSchedule(argument: Expression, text: ModuleText): Mutation[] {
  if (argument.kind !== 'named') return [];
  const { value } = argument;
  if (value.kind === 'period') return nudged(value, text);
  if (value.kind !== 'literal' || value.type !== 'string') return [];
  const written = text.of(value);
  return [/(?<=^.R)\d+/, /\d+(?=[YMWDHS].$)/].flatMap((number) =>
    number.test(written)
      ? variants(
          value,
          value,
          [1, -1].map((step) => written.replace(number, (digits) => String(Number(digits) + step))),
        )
      : [],
  );
}

/** The pattern becomes its first filter, and that filter's tag becomes the stream's name. */
export const PRE: Operator = function* ({ streams, patterns }, text) {
  for (const { origin, start, views, alias } of streams) {
    if (origin.kind !== 'pattern') continue;
    const { pattern } = origin;
    const first = patterns.find(
      ({ node }) => node.kind === 'filter' && node.start >= pattern.start && node.end <= pattern.end,
    )?.node;
    if (first?.kind !== 'filter') continue;
    const site = between(start, text.after(pattern).end);
    const windows = between(site.end, views.at(-1)?.end ?? site.end);
    const name = first.tag && !alias ? ` as ${text.of(first.tag)}` : '';
    yield {
      site,
      edits: [replace(between(start, windows.end), text.of(first.filter) + text.of(windows) + name)],
    };
  }
};
