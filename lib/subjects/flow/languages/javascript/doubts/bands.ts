// Branches that cut a reading into bands, with a narrow hole between two of them.
import type { AnyNode, IfStatement } from 'acorn';
import { closed, covers, holeIn, intersection, type Span } from '../../../analysis/spans';
import { termsOf, type CodeReader } from './reader';

interface Band {
  value: string;
  span: Span;
  branch: IfStatement;
}

function bandOf(branch: IfStatement, code: CodeReader): Band | undefined {
  const bounds = termsOf(branch.test, '&&').map((term) => code.boundOf(term));
  const value = bounds[0]?.value;
  const spans = bounds.flatMap((bound) =>
    bound && bound.value === value && !bound.isTime ? bound.span : [],
  );
  return value !== undefined && spans.length === bounds.length
    ? { value, span: spans.reduce(intersection), branch }
    : undefined;
}

const chainOf = (statement?: AnyNode | null): IfStatement[] =>
  statement?.type === 'IfStatement' ? [statement, ...chainOf(statement.alternate)] : [];

/** Tests of the hour that between them take each hour of the day, but for some of their own limits. */
function readHours(branches: IfStatement[], code: CodeReader): void {
  const choices = branches.flatMap(({ test }) =>
    termsOf(test, '||').map((choice) => termsOf(choice, '&&').map((term) => code.boundOf(term))),
  );
  const bounds = choices.flat();
  const [first, second] = branches;
  if (!first || !second || !bounds.every((bound) => /^[^+*]*getHours\(\)$/.test(bound?.definition ?? '')))
    return;
  const limits = bounds.flatMap((bound) => [bound?.span.from[0], bound?.span.to[0]]);
  const isTaken = (hour: number): boolean =>
    choices.some((terms) => terms.every((bound) => bound && covers(bound.span, closed(hour))));
  const left = [...Array(24).keys()].filter((hour) => !isTaken(hour));
  if (left.length > 0 && left.every((hour) => limits.filter((limit) => limit === hour).length > 1))
    code.doubt(
      first.test,
      `starts a row of tests that leaves out the hour from ${left[0]}:00`,
      'Let one side take the limit too, with `<=` or `>=`.',
      { kind: 'gap', isCertain: false },
    );
}

export function readBands(code: CodeReader): void {
  for (const block of [code.syntax.root, ...code.syntax.nodes]) {
    const branches =
      block.type === 'BlockStatement' || block.type === 'Program' ? block.body.flatMap(chainOf) : [];
    const bands = branches.flatMap((branch) => bandOf(branch, code) ?? []);
    // A branch of another form may take what the bands leave.
    const isPlain = bands.length === branches.length && bands.every(({ value }) => value === bands[0]?.value);
    const hasElse = branches.some(({ alternate }) => alternate && alternate.type !== 'IfStatement');
    if (!hasElse) readHours(branches, code);
    const [first] = bands;
    // A single value is picked out, and is no neighbour of a band.
    const spans = bands.flatMap(({ span }) => (span.from[0] === span.to[0] ? [] : span));
    const singles = bands.flatMap(({ span }) => (spans.includes(span) ? [] : span));
    const hole =
      first &&
      isPlain &&
      !hasElse &&
      holeIn(spans, first.value) &&
      holeIn([...spans, ...singles], first.value);
    if (hole)
      code.doubt(first.branch.test, `starts a row of tests that ${hole.text}`, hole.cure, {
        kind: 'gap',
        isCertain: false,
      });
  }
}
