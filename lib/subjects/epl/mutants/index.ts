import type { Source } from '../../../base/input/files';
import { positionAt } from '../../../base/text/position';
import { InputError, placed } from '../../../base/input/input-error';
import type { Mutant, MutantList } from '../../../kernel/subject/mutant';
import { spliced } from '../../../base/text/splice';
import { createEngine } from '..';
import type { EngineOptions, StatementInfo } from '../engine';
import { reachOf } from './reach';
import { Watcher } from './watch';

/** Every mutant of a module, which has to compile. Each is applied by its diff. */
export function listEplMutants(source: Source, given?: Watcher): MutantList {
  const { statements } = start(source);
  const watcher = given ?? new Watcher(source.text);
  // A mutant that runs as a watched variant is valid, which spares compiling the whole module for each.
  const watch = watcher.begin([...watcher.edits.keys()]);
  const { quiet } = start(source, watch.watchedVariants);
  const { watchResults } = watch.findings();
  const reach = reachOf(watcher.module, statements);

  const mutants = [...watcher.edits.values()].map((edit): Mutant => {
    const { id, likeness, operator, site, description, replacement, equivalent } = edit;
    const element = statements[edit.statement]?.name ?? '';
    const watchResult = watchResults[id];
    const trial = watchResult
      ? { quiet: watchResult.changed === 0 }
      : tryOut({ ...source, text: spliced(source.text, edit) });
    const reachedBy = quiet && trial.quiet ? reach(edit) : undefined;
    return {
      id,
      likeness,
      operator,
      place: placed(element, { file: source.name, line: positionAt(source.text, edit.start).line }),
      element,
      site: `${site.start}-${site.end}`,
      description,
      source: source.name,
      start: edit.start,
      end: edit.end,
      replacement,
      ...('invalid' in trial ? { invalid: trial.invalid } : equivalent !== undefined && { equivalent }),
      ...(reachedBy && { reachedBy }),
      change: null,
    };
  });
  return { sources: { [source.name]: { language: 'sql', text: source.text } }, mutants };
}

/** A module is `quiet` if it starts with no row and no error. */
function start(
  source: Source,
  watchedVariants?: EngineOptions['watchedVariants'],
): { statements: readonly StatementInfo[]; quiet: boolean } {
  let quiet = true;
  const stir = (): void => void (quiet = false);
  const { statements } = createEngine(source, { onRows: stir, onError: stir, watchedVariants });
  return { statements, quiet };
}

function tryOut(source: Source): { quiet: boolean; invalid?: string } {
  try {
    return start(source);
  } catch (error) {
    if (error instanceof InputError) return { quiet: false, invalid: error.reason };
    throw error;
  }
}
