import { codeOf } from '../expressions/inline';
import type {
  BareSource,
  CompiledSource,
  CompiledStatement,
  Compiler,
  Host,
  Running,
  Update,
} from '../runtime/contracts';
import type { Output, Select } from '../syntax/statement-tree';
import type { EplEvent } from '../types';
import { type Code, declareFrame, generate, js, lines, literal, NOTHING } from '../values/code';
import { NONE } from '../values/lists';
import type { Groups, Level } from './groups';
import type { Input } from './layout';
import { compileOutput } from './output';
import { compilePlan, type Plan } from './plan';
import { openGroups, type Rows } from './processors';
import { type Form, Steps } from './steps';
import { type UpdateOne, withOne } from '../values/updates';

type Open = (host: Host, update: Update<Input>) => Running<Input>;

/** What the code of a select is given in each partition. */
type Given = [emit: Update<EplEvent>, groups: Groups | undefined, total: unknown, all: unknown[]];
type ListenerOf<Listener> = (one: UpdateOne<Input> | undefined, ...given: Given) => Listener;
type Feed = (host: Host, ...given: Given) => Partial<Running<Input>>;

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
  const [level] = levels.length === 1 ? levels : [];
  const around = (process: Code): Code =>
    js`const rows = { inserted: ${NONE}, removed: ${NONE} }; { ${process} } { ${delivery} }`;
  const listener = <Listener>(parameters: Code, body: Code): ListenerOf<Listener> =>
    generate(parameters, body, js`one, emit, groups, total, all`);
  const processIn = (form: Form): Code => new Steps(plan, level as Level, form, true).process();
  const ofLevel = (each: Level, index: number): Code => {
    const process = generate(js`groups, inserted, removed, rows`, new Steps(plan, each).process());
    return js`${process}(all[${literal(index)}], inserted, removed, rows);`;
  };
  const feedFrom = (onEach: NonNullable<BareSource['onEach']>): Feed => {
    const where = bare?.where ? js`if (!${codeOf(bare.where)}) return;` : NOTHING;
    const each = listener<(event: EplEvent) => void>(
      js`input`,
      js`${declareFrame([js`input`])} ${where} ${around(processIn('entry'))}`,
    );
    return (host, ...given) => onEach(host, each(undefined, ...given));
  };
  const feedUpdates = (): Feed => {
    const oneIn =
      level && bare && listener<UpdateOne<Input>>(js`entering, leaving`, around(processIn('one')));
    const asOne = js`if (inserted.length === 1 && removed.length === 1) return one(inserted[0], removed[0]);`;
    const listsIn = listener<Update<Input>>(
      js`inserted, removed`,
      js`${oneIn ? asOne : NOTHING} ${around(level ? processIn('lists') : lines(levels.map(ofLevel)))}`,
    );
    return (host, ...given) => {
      const one = oneIn?.(undefined, ...given);
      return open(host, withOne(listsIn(one, ...given), one));
    };
  };
  const feed = level && bare?.onEach ? feedFrom(bare.onEach) : feedUpdates();
  return {
    open(host, emit) {
      const all = levels.map((each) => openGroups(plan, each, host));
      const input = feed(host, emit, all[0], all[0]?.total, all);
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
