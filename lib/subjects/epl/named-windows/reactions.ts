// `on … delete`, `update`, `select` and `merge`: each event of a trigger acts on the window's events that match it.
import { tableNamed } from '../tables';
import { CompileError } from '../errors';
import { compileCondition, plainProperty } from '../expressions';
import type { Scope, Slot } from '../expressions/scope';
import type { CompiledSource, CompiledStatement, Compiler, Host, Part } from '../runtime/contracts';
import { compileSelect } from '../select';
import { conjunctsOf } from '../syntax/walk';
import { constraintsOn, lookupFor } from '../sources/lookup';
import { compileStream, slotFor } from '../sources/stream';
import type { Expression } from '../syntax/expression-tree';
import type { Reaction, Statement, Stream, Target } from '../syntax/statement-tree';
import type { EplEvent } from '../types';
import { type Change, compileClauses, type Parties } from './actions';
import { type Holder, windowNamed } from '../sources/named-window-store';
import { codeOf, inline } from '../expressions/inline';
import { declareFrame, every, js } from '../values/code';
import { NONE } from '../values/lists';
import type { Events } from '../windows/window';
import { filterOf } from '../sources/filtering';
import { withOne } from '../values/updates';

interface Matcher extends Parties {
  scope: Scope;
  wildcard: Slot[];
  open(host: Host, react: (cause: EplEvent, matches: Events, store: Holder) => void): Part;
}

/** With no list of conditions, nothing matches. */
function compileMatcher(
  tree: Stream,
  target: Target,
  where: Expression[] | undefined,
  compiler: Compiler,
): Matcher {
  const conditions = where ?? [];
  const window = windowNamed(target.window, compiler);
  if (!window)
    throw new CompileError(`there is no named window or table called ${target.window.text}`, target.window);
  const stream = compileStream(tree, compiler);
  if (stream.table) throw new CompileError('a table gives no events to act on', tree);
  const names = [target.alias, target.window].flatMap((name) => name?.text ?? []);
  const member = slotFor(0, names, window.type);
  const trigger = slotFor(1, stream.names, stream.type);
  const scope: Scope = {
    slots: [member, trigger],
    outer: compiler.scope,
    environment: compiler.scope.environment,
  };
  const holds = inline<boolean>(
    every(conditions.map((condition) => codeOf(compileCondition(condition, scope)))),
  );
  const matching = filterOf<EplEvent, [cause: EplEvent]>(holds, declareFrame([js`item`, js`other`]));
  const lookup = lookupFor(
    0,
    constraintsOn(0, (slot) => slot === 1, conditions.flatMap(conjunctsOf), scope),
  );
  return {
    window: target.window,
    table: tableNamed(target.window, compiler)?.shape,
    member,
    trigger,
    scope,
    wildcard: [
      { ...member, names: [target.alias?.text ?? 'stream_0'] },
      { ...trigger, names: [tree.alias?.text ?? 'stream_1'] },
    ],
    open(host, react) {
      const store = window.storeIn(host);
      const find = where ? store.finder(lookup) : () => NONE;
      const take = (cause: EplEvent): void => react(cause, matching(find([null, cause]), cause), store);
      return stream.open(
        host,
        withOne((causes) => causes.forEach(take), take),
      );
    },
  };
}

function compileOnSelect(
  tree: Stream,
  reaction: Reaction & { kind: 'select' },
  compiler: Compiler,
): CompiledStatement {
  const { select, andDelete } = reaction;
  const { origin, alias, views } = select.from[0] as Stream;
  const excess = select.from[1] ?? views[0] ?? select.output ?? select.matchRecognize;
  if (excess || origin.kind !== 'filter') {
    throw new CompileError(
      'on … select reads one named window as it is, and has no output clause',
      excess ?? select,
    );
  }
  const conditions = origin.filter.conditions.concat(select.where ?? []);
  const matcher = compileMatcher(tree, { window: origin.filter.type, alias }, conditions, compiler);
  const source: CompiledSource = {
    scope: matcher.scope,
    wildcard: matcher.wildcard,
    removes: false,
    unidirectional: true,
    open(host, update) {
      const handle = matcher.open(host, (cause, matches, store) => {
        const rows = matches.map((event) => [event, cause]);
        update(rows, NONE);
        if (andDelete) store.change(NONE, matches);
      });
      return {
        contents: () => NONE,
        cancel: () => handle.cancel(),
        persist: (archive) => handle.persist(archive),
      };
    },
  };
  return compileSelect(select, source, compiler);
}

function refuseKeyChanges(
  { clauses }: Reaction & { kind: 'merge' },
  { table, member, scope }: Matcher,
): void {
  const updates = clauses.flatMap(({ actions }) =>
    actions.flatMap((action) => (action.kind === 'update' ? action.assignments : [])),
  );
  for (const { target } of table ? updates : []) {
    if (table?.keys.includes(plainProperty(target, { ...scope, slots: [member] })?.property ?? ''))
      throw new CompileError('merge cannot change a primary key', target);
  }
}

function conditionsOf(reaction: Extract<Reaction, { target: Target }>): Expression[] | undefined {
  if (reaction.kind === 'merge' && reaction.alwaysInserts) return undefined;
  return reaction.where ? [reaction.where] : [];
}

export function compileOnWindow(
  statement: Statement & { kind: 'on' },
  compiler: Compiler,
): CompiledStatement {
  const tree = statement.trigger;
  const reaction = statement.reaction as Exclude<Reaction, { kind: 'set' | 'split' }>;
  if (reaction.kind === 'select') return compileOnSelect(tree, reaction, compiler);
  const matcher = compileMatcher(tree, reaction.target, conditionsOf(reaction), compiler);
  const clauses =
    reaction.kind === 'merge'
      ? reaction.clauses
      : [{ matched: true, actions: [{ ...reaction, start: tree.start, end: tree.end, where: undefined }] }];
  if (reaction.kind === 'merge') refuseKeyChanges(reaction, matcher);
  const matched = compileClauses(clauses, true, matcher, compiler);
  const unmatched = compileClauses(clauses, false, matcher, compiler);
  return {
    open: (host, emit) =>
      matcher.open(host, (cause, matches, store) => {
        const change: Change = { inserted: NONE, removed: NONE };
        if (matches.length === 0) unmatched(null, cause, change);
        for (let index = 0; index < matches.length; index++)
          matched(matches[index] as EplEvent, cause, change);
        const { inserted, removed } = change;
        if (inserted.length === 0 && removed.length === 0) return;
        store.change(inserted, removed, reaction.kind === 'delete' && compiler.hints.deletesSilently);
        if (reaction.kind === 'delete') emit(removed, NONE);
        else emit(inserted, removed);
      }),
  };
}
