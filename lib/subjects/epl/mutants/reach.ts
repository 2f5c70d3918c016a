// A select with no timer does nothing until it gets an event, and so neither do its mutants.
import { addTo } from '../../../base/structures/groups';
import type { StatementInfo } from '../engine';
import { Schemas } from '../inputs';
import type { Module, Statement } from '../syntax/statement-tree';
import type { Edit } from './edits';
import { Parts } from '../syntax/parts';
import { typesFed } from '../syntax/walk';

/** The scenario sent an event of this type. A statement's own point is its name: it gave a row. */
export const typePoint = (type: string): string => `type:${type}`;

/** What these do cannot change the type of the stream that their statement inserts into. */
const KEEP_TYPES = new Set(['RSC', 'IWR', 'WLM', 'WTM', 'WBL', 'WBT']);

/** Gives the points of which a run must reach one to reach a mutant, if the module starts quietly. */
export function reachOf(
  module: Module,
  infos: readonly StatementInfo[],
): (edit: Edit) => string[] | undefined {
  const all = module.statements.map((statement) => new Parts(statement));
  const sources = new Map<string, (string | undefined)[]>();
  const feed = (type: string, point: string | undefined): void => {
    addTo(sources, type, point);
  };
  const schemas = new Schemas(module);
  for (const [index, { statement }] of all.entries()) {
    for (const type of typesFed(statement))
      feed(type, showsWhatItInserts(statement) ? infos[index]?.name : undefined);
  }

  const points = all.map((parts): string[] | undefined => {
    if (!sleeps(parts)) return undefined;
    const types = new Set(parts.filters.flatMap(({ type }) => schemas.family(type.text)));
    const found = [...types].flatMap((type) => [typePoint(type), ...(sources.get(type) ?? [])]);
    return found.every((point) => point !== undefined) ? found : undefined;
  });

  return (edit) => {
    const { statement, clauses } = all[edit.statement] as Parts;
    const inCondition = clauses.some(
      ({ role, expression, select }) =>
        ['filter', 'where', 'having', 'define'].includes(role) &&
        !select?.subqueryNumber &&
        expression.start <= edit.start &&
        edit.end <= expression.end,
    );
    const keepsTypes = inCondition || KEEP_TYPES.has(edit.operator) || typesFed(statement).length === 0;
    // With no schema, PRE may leave a type for a later statement to define.
    return keepsTypes && edit.operator !== 'PRE' ? points[edit.statement] : undefined;
  };
}

function sleeps({ statement, patterns, views }: Parts): boolean {
  if (statement.kind !== 'select' || statement.context || statement.select.output) return false;
  const startsEagerly = views.some(({ name, args }) => /^time.*_batch$/.test(name.text) && args.length > 1);
  // A `not` holds at the start, and what that matches may wait in a batch.
  return !startsEagerly && patterns.every(({ node }) => !['observer', 'guard', 'not'].includes(node.kind));
}

function showsWhatItInserts(statement: Statement): boolean {
  return (
    statement.kind === 'select' &&
    !statement.select.intoTable &&
    statement.select.streams !== 'rstream' &&
    statement.select.insertInto?.streams === 'istream'
  );
}
