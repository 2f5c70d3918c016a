import type { Typed } from '../expressions/scope';
import type { Compiler, Handle } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import type { Deployed, Instance } from '../runtime/instance';
import type { Expression } from '../syntax/expression-tree';
import type { ContextDefinition, Statement } from '../syntax/statement-tree';
import type { EplEvent, EplType, EventType } from '../types';
import { compileBoundary, seeing } from './boundaries';
import { type Cause, type Context, Partitions } from './partitions';
import { compileCategories, compileKeyed, type Kind } from './segments';

export type { Context };

export function compileContext(
  { name, definition }: Statement & { kind: 'context' },
  compiler: Compiler,
  dispatcher: Dispatcher,
  deployed: Deployed,
): Context {
  const partitions = new Partitions(name.text, dispatcher, deployed);
  const { properties: own, ...kind } =
    definition.kind === 'keyed'
      ? compileKeyed(definition, compiler, partitions)
      : definition.kind === 'categories'
        ? compileCategories(definition, compiler, partitions)
        : compileTemporal(definition, compiler, partitions);
  const properties = new Map<string, EplType>([
    ['name', { kind: 'string' }],
    ['id', { kind: 'int' }],
    ...own,
  ]);
  return {
    ...kind,
    members: partitions.members,
    type: { name: 'context', properties, supertypes: [], open: false },
  };
}

/** Compiles the `context` of `context.key1`. */
export function contextScope(
  event: EventType,
  dispatcher: Dispatcher,
): (expression: Expression) => Typed | undefined {
  return (expression) => {
    const [link, more] = expression.kind === 'chain' && !expression.root ? expression.links : [];
    if (link?.kind !== 'property' || more || link.name.text !== 'context') return undefined;
    return {
      type: { kind: 'event', event },
      evaluate: () => dispatcher.current?.partition.properties ?? null,
    };
  };
}

function compileTemporal(
  definition: ContextDefinition & { kind: 'temporal' },
  compiler: Compiler,
  partitions: Partitions,
): Kind {
  const { dispatcher } = partitions;
  const { overlapping } = definition;
  // As in Esper, a partition that may overlap others always sees the events that began it.
  const opening =
    overlapping && definition.start.kind === 'pattern'
      ? { ...definition.start, inclusive: true }
      : definition.start;
  const start = compileBoundary(opening, compiler, dispatcher);
  const end =
    definition.end && compileBoundary(definition.end, seeing(start.tags, compiler, dispatcher), dispatcher);
  const immediate = definition.start.kind === 'now';
  const isUnderWay = (now: number): boolean => {
    if (overlapping || !start.due) return false;
    if (definition.start.kind === 'after') return start.due(now) <= now;
    return definition.end?.kind === 'at' && start.due(now) >= (end?.due?.(now) ?? Infinity);
  };
  return {
    properties: new Map([
      ['startTime', { kind: 'long' }],
      ['endTime', { kind: 'long' }],
      ...start.tags,
      ...(end?.tags ?? []),
    ]),
    admitReader() {},
    admitWindow() {},
    controller: {
      open(host) {
        let waiting: Handle | undefined;
        let running = false;
        const begin = (tags: EplEvent, causes: Cause[]): void => {
          if (running) return;
          running = !overlapping;
          if (running) waiting?.cancel();
          const properties = { startTime: host.now(), endTime: null, ...tags };
          partitions.begin(host, { properties }, causes, end, overlapping ? undefined : again);
        };
        const again = (): void =>
          dispatcher.within(host as Instance, () => {
            running = false;
            if (immediate) begin({}, []);
            else waiting = start.watch(host, begin);
          });
        if (immediate || definition.startsNow || isUnderWay(host.now())) begin({}, []);
        if (!running) waiting = start.watch(host, begin);
        return { cancel: () => waiting?.cancel() };
      },
    },
  };
}
