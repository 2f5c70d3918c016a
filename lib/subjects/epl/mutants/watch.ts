// Watches mutants in a run of the original: each mutated select runs as a watched variant of its own, until it has differed.
import { spliced } from '../../../base/text/splice';
import type { WatchResult, WatchedOutcome } from '../../../kernel/subject';
import { CompileError } from '../errors';
import { annotationOf, typesFed } from '../syntax/walk';
import { tierOf } from '../compiler/ranks';
import { WatchedVariant } from '../engine';
import { parseModule } from '../syntax/parse';
import type { Module, Statement } from '../syntax/statement-tree';
import { listEdits, type Edit } from './edits';
import { Measurements } from './measurements';
import { ModuleText } from './text';

const MAX_COMPARED = 200;

export interface Watch {
  /** For one engine. */
  watchedVariants: Map<number, WatchedVariant[]>;
  /** Once that engine has run. */
  findings(): Required<Pick<WatchedOutcome, 'watchResults' | 'compared'>>;
}

export class Watcher {
  readonly module: Module;
  readonly edits: Map<string, Edit>;
  private readonly variants = new Map<string, Statement | undefined>();
  /** Whether what a statement sees of an event can depend on which statements had it before. */
  private readonly turnsMatter: boolean;
  private readonly tables: Set<string>;

  constructor(private readonly text: string) {
    this.module = parseModule(text);
    this.edits = new Map(listEdits(this.module, new ModuleText(text)).map((edit) => [edit.id, edit]));
    this.turnsMatter = this.module.statements.some(
      (statement) => statement.kind === 'on' || statement.kind === 'table' || steers(statement),
    );
    this.tables = new Set(
      this.module.statements.flatMap((statement) => (statement.kind === 'table' ? statement.name.text : [])),
    );
  }

  /** `seesOrder`: whether anything judges the order in which different statements give their rows. */
  begin(ids: readonly string[], seesOrder = false): Watch {
    const watchedVariants = new Map<number, WatchedVariant[]>();
    const byStatement = new Map<number, Measurements>();
    const byVariant = new Map<Statement, WatchedVariant>();
    const watched: { edit: Edit; watchedVariant: WatchedVariant; measurements: Measurements }[] = [];
    for (const edit of ids.flatMap((id) => this.edits.get(id) ?? [])) {
      const original = this.module.statements[edit.statement] as Statement;
      if (original.kind !== 'select' || steers(original)) continue;
      // A table changes at once, so a variant would see what its statement had just put there.
      if (typesFed(original).some((name) => this.tables.has(name))) continue;
      const variant = this.variantOf(edit, original);
      if (!variant) continue;
      // A watched variant takes its statement's turn, which is not the mutant's if that reads its events in another way.
      const keepsTurn = tierOf(variant) === tierOf(original);
      if (!keepsTurn && (seesOrder || this.turnsMatter || original.context || original.select.insertInto))
        continue;

      const measurements = byStatement.get(edit.statement) ?? new Measurements(original);
      const own = watchedVariants.get(edit.statement) ?? [measurements.watchedVariant];
      const watchedVariant = byVariant.get(variant) ?? new WatchedVariant(variant);
      if (!byVariant.has(variant)) own.push(watchedVariant);
      byStatement.set(edit.statement, measurements);
      watchedVariants.set(edit.statement, own);
      byVariant.set(variant, watchedVariant);
      watched.push({ edit, watchedVariant, measurements });
    }
    return {
      watchedVariants,
      findings: () => ({
        watchResults: Object.fromEntries(
          watched
            .filter(({ watchedVariant }) => watchedVariant.runs)
            .map(({ edit, watchedVariant, measurements }) => [
              edit.id,
              watchResultOf(edit, watchedVariant, measurements),
            ]),
        ),
        compared: [...new Set([...byStatement.values()].flatMap(({ compared }) => compared))].slice(
          0,
          MAX_COMPARED,
        ),
      }),
    };
  }

  /** The same object for edits that make the same text. */
  private variantOf(edit: Edit, { start, end }: Statement): Statement | undefined {
    const key = `${edit.start} ${edit.end} ${edit.replacement}`;
    if (!this.variants.has(key)) {
      const shifted = { ...edit, start: edit.start - start, end: edit.end - start };
      this.variants.set(key, parsed(spliced(this.text.slice(start, end), shifted)));
    }
    return this.variants.get(key);
  }
}

function watchResultOf(
  edit: Edit,
  { changed, done }: WatchedVariant,
  measurements: Measurements,
): WatchResult {
  const distance = changed === 0 ? measurements.distance(edit) : undefined;
  return {
    reached: Math.max(measurements.reached(edit), changed),
    changed,
    ...(distance && { distance }),
    ...(done && { givenUp: true }),
  };
}

/** Whether it acts on the module by more than its rows. */
function steers(statement: Statement): boolean {
  const { when, whenTerminated } = (statement.kind === 'select' && statement.select.output) || {};
  const assignments = [...(when?.kind === 'condition' ? when.then : []), ...(whenTerminated?.then ?? [])];
  return annotationOf(statement, 'drop') !== undefined || assignments.length > 0;
}

function parsed(text: string): Statement | undefined {
  try {
    return parseModule(text).statements[0];
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}
