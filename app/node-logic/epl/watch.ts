// In a headless run of the original, has the node's engine run each watched mutant of the query beside it.
import type { Node } from 'node-red';
import type { EngineOptions } from '../../../lib/subjects/epl/engine';
import { inputTypes } from '../../../lib/subjects/epl/inputs';
import { Watcher } from '../../../lib/subjects/epl/mutants/watch';
import { parseModule } from '../../../lib/subjects/epl/syntax/parse';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import { spliced, type Splice } from '../../../lib/base/text/splice';

const keyOf = ({ start, end, replacement }: Splice): string => `${start} ${end} ${replacement}`;

/** What is worked out once for a query, however many runs watch it. */
class QueryPlan {
  readonly watcher: Watcher;
  private readonly editIds = new Map<string, string>();

  constructor(text: string) {
    this.watcher = new Watcher(text);
    const types = inputTypes(this.watcher.module).join();
    for (const edit of this.watcher.edits.values()) {
      // The node chooses an event's type from those that the query reads, which a twin cannot imitate.
      if (typesReadBy(spliced(text, edit)) === types) this.editIds.set(keyOf(edit), edit.id);
    }
  }

  editIdOf(splice: Splice): string | undefined {
    return this.editIds.get(keyOf(splice));
  }
}

function typesReadBy(text: string): string | undefined {
  try {
    return inputTypes(parseModule(text)).join();
  } catch {
    return undefined;
  }
}

const plans = new Map<string, QueryPlan>();

export interface QueryWatch {
  /** For each engine that the node starts. */
  watchedVariants(): EngineOptions['watchedVariants'];
  /** Something happened that an edit could alter without altering a row, so the watched variants prove nothing. */
  spoil(): void;
}

export function watchQuery(host: HeadlessHost, node: Node, text: string): QueryWatch | undefined {
  const watching = host.watching(node, 'query');
  if (!watching) return undefined;
  const plan = plans.get(text) ?? new QueryPlan(text);
  plans.set(text, plan);
  const pairs = watching.edits.flatMap((edit): [string, string][] => {
    const editId = plan.editIdOf(edit);
    return editId === undefined ? [] : [[edit.id, editId]];
  });
  return {
    watchedVariants() {
      const watch = plan.watcher.begin(
        pairs.map(([, editId]) => editId),
        true,
      );
      watching.report(() => {
        const { watchResults, compared } = watch.findings();
        const known = pairs.flatMap(([id, editId]) =>
          watchResults[editId] ? [[id, watchResults[editId]] as const] : [],
        );
        return { watchResults: Object.fromEntries(known), compared };
      });
      return watch.watchedVariants;
    },
    spoil: () => watching.spoil(),
  };
}
