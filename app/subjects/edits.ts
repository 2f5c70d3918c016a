// Which parts of a subject differ from an earlier version's. Neither version has to run for this.
import { isDeepStrictEqual } from 'node:util';
import type { Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { positionAt } from '../../lib/base/text/position';
import type { Span } from '../../lib/base/text/splice';
import { CompileError } from '../../lib/subjects/epl/errors';
import type { SubjectDescription } from '../../lib/kernel/subject';
import type { Edits } from '../../lib/mutation/campaign-options';

type Comparison = (now: Source, earlier: Source) => Edits | Promise<Edits>;

const flow: Comparison = async (now, earlier) => {
  const { compareFlows } = await import('../../lib/subjects/flow/versions/index.js');
  const { edits } = compareFlows({ old: earlier, new: now });
  const edited = new Set(
    edits.flatMap(({ element, change }) => (change === 'removed' || change === 'reordered' ? [] : element)),
  );
  return { count: edited.size, holds: ({ element }) => edited.has(element) };
};

/** Spacing, comments and the order of statements do not count. */
const epl: Comparison = async (now, earlier) => {
  const [{ tokenize }, { parseModule }] = await Promise.all([
    import('../../lib/subjects/epl/syntax/tokens.js'),
    import('../../lib/subjects/epl/syntax/parse.js'),
  ]);
  const statementsOf = ({ name, text }: Source): (Span & { words: string })[] => {
    const wordsOf = ({ start, end }: Span): string[] =>
      tokenize(text.slice(start, end)).map((token) => (token.kind === 'keyword' ? token.key : token.text));
    try {
      return parseModule(text).statements.map((each) => ({ ...each, words: JSON.stringify(wordsOf(each)) }));
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      throw new InputError(error.message, { file: name, ...positionAt(text, error.at.start) });
    }
  };
  const before = new Set(statementsOf(earlier).map(({ words }) => words));
  const edited = statementsOf(now).filter(({ words }) => !before.has(words));
  return {
    count: edited.length,
    holds: (mutant) => edited.some(({ start, end }) => start <= mutant.start && mutant.start <= end),
  };
};

const wholeOr = (isEdited: boolean): Edits => ({ count: Number(isEdited), holds: () => isEdited });

/** A model is one part, as any piece of it can bear on any test. */
const graph: Comparison = async (now, earlier) => {
  const { readModel } = await import('../../lib/subjects/graph/read/index.js');
  return wholeOr(!isDeepStrictEqual(readModel(now).model, readModel(earlier).model));
};

const classes: Comparison = (now, earlier) =>
  wholeOr(!isDeepStrictEqual(now.text.match(/\S+/g), earlier.text.match(/\S+/g)));

const COMPARISONS: Record<string, Comparison> = { flow, epl, graph, classes };

export async function editsSince({ kind, source }: SubjectDescription, earlier: Source): Promise<Edits> {
  return (COMPARISONS[kind] as Comparison)(source, earlier);
}
