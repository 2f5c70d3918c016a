import { annotationOf } from '../syntax/walk';
import { CompileError } from '../errors';
import { bucketOf } from '../values/java-hash';
import { withWhereAsFilter } from '../sources/where-as-filter';
import type { Statement, Stream } from '../syntax/statement-tree';
import { type Deployed, NO_PARTITION } from '../runtime/instance';

const LAST_TIER = 3;

/**
 * Statements go by `@Priority`, and then as they are written. In a module with no priorities they go as in Esper:
 * an event reaches filtered streams, whole streams, and then patterns and self-joins. Those last, and all timers, are
 * served from a hash table of statements and partitions.
 */
export function rank(statements: Map<Deployed, Statement>): void {
  const entries = [...statements].map(([deployed, statement], index) => {
    deployed.drops = annotationOf(statement, 'drop') !== undefined;
    const priority = priorityOf(statement) ?? (deployed.drops ? 1 : undefined);
    return {
      deployed,
      priority,
      id: index + 1,
      controls: statement.kind === 'context',
      tier: tierOf(statement),
    };
  });
  const prioritised = entries.some(({ priority }) => priority !== undefined);
  entries.sort((one, other) =>
    prioritised ? (other.priority ?? 0) - (one.priority ?? 0) : Number(other.controls) - Number(one.controls),
  );
  entries.forEach(({ deployed, id, controls, tier }, place) => {
    deployed.place = place;
    deployed.ranksIn = (partition) => {
      if (prioritised) return { eventRank: place, timerRank: place };
      const bucket = bucketOf(31 * id + (controls ? NO_PARTITION : partition));
      return { eventRank: tier * entries.length + (tier === LAST_TIER ? bucket : place), timerRank: bucket };
    };
  });
}

export function priorityOf(statement: Statement): number | undefined {
  const annotation = annotationOf(statement, 'priority');
  if (!annotation) return undefined;
  const value = annotation.values.get('value');
  if (value?.kind === 'literal' && value.type === 'int') return value.value;
  throw new CompileError('@Priority takes a whole number', annotation);
}

export function tierOf(statement: Statement): number {
  if (statement.kind === 'context') return statement.levels.length > 1 ? LAST_TIER : 0;
  const streams: Stream[] =
    statement.kind === 'select'
      ? withWhereAsFilter(statement.select).from
      : statement.kind === 'on'
        ? [statement.trigger]
        : [];
  const filters = streams.flatMap(({ origin }) => (origin.kind === 'filter' ? [origin.filter] : []));
  if (new Set(filters.map(({ type }) => type.text)).size < streams.length) return LAST_TIER;
  return statement.context || filters.some(({ conditions }) => conditions.length > 0) ? 1 : 2;
}
