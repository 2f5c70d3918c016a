import { unsupported } from '../errors';
import { compileMilliseconds } from '../expressions';
import type { Scope, Slot } from '../expressions/scope';
import { compilePattern } from '../patterns';
import { compileSchedule, onCalendar } from '../patterns/schedule';
import type { CompiledFilter, Alarm, Compiler, Host, Part } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import type { ContextCondition, NamedFilter } from '../syntax/statement-tree';
import type { EplEvent, EplType } from '../types';
import type { Cause } from './contracts';
import { persistTimer } from '../runtime/persist-timer';
import { persistNothing } from '../state/archive';

/** What begins or ends a partition. */
export interface Boundary {
  /** The events that it names. */
  tags: Map<string, EplType>;
  /** When it is next reached, if the clock alone decides. */
  due?(now: number): number;
  /** Set if one event is enough. */
  event?: { filter: CompiledFilter; tagsOf(event: EplEvent): EplEvent };
  /** Calls back each time that it is reached, until it is cancelled. */
  watch(host: Host, reached: (tags: EplEvent, causes: Cause[]) => void): Part;
}

export function compileBoundary(
  condition: ContextCondition,
  compiler: Compiler,
  dispatcher: Dispatcher,
): Boundary {
  switch (condition.kind) {
    case 'now':
      return { tags: new Map(), watch: () => ({ cancel() {}, persist: persistNothing }) };
    case 'after': {
      const period = compileMilliseconds(condition.period, compiler.scope);
      return onClock((now) => now + period([]));
    }
    case 'at': {
      const schedules = condition.schedules.map((schedule) => compileSchedule(schedule, compiler.scope));
      return onClock((now) => schedules.reduce((first, next) => Math.min(first, next(now)), Infinity), true);
    }
    case 'filter': {
      const alias = condition.alias?.text;
      const own = slotOf(condition, compiler);
      const filter = compiler.filter(condition.filter, own, compiler.scope);
      const tagsOf = (event: EplEvent): EplEvent => (alias ? { [alias]: event } : {});
      return {
        tags: new Map(alias ? [[alias, own.type]] : []),
        event: { filter, tagsOf },
        watch(host, reached) {
          const subscription = host.subscribe(filter, [], (cause) =>
            reached(tagsOf(cause), [[dispatcher.channel?.type ?? filter.type, cause]]),
          );
          return { cancel: () => subscription.cancel(), persist: persistNothing };
        },
      };
    }
    case 'pattern': {
      const pattern = compilePattern(condition.pattern, compiler, true);
      const tags = pattern.type.properties;
      const alias = condition.alias?.text;
      return {
        tags: alias ? new Map([[alias, { kind: 'event', event: pattern.type }]]) : tags,
        watch: (host, reached) =>
          pattern.open(host, (matches) => {
            for (const match of matches)
              reached(alias ? { [alias]: match } : match, condition.inclusive ? eventsOf(match, tags) : []);
          }),
      };
    }
  }
}

export function slotOf({ filter, alias }: NamedFilter, compiler: Compiler): Slot {
  if (filter.contained) throw unsupported('a context on contained events', filter);
  const event = compiler.eventType(filter.type);
  const names = alias ? [alias.text, event.name] : [event.name];
  return { slot: 0, names, type: { kind: 'event', event }, implicit: true };
}

/** A compiler for an end condition, which can name the events that began its partition. */
export function seeing(tags: Map<string, EplType>, compiler: Compiler, dispatcher: Dispatcher): Compiler {
  const scope: Scope = {
    ...compiler.scope,
    fixed: new Set(tags.keys()),
    special(expression, inner) {
      const [link, more] = expression.kind === 'chain' && !expression.root ? expression.links : [];
      const name = link?.kind === 'property' && !more ? link.name.text : '';
      const type = tags.get(name);
      if (!type) return compiler.scope.special?.(expression, inner);
      return { type, evaluate: () => dispatcher.current?.partition.properties[name] ?? null };
    },
  };
  return { ...compiler, scope };
}

function onClock(due: (now: number) => number, isSchedule = false): Boundary {
  return {
    tags: new Map(),
    due,
    watch(given, reached) {
      const host = isSchedule ? onCalendar(given) : given;
      const ring = (): void => {
        timer = host.schedule(due(host.now()), ring);
        reached({}, []);
      };
      let timer: Alarm | undefined = host.schedule(due(host.now()), ring);
      return {
        cancel: () => timer?.cancel(),
        persist(archive) {
          timer = persistTimer(archive, host, timer, ring);
        },
      };
    },
  };
}

function eventsOf(match: EplEvent, tags: Map<string, EplType>): Cause[] {
  return [...tags].flatMap(([name, type]) => {
    const element = type.kind === 'array' ? type.element : type;
    const events = [match[name] ?? []].flat() as EplEvent[];
    return element.kind === 'event' ? events.map((event): Cause => [element.event, event]) : [];
  });
}
