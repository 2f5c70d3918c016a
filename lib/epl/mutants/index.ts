import type { Source } from '../../input/files';
import { InputError, placed, positionAt } from '../../input/input-error';
import type { Mutant, MutantList } from '../../mutation/mutant';
import { describeSplice, spliced } from '../../mutation/splice';
import { createEngine } from '..';
import { parseModule } from '../syntax/parse';
import { listEdits, type Edit } from './edits';
import { reachOf } from './reach';
import { ModuleText } from './text';

/** Every mutant of a module that compiles. Each is applied by its diff. */
export function listEplMutants(source: Source): MutantList {
  const { statements } = createEngine(source, { onRows: () => undefined });
  const module = parseModule(source.text);
  const original = tryOut(source);
  const reach = reachOf(module, statements);
  const mutants = listEdits(module, new ModuleText(source.text)).map((edit): Mutant => {
    const { id, operator, site, start, end, replacement, equivalent } = edit;
    const element = statements[edit.statement]?.name ?? '';
    const { invalid, quiet } = tryOut({ ...source, text: spliced(source.text, edit) });
    const reachedBy = quiet && original.quiet ? reach(edit) : undefined;
    return {
      id,
      operator,
      place: placed(element, { file: source.name, line: positionAt(source.text, start).line }),
      element,
      site: `${site.start}-${site.end}`,
      description: describe(edit, source.text),
      source: source.name,
      start,
      end,
      replacement,
      ...(invalid === undefined ? equivalent !== undefined && { equivalent } : { invalid }),
      ...(reachedBy && { reachedBy }),
      change: null,
    };
  });
  return { sources: { [source.name]: { language: 'sql', text: source.text } }, mutants };
}

const SHORT = 12;

/** A site of one word, such as a number, is shown with the words on either side. */
function describe(edit: Edit, text: string): string {
  let [from, to] = [Math.min(edit.start, edit.site.start), Math.max(edit.end, edit.site.end)];
  if (!/\S\s+\S/.test(text.slice(from, to)) || edit.replacement === '') {
    from -=
      /(?:\S+ *){0,2}$/.exec(text.slice(Math.max(0, from - 2 * SHORT), from).replace(/^[^]*[\n;]/, ''))?.[0]
        .length ?? 0;
    to += /^ *[^\s;]*/.exec(text.slice(to, to + SHORT))?.[0].length ?? 0;
  }
  return describeSplice(text, edit, from, to);
}

/** A module is `quiet` if it starts with no row and no error. */
function tryOut(source: Source): { invalid?: string; quiet?: boolean } {
  let quiet = true;
  const stir = (): void => void (quiet = false);
  try {
    createEngine(source, { onRows: stir, onError: stir });
    return { quiet };
  } catch (error) {
    if (error instanceof InputError) return { invalid: error.reason };
    throw error;
  }
}
