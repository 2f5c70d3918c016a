import { CompileError } from '../errors';
import type { Annotation, Statement, Stream } from '../syntax/statement-tree';
import type { Deployed } from './instance';

export function annotationOf(statement: Statement, name: string): Annotation | undefined {
  return statement.annotations.find((annotation) => annotation.name.text.toLowerCase() === name);
}

/**
 * Orders the statements that take the same event or instant: by `@Priority`, and then as they are written. In a
 * module with no priorities, events follow Esper's filter tree: filtered streams, whole streams, then patterns.
 */
export function rank(statements: Map<Deployed, Statement>): void {
  const entries = [...statements].map(([deployed, statement]) => {
    deployed.drops = annotationOf(statement, 'drop') !== undefined;
    const priority = priorityOf(statement) ?? (deployed.drops ? 1 : undefined);
    return { deployed, priority, controls: statement.kind === 'context', tier: tierOf(statement) };
  });
  const prioritised = entries.some(({ priority }) => priority !== undefined);
  entries.sort(
    (one, other) =>
      Number(other.controls) - Number(one.controls) || (other.priority ?? 0) - (one.priority ?? 0),
  );
  entries.forEach(({ deployed }, index) => (deployed.timerRank = index));
  if (!prioritised) entries.sort((one, other) => one.tier - other.tier);
  entries.forEach(({ deployed }, index) => (deployed.eventRank = index));
}

function priorityOf(statement: Statement): number | undefined {
  const annotation = annotationOf(statement, 'priority');
  if (!annotation) return undefined;
  const value = annotation.values.get('value');
  if (value?.kind === 'literal' && value.type === 'int') return value.value;
  throw new CompileError('@Priority takes a whole number', annotation);
}

function tierOf(statement: Statement): number {
  if (statement.kind === 'context') return 0;
  const streams: Stream[] =
    statement.kind === 'select' ? statement.select.from : statement.kind === 'on' ? [statement.trigger] : [];
  const filters = streams.flatMap(({ origin }) => (origin.kind === 'filter' ? [origin.filter] : []));
  if (new Set(filters.map(({ type }) => type.text)).size < streams.length) return 3;
  return statement.context || filters.some(({ conditions }) => conditions.length > 0) ? 1 : 2;
}
