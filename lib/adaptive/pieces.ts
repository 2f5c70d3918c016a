// Stored state in pieces, so that a host can save and read it a little at a time. Each piece is a state itself.
import type { AdaptiveState, StoredTest } from './state';
import { checkState, MAX_HISTORY } from './state';

/** Puts pieces together. A later one replaces what an earlier one said of a context, and adds to the history. */
export async function joinPieces(...lists: AsyncIterable<unknown>[]): Promise<AdaptiveState | undefined> {
  const tests = new Map<string, { basis: string; contexts: Map<string, StoredTest['contexts'][number]> }>();
  let joined: AdaptiveState | undefined;
  for (const pieces of lists) {
    for await (const stored of pieces) {
      const piece = checkState(stored);
      joined = { ...piece, history: [...(joined?.history ?? []), ...piece.history].slice(-MAX_HISTORY) };
      for (const { name, basis, contexts } of piece.tests) {
        const test = tests.get(name) ?? { basis, contexts: new Map() };
        for (const learnt of contexts) test.contexts.set(learnt.context, learnt);
        tests.set(name, test);
      }
    }
  }
  const all = [...tests].map(([name, { basis, contexts }]) => ({
    name,
    basis,
    contexts: [...contexts.values()],
  }));
  return joined && { ...joined, tests: all };
}
