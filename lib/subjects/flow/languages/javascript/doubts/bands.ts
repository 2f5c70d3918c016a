// Branches that cut a reading into bands, with a narrow hole between two of them.
import type { AnyNode, IfStatement } from 'acorn';
import { holeIn, intersection, type Span } from '../../../analysis/spans';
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

export function readBands(code: CodeReader): void {
  for (const block of [code.syntax.root, ...code.syntax.nodes]) {
    const branches =
      block.type === 'BlockStatement' || block.type === 'Program' ? block.body.flatMap(chainOf) : [];
    const bands = branches.flatMap((branch) => bandOf(branch, code) ?? []);
    // A branch of another form may take what the bands leave.
    const isPlain = bands.length === branches.length && bands.every(({ value }) => value === bands[0]?.value);
    const hasElse = branches.some(({ alternate }) => alternate && alternate.type !== 'IfStatement');
    const [first] = bands;
    const spans = bands.map(({ span }) => span);
    const hole = first && isPlain && !hasElse && holeIn(spans, first.value);
    if (hole)
      code.doubt(first.branch.test, `starts a row of tests that ${hole.text}`, hole.cure, {
        kind: 'gap',
        isCertain: false,
      });
  }
}
