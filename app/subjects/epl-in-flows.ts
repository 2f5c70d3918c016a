import { CompileError } from '../../lib/subjects/epl/errors';
import { hintsFor } from '../../lib/subjects/epl/hints';
import { listEplMutants } from '../../lib/subjects/epl/mutants';
import { typePoint } from '../../lib/subjects/epl/mutants/reach';
import { parseModule } from '../../lib/subjects/epl/syntax/parse';
import type { EmbeddedLanguage } from '../../lib/subjects/flow/model/embedded-language';
import { InputError } from '../../lib/base/input/input-error';

/** The query of an `epl` node. */
export const eplInFlows: EmbeddedLanguage = {
  setting: 'query',
  suffix: '.epl',
  highlighting: 'sql',
  mutants: (text) => unlessBroken(() => listEplMutants({ name: 'query', text }).mutants) ?? [],
  hints: (text) => unlessBroken(() => hintsFor(parseModule(text))),
  waitsForInput: ({ reachedBy }) => reachedBy?.every((point) => point.startsWith(typePoint(''))) ?? false,
};

/** The node itself reports a query that does not compile. */
function unlessBroken<Result>(task: () => Result): Result | undefined {
  try {
    return task();
  } catch (error) {
    if (error instanceof InputError || error instanceof CompileError) return undefined;
    throw error;
  }
}
