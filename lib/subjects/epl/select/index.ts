import { codeOf } from '../expressions/inline';
import type {
  CompiledSource,
  CompiledStatement,
  Compiler,
  Host,
  Running,
  Update,
} from '../runtime/contracts';
import type { Output, Select } from '../syntax/statement-tree';
import type { EplEvent } from '../types';
import { type Code, generate, js, lines, literal, NOTHING } from '../values/code';
import { NONE } from '../values/lists';
import type { Groups, Level } from './groups';
import type { Input } from './layout';
import { compileOutput } from './output';
import { compilePlan, type Plan } from './plan';
import { openGroups, type Rows } from './processors';
import { Steps } from './steps';

type Open = (host: Host, update: Update<Input>) => Running<Input>;

/** Everything of a select that comes after its `from` and its `where`. */
export function compileSelect(select: Select, source: CompiledSource, compiler: Compiler): CompiledStatement {
  const plan = compilePlan(select, source, compiler);
  const delivery = deliveryCode(select, plan, compiler);
  const open: Open = (plan.bare ?? source).open;
  return select.output
    ? withOutput(select, select.output, plan, compiler, open, delivery)
    : immediate(plan, open, delivery);
}

/** With no `output` clause, all from the update to the delivery is one function. */
function immediate(plan: Plan, open: Open, delivery: Code): CompiledStatement {
  const { levels, bare } = plan;
  const onEach = levels.length === 1 ? bare?.onEach : undefined;
  const around = (process: Code): Code =>
    js`const rows = { inserted: ${NONE}, removed: ${NONE} }; { ${process} } ${delivery}`;
  const ofLevel = (level: Level, index: number): Code => {
    const process = generate(js`groups, inserted, removed, rows`, new Steps(plan, level).process());
    return js`${process}(all[${literal(index)}], inserted, removed, rows);`;
  };
  const process =
    levels.length === 1
      ? new Steps(plan, levels[0] as Level, !!onEach, true).process()
      : lines(levels.map(ofLevel));
  const where = bare?.where ? js`if (!${codeOf(bare.where)}) return;` : NOTHING;
  const listenerOf = generate<
    (emit: Update<EplEvent>, groups: Groups | undefined, total: unknown, all: unknown[]) => never
  >(
    onEach ? js`input` : js`inserted, removed`,
    onEach ? js`const f = [input]; ${where} ${around(process)}` : around(process),
    js`emit, groups, total, all`,
  );
  return {
    open(host, emit) {
      const all = levels.map((level) => openGroups(plan, level, host));
      const listener = listenerOf(emit, all[0], all[0]?.total, all);
      const input: Partial<Running<Input>> = (onEach ?? open)(host, listener);
      return {
        cancel: () => input.cancel?.(),
        persist(archive) {
          input.persist?.(archive);
          for (const groups of all) groups?.persist(archive);
        },
      };
    },
  };
}

function withOutput(
  select: Select,
  output: Output,
  plan: Plan,
  compiler: Compiler,
  open: Open,
  delivery: Code,
): CompiledStatement {
  const openOutlet = compileOutput(select, output, plan, compiler);
  const deliverTo = generate<(emit: Update<EplEvent>) => (rows: Rows) => void>(js`rows`, delivery, js`emit`);
  return {
    open(host, emit) {
      // A source can update while it is being opened, as one does that reads a named window.
      let running: Running<Input> | undefined = undefined;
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
      running = open(host, outlet.update);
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

/** Statements that finish `rows`, insert them and `emit` them. */
function deliveryCode({ streams, insertInto }: Select, { finish, type }: Plan, compiler: Compiler): Code {
  const route = insertInto && compiler.router(type);
  const finished = (list: Code): Code =>
    finish ? js`${list}.length === 0 ? ${NONE} : ${finish}(${list})` : list;
  const routed = (list: Code, unless: string): Code =>
    route && insertInto.streams !== unless
      ? js`for (let index = 0; index < ${list}.length; index++) ${route}(${list}[index]);`
      : NOTHING;
  const [entering, leaving] = [js`entering`, js`leaving`];
  return js`if (rows.inserted.length === 0 && rows.removed.length === 0) return;
    const entering = ${finished(js`rows.inserted`)}, leaving = ${finished(js`rows.removed`)};
    ${routed(entering, 'rstream')} ${routed(leaving, 'istream')}
    emit(${streams === 'rstream' ? leaving : entering}, ${streams === 'irstream' ? leaving : js`${NONE}`});`;
}
