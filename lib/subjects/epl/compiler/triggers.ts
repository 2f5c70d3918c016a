// `on … set` and split streams.
import { CompileError } from '../errors';
import { compileCondition } from '../expressions';
import type { Frame, Scope, Slot } from '../expressions/scope';
import { compileInsert } from '../select/insert';
import { compileSource } from '../sources';
import { slotFor } from '../sources/stream';
import type { Assignment, Select, Stream } from '../syntax/statement-tree';
import type { EplEvent } from '../types';
import type { CompiledSource, CompiledStatement, Compiler } from '../runtime/contracts';
import { codeOf } from '../expressions/inline';
import { generate, js, lines, NOTHING, slotCode } from '../values/code';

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

  const branches = selects.map((select) => {
    const { insertInto, where, columns } = select;
    if (!insertInto) throw new CompileError('each branch of a split stream needs insert into', select);
    const own = branchSource(select, source, compiler);
    const { type, row } = compileInsert(
      insertInto.target,
      insertInto.columns,
      columns,
      own.scope,
      own.wildcard,
      compiler,
    );
    return {
      framesOf: own.framesOf,
      send: generate<(frame: Frame) => boolean>(
        js`f`,
        js`if (!${where ? codeOf(compileCondition(where, own.scope)) : js`true`}) return false;
        ${compiler.router(type)}(${codeOf(row)});
        return true;`,
      ),
    };
  });
  const steps = branches.map(({ framesOf, send }) => {
    const sending = framesOf ? js`for (const own of ${framesOf}(f)) if (${send}(own))` : js`if (${send}(f))`;
    return js`${sending} taken = true; ${all ? NOTHING : js`if (taken) return undefined;`}`;
  });
  return onEach(
    source,
    generate(js`f`, js`let taken = false; ${lines(steps)} return taken ? undefined : ${slotCode(0)};`),
  );
}

/** A branch reads the trigger, or with `from [items]` the events that it contains. */
function branchSource(
  { from: [stream] }: Select,
  { scope }: CompiledSource,
  compiler: Compiler,
): { scope: Scope; wildcard: Slot[]; framesOf?: (frame: Frame) => Frame[] } {
  const [trigger] = scope.slots;
  const contained = stream?.origin.kind === 'filter' ? stream.origin.filter.contained : undefined;
  if (!contained || trigger?.type.kind !== 'event') return { scope, wildcard: scope.slots };
  const { type, eventsIn } = compiler.contained(contained, trigger.type.event, trigger.names);
  const slots = [slotFor(0, stream?.alias ? [stream.alias.text] : [], type)];
  return {
    scope: { slots, outer: compiler.scope, environment: scope.environment },
    wildcard: slots,
    framesOf: ([event]) => eventsIn(event as EplEvent)?.map((each) => [each]) ?? [],
  };
}

function compileTrigger(trigger: Stream, compiler: Compiler): CompiledSource {
  const { start, end, origin } = trigger;
  if (origin.kind === 'filter' && compiler.windows.get(origin.filter.type.text)?.isTable)
    throw new CompileError('a table gives no events to act on', trigger);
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
