import type { Frame } from '../expressions/scope';
import type { CompiledSource, CompiledStatement, Compiler, Running, Update } from '../runtime/contracts';
import type { Select } from '../syntax/statement-tree';
import type { EplEvent } from '../types';
import { compileOutput } from './output';
import { compilePlan, type Plan } from './plan';
import type { Rows } from './processors';
import { persistNothing } from '../state/archive';
import { NONE } from '../values/lists';

/** Everything of a select that comes after its `from` and its `where`. */
export function compileSelect(select: Select, source: CompiledSource, compiler: Compiler): CompiledStatement {
  const plan = compilePlan(select, source, compiler);
  const { bareRow } = plan;
  const { onEach } = source;
  if (bareRow && onEach && !select.output && !select.insertInto && select.streams === 'istream') {
    // With a thousand such statements, each layer between filter and listener is a cache miss.
    return {
      open(host, emit) {
        const input = onEach(host, (event) => emit([bareRow([event])], NONE));
        return { cancel: () => input.cancel(), persist: persistNothing };
      },
    };
  }
  const openOutlet = compileOutput(select, plan, compiler);
  const deliverTo = compileDelivery(select, plan, compiler);
  return {
    open(host, emit) {
      // A source can update while it is being opened, as one does that reads a named window.
      let running: Running<Frame> | undefined = undefined;
      let turn: number | undefined = undefined;
      const outlet = openOutlet({
        host,
        clock: {
          now: () => host.now(),
          schedule: (time, callback, given = turn) => host.schedule(time, callback, given),
        },
        deliver: deliverTo(emit),
        contents: () => running?.contents() ?? [],
      });
      running = source.open(host, outlet.update);
      // Output that is due at an instant comes after the windows have moved.
      host.afterBatch(() => (turn = host.takeTurn()));
      return {
        terminate: outlet.terminate,
        cancel() {
          running?.cancel();
          outlet.cancel?.();
        },
        persist(archive) {
          turn = archive.value(turn);
          running?.persist(archive);
          outlet.persist(archive);
        },
      };
    },
  };
}

function compileDelivery(
  select: Select,
  plan: Plan,
  compiler: Compiler,
): (emit: Update<EplEvent>) => (rows: Rows) => void {
  const { finish } = plan;
  const { streams, insertInto } = select;
  const route = insertInto && compiler.router(plan.type);
  return (emit) => (rows) => {
    if (rows.inserted.length === 0 && rows.removed.length === 0) return;
    const inserted = finish ? finish(rows.inserted) : rows.inserted;
    const removed = finish ? finish(rows.removed) : rows.removed;
    if (route) {
      if (insertInto.streams !== 'rstream') for (const row of inserted) route(row);
      if (insertInto.streams !== 'istream') for (const row of removed) route(row);
    }
    if (streams === 'rstream') emit(removed, NONE);
    else emit(inserted, streams === 'istream' ? NONE : removed);
  };
}
