import { listEplMutants } from '../lib/epl/mutants';
import { typePoint } from '../lib/epl/mutants/reach';
import type { EmbeddedLanguage } from '../lib/flow/embedded-language';
import { InputError } from '../lib/input/input-error';

/** The query of an `epl` node. */
export const eplInFlows: EmbeddedLanguage = {
  setting: 'query',
  suffix: '.epl',
  highlighting: 'sql',
  mutants: (text) => unlessBroken(() => listEplMutants({ name: 'query', text }).mutants) ?? [],
  waitsForInput: ({ reachedBy }) => reachedBy?.every((point) => point.startsWith(typePoint(''))) ?? false,
};

/** The node itself reports a query that does not compile. */
function unlessBroken<Result>(task: () => Result): Result | undefined {
  try {
    return task();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
