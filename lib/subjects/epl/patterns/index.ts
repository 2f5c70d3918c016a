// Compiles `pattern [...]` to plans, from which a run makes its branches.
import type { Frame, Slot } from '../expressions/scope';
import { recordBuilder } from '../values/records';
import type { CompiledPattern, Compiler, Part } from '../runtime/contracts';
import type { Pattern } from '../syntax/pattern-tree';
import {
  compileBounds,
  compileDistinctness,
  compileLimit,
  compileObserver,
  compileTimerGuard,
  compileWhile,
} from './arguments';
import { compileRecurrence } from './recurrence';
import { Absence } from './operators/absence';
import { AwaitEvent, AwaitSchedule, AwaitTime } from './operators/atoms';
import type { Branch, Parent, Plan } from './branch';
import { Every, EveryDistinct } from './operators/every';
import { FollowedBy } from './operators/followed-by';
import { Guard } from './operators/guard';
import { And, Not, Or } from './operators/logic';
import { fixPlaces, needsPrecedence, Place } from './precedence';
import { Repeat } from './operators/repeat';
import { Contest, type PatternFilter, Run } from './run';
import { Tags, typeOfTag } from './tags';
import { termsOf } from './terms';
import { isRooted, linker } from './links';
import { NONE } from '../values/lists';
import { subpatterns } from '../syntax/parts';

interface Planning {
  compiler: Compiler;
  tags: Tags;
  filters: PatternFilter[];
  /** Whether there is only one filter, which then needs no place in an order. */
  isAlone: boolean;
}

/** As in Esper, a match that is there as the pattern starts is lost, except in a context. */
export function compilePattern(
  pattern: Pattern,
  compiler: Compiler,
  matchesAtStart = compiler.context !== undefined,
): CompiledPattern {
  const tags = new Tags(pattern, compiler.scope);
  const filters: PatternFilter[] = [];
  const plan = planOf(pattern, { compiler, tags, filters, isAlone: filterCount(pattern) === 1 });
  const consumes = filters.some(({ level }) => level !== 0);
  const isOrdered = needsPrecedence(filters) && !fixPlaces(filters, pattern.start);
  const { all } = tags;
  const build = recordBuilder(all.map((tag) => tag.name));
  const properties = new Map(all.map((tag) => [tag.name, typeOfTag(tag)]));
  return {
    type: { name: 'pattern', properties, supertypes: [], open: false },
    open: (host, update) =>
      launch(
        plan,
        new Run(
          host,
          isOrdered ? Place.root(pattern.start) : undefined,
          consumes ? new Contest(host) : undefined,
        ),
        tags.emptyFrame(),
        matchesAtStart,
        (match) => update([build(match)], NONE),
      ),
  };
}

function filterCount(pattern: Pattern): number {
  return pattern.kind === 'filter'
    ? 1
    : subpatterns(pattern).reduce((count, part) => count + filterCount(part), 0);
}

function launch(
  plan: Plan,
  run: Run,
  frame: Frame,
  matchesAtStart: boolean,
  deliver: (match: Frame) => void,
): Part {
  let heard = matchesAtStart;
  const root: Parent = {
    repeats: false,
    matched(_from, match) {
      if (heard) deliver(match);
    },
    failed: (from) => from.stop(),
  };
  let top = plan(run, root);
  top.start(frame);
  heard = true;
  const stop = (): void => {
    top.stop();
    for (const guard of run.lingering) guard.cancel();
    run.lingering.clear();
  };
  return {
    cancel() {
      heard = false;
      stop();
    },
    persist(archive) {
      if (archive.loading) stop();
      const link = linker(archive, run, root, plan);
      top = link(top) as Branch;
      const lingering = [...run.lingering].filter((guard) => isRooted(guard, root));
      for (const guard of archive.list(lingering, (each) => link(each) as Guard)) run.lingering.add(guard);
    },
  };
}

/** Parts are compiled before what encloses them and from left to right, which decides the tags that each can see. */
function planOf(pattern: Pattern, planning: Planning): Plan {
  const { compiler, tags } = planning;
  const part = (inner: Pattern): Plan => planOf(inner, planning);
  switch (pattern.kind) {
    case 'parentheses':
      return part(pattern.inner);
    case 'filter':
      return planFilter(pattern, planning);
    case 'observer': {
      if (pattern.name.text === 'schedule') {
        const read = compileRecurrence(pattern.args, tags.scope(), pattern.name);
        return (run, parent) => new AwaitSchedule(run, parent, read, compiler.scope.environment);
      }
      const dueAt = compileObserver(pattern, tags.scope());
      return (run, parent) => new AwaitTime(run, parent, dueAt, pattern.name.text === 'at');
    }
    case 'every': {
      const body = part(pattern.body);
      return (run, parent) => new Every(run, parent, body);
    }
    case 'every-distinct': {
      const body = part(pattern.body);
      const distinctness = compileDistinctness(pattern, tags.scope(tags.within(pattern.body)));
      return (run, parent) => new EveryDistinct(run, parent, body, distinctness);
    }
    case 'not': {
      const body = part(pattern.body);
      return (run, parent) => new Not(run, parent, body);
    }
    case 'and':
    case 'or': {
      const absence = pattern.kind === 'and' && planAbsence(pattern.operands, part);
      if (absence) return absence;
      const operands = pattern.operands.map((operand) => part(operand));
      return pattern.kind === 'and'
        ? (run, parent) => new And(run, parent, operands)
        : (run, parent) => new Or(run, parent, operands);
    }
    case 'followed-by': {
      const steps = pattern.operands.map((operand, position) => {
        const limit = pattern.limits[position - 1];
        return {
          plan: part(operand),
          limit: limit && compileLimit(limit, compiler.scope),
        };
      });
      return (run, parent) => new FollowedBy(run, parent, steps);
    }
    case 'guard':
    case 'while': {
      const body = part(pattern.body);
      const scope = tags.scope();
      const conditions =
        pattern.kind === 'guard' ? compileTimerGuard(pattern, scope) : compileWhile(pattern.condition, scope);
      return (run, parent) => new Guard(run, parent, body, conditions);
    }
    case 'repeat': {
      const body = part(pattern.body);
      const repeated = tags.within(pattern.body);
      for (const tag of repeated) tag.repeated = true;
      const until = pattern.until && part(pattern.until);
      const bounds = compileBounds(pattern, tags.scope());
      const repetition = { body, until, bounds, slots: repeated.map((tag) => tag.slot), at: pattern };
      return (run, parent) => new Repeat(run, parent, repetition);
    }
  }
}

function planAbsence(operands: Pattern[], part: (inner: Pattern) => Plan): Plan | undefined {
  const bare = (pattern: Pattern): Pattern =>
    pattern.kind === 'parentheses' ? bare(pattern.inner) : pattern;
  const parts = operands.map(bare);
  const timer = parts.findIndex((each) => each.kind === 'observer' && each.name.text === 'interval');
  const other = parts[1 - timer];
  if (parts.length !== 2 || other?.kind !== 'not' || bare(other.body).kind !== 'filter') return undefined;
  const plans = parts.map((each) => part(each === other ? other.body : each));
  const ordered = (timer === 0 ? plans : plans.reverse()) as [Plan, Plan];
  return (run, parent) => new Absence(run, parent, ordered);
}

function planFilter(
  pattern: Pattern & { kind: 'filter' },
  { compiler, tags, filters, isAlone }: Planning,
): Plan {
  const event = compiler.eventType(pattern.filter.type);
  const name = pattern.tag?.text;
  const own: Slot = {
    slot: tags.candidateSlot,
    names: name === undefined ? [] : [name],
    type: { kind: 'event', event },
    implicit: true,
  };
  const earlier = tags.scope(tags.all.filter((tag) => tag.name !== name));
  const compiled = compiler.filter(pattern.filter, own, earlier);
  const { contained, conditions } = pattern.filter;
  const container = contained && compiler.contained(contained, event, own.names);
  const terms = isAlone ? [] : termsOf(conditions, own, earlier);
  const filter = {
    compiled,
    type: event,
    terms,
    placeOf: undefined,
    level: pattern.consume?.level ?? 0,
    eventsIn: container?.eventsIn,
  };
  filters.push(filter);
  const tag = pattern.tag && tags.declare(pattern.tag, container?.type ?? event);
  if (tag && container) tag.repeated = true;
  return (run, parent) => new AwaitEvent(run, parent, filter, tag?.slot);
}
