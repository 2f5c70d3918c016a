// `on … set` and split streams.
import { CompileError } from '../errors';
import { compileCondition } from '../expressions';
import type { Frame } from '../expressions/scope';
import { compileInsert } from '../select/insert';
import { compileSource } from '../sources';
import type { Assignment, Select, Stream } from '../syntax/statement-tree';
import type { EplEvent } from '../types';
import type { CompiledSource, CompiledStatement, Compiler } from '../runtime/contracts';

export function compileOnSet(
  trigger: Stream,
  assignments: Assignment[],
  compiler: Compiler,
): CompiledStatement {
  const source = compileTrigger(trigger, compiler);
  return onEach(source, compiler.variables.assignments(assignments, source.scope));
}

/** An event that no branch takes goes to the statement's listeners. */
export function compileSplit(
  trigger: Stream,
  selects: Select[],
  all: boolean,
  compiler: Compiler,
): CompiledStatement {
  const source = compileTrigger(trigger, compiler);
  const { scope } = source;
  const wildcard = source.wildcard ?? scope.slots;
  const branches = selects.map((select) => {
    const { insertInto, where, columns } = select;
    if (!insertInto) throw new CompileError('each branch of a split stream needs insert into', select);
    const { type, row } = compileInsert(
      insertInto.target,
      insertInto.columns,
      columns,
      scope,
      wildcard,
      compiler,
    );
    return { holds: where && compileCondition(where, scope), row, route: compiler.router(type) };
  });
  return onEach(source, (frame) => {
    let taken = false;
    for (const { holds, row, route } of branches) {
      if (holds && !holds(frame)) continue;
      route(row(frame));
      taken = true;
      if (!all) break;
    }
    return taken ? undefined : (frame[wildcard[0]?.slot ?? 0] as EplEvent);
  });
}

function compileTrigger(trigger: Stream, compiler: Compiler): CompiledSource {
  const { start, end } = trigger;
  const select: Select = {
    start,
    end,
    streams: 'istream',
    columns: [],
    from: [trigger],
    groupBy: [],
    orderBy: [],
  };
  return compileSource(select, compiler);
}

function onEach(source: CompiledSource, react: (frame: Frame) => EplEvent | undefined): CompiledStatement {
  return {
    open: (host, emit) =>
      source.open(host, (inserted) => {
        for (const frame of inserted) {
          const row = react(frame);
          if (row) emit([row], []);
        }
      }),
  };
}
