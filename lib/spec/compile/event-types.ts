import { groupBy } from '../../base/structures/groups';
import { compileEventType, type EventTypes } from '../matching/event-type';
import { LIMITS } from '../limits';
import type { Report } from '../report';
import { typeKey, type Declaration } from '../syntax/tree';
import { depthFirst } from './graph';
import { shapesOf, type Shape } from './shapes';

/** Compiles each event type after those that it is derived from. */
export function compileEventTypes(
  declarations: Declaration[],
  report: Report,
): { types: EventTypes; shapes: Map<string, Shape[]> } {
  const byKey = groupBy(declarations, ({ name, parameters }) => typeKey(name, parameters.length));
  const declarationsOf = (key: string | undefined): [Declaration] => byKey.get(key ?? '') as [Declaration];
  const parentsOf = (key: string): string[] =>
    declarationsOf(key)
      .flatMap(({ alternatives }) => alternatives)
      .flatMap((part) => (part.kind === 'parent' ? [typeKey(part.name, part.parts.length)] : []))
      .filter((parent) => byKey.has(parent));
  const ordered = depthFirst(byKey.keys(), parentsOf, (cycle) => {
    const names = [...cycle, cycle[0]].map((key) => declarationsOf(key)[0].name);
    const reason = `an event type cannot be derived from itself: ${names.join(' → ')}`;
    throw report.error(reason, declarationsOf(cycle[0])[0].at);
  });

  const types: EventTypes = new Map();
  const shapes = new Map<string, Shape[]>();
  const depths = new Map<string, number>();
  for (const key of ordered) {
    const depth = 1 + parentsOf(key).reduce((most, parent) => Math.max(most, depths.get(parent) ?? 0), 0);
    if (depth > LIMITS.nesting) {
      const reason = `this type is derived through more than the limit of ${LIMITS.nesting} levels`;
      throw report.error(reason, declarationsOf(key)[0].at);
    }
    depths.set(key, depth);
    types.set(key, compileEventType(declarationsOf(key), types));
    shapes.set(key, shapesOf(declarationsOf(key), shapes));
  }
  return { types, shapes };
}
