// Contexts that divide time: `start … end …` and `initiated … terminated …`.
import { compileKey } from '../expressions';
import type { Compiler, Part } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import type { ContextDefinition } from '../syntax/statement-tree';
import type { EplEvent, Value } from '../types';
import { compileBoundary, seeing, slotOf } from './boundaries';
import type { Cause, Level } from './contracts';

type Temporal = ContextDefinition & { kind: 'temporal' };

export function compileTemporal(definition: Temporal, compiler: Compiler, dispatcher: Dispatcher): Level {
  const { overlapping } = definition;
  // As in Esper, a partition that may overlap others always sees the events that began it.
  const opening =
    overlapping && definition.start.kind === 'pattern'
      ? { ...definition.start, inclusive: true }
      : definition.start;
  const start = compileBoundary(opening, compiler, dispatcher);
  const end =
    definition.end && compileBoundary(definition.end, seeing(start.tags, compiler, dispatcher), dispatcher);
  const keyOf = compileDistinct(definition, compiler);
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
    end,
    open(host, partitions, inherited) {
      let waiting: Part | undefined;
      let running = false;
      const begin = (tags: EplEvent, causes: Cause[]): void => {
        const key = keyOf?.(Object.values(tags));
        if (running || (keyOf && partitions.has(key))) return;
        running = !overlapping;
        if (running) waiting?.cancel();
        const startTime = host.now() + compiler.scope.environment.calendarOffset();
        partitions.begin({ key, properties: { startTime, endTime: null, ...tags } }, causes);
      };
      if (immediate || definition.startsNow || isUnderWay(host.now())) begin({}, inherited);
      if (!running) waiting = start.watch(host, begin);
      const offer = (causes: Cause[]): void => {
        const { event } = start;
        for (const cause of causes)
          if (event && partitions.takes(event.filter, cause)) begin(event.tagsOf(cause[1]), [cause]);
      };
      offer(inherited);
      return {
        cancel: () => waiting?.cancel(),
        persist(archive) {
          running = archive.value(running);
          if (archive.loading) {
            waiting?.cancel();
            waiting = running ? undefined : start.watch(host, begin);
          }
          if (!running) waiting?.persist(archive);
        },
        // As in Esper, an event that its partition did not live to see can begin the next.
        ended(missed) {
          running = false;
          if (immediate) return begin({}, missed);
          if (!overlapping) waiting = start.watch(host, begin);
          if (!overlapping || keyOf) offer(missed);
        },
      };
    },
  };
}

function compileDistinct(
  { distinct, start }: Temporal,
  compiler: Compiler,
): ((frame: Value[]) => unknown) | undefined {
  if (!distinct || start.kind !== 'filter') return undefined;
  return compileKey(distinct, { ...compiler.scope, slots: [slotOf(start, compiler)] });
}
