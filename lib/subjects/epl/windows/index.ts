import { CompileError } from '../errors';
import type { Compiler } from '../runtime/contracts';
import type { Stream, View } from '../syntax/statement-tree';
import type { EplEvent, EventType } from '../types';
import { BatchIntersection, Intersection, Union } from './combined';
import { DATA_WINDOWS, type DataWindow } from './data-windows';
import { compileCopied, compileDerived, DERIVED_VIEWS } from './derived';
import { Ages } from '../runtime/ages';
import { GroupedWindow, type OpenGroup, SwappingGroups } from './grouped';
import { Parameters } from './parameters';
import type { OpenView, OpenWindow } from './window';
import { generate, js } from '../values/code';
import { propertyCode, recordCode } from '../values/records';

interface Stage {
  type: EventType;
  open: OpenWindow;
}

export interface CompiledViews extends Stage {
  /** The data windows among them. */
  windows: DataWindow[];
  /** Whether one of them gives rows of statistics in place of the events. */
  derived: boolean;
}

const GROUPING = { namespace: 'std', usage: '(key, …)' };
const VIEWS = new Map<string, { namespace: string; usage: string }>(
  Object.entries({ ...DATA_WINDOWS, ...DERIVED_VIEWS, groupwin: GROUPING, merge: GROUPING }),
);

function parametersOf(view: View, type: EventType, compiler: Compiler): Parameters {
  const name = view.name.text;
  const known = VIEWS.get(name);
  if (!known) {
    throw new CompileError(
      `there is no window called "${name}". There are: ${[...VIEWS.keys()].join(', ')}`,
      view,
    );
  }
  if (view.namespace !== undefined && view.namespace !== known.namespace) {
    throw new CompileError(`there is no window called "${view.namespace}:${name}": write #${name}`, view);
  }
  return new Parameters(view, known.usage, type, compiler.scope, compiler.variables);
}

function dataWindow(view: View | undefined): DataWindow | undefined {
  return view && Object.hasOwn(DATA_WINDOWS, view.name.text) ? DATA_WINDOWS[view.name.text] : undefined;
}

function compileWindows(
  views: View[],
  type: EventType,
  compiler: Compiler,
  retain: Stream['retain'],
): OpenWindow {
  const kinds = views.map((view) => dataWindow(view) as DataWindow);
  const windows = views.map((view, index) => {
    const kind = kinds[index] as DataWindow;
    const parameters = parametersOf(view, type, compiler);
    parameters.expect(...kind.takes);
    return kind.compile(parameters);
  });
  if (windows.length === 1) return windows[0] as OpenWindow;
  const choosy = kinds.some((kind) => kind.choosy);
  if (retain === 'union') {
    // In Esper's unions, these two cannot let an event go early.
    const forgetful = views.flatMap(({ name }, index) =>
      /^(time|length)_batch$/.test(name.text) ? [] : index,
    );
    return (host, output) => new Union(host, output, windows, choosy, forgetful);
  }
  const batch = kinds.findIndex((kind) => kind.batch);
  if (batch < 0) return (host, output) => new Intersection(host, output, windows, choosy);
  const another = views.find((_, index) => index > batch && kinds[index]?.batch);
  if (another) throw new CompileError('a stream can have only one batch window', another);
  return (host, output) => new BatchIntersection(host, output, windows, batch);
}

function chain(first: Stage | undefined, second: Stage): Stage {
  if (!first) return second;
  return {
    type: second.type,
    open(host, output): OpenView {
      const after = second.open(host, output);
      const before = first.open(host, (inserted, removed) => after.update(inserted, removed));
      return {
        update: (inserted, removed) => before.update(inserted, removed),
        contents: () => after.contents(),
        cancel() {
          before.cancel();
          after.cancel();
        },
        persist(archive) {
          before.persist(archive);
          after.persist(archive);
        },
      };
    },
  };
}

/** A group's rows of statistics carry its keys too. */
function withKeys(inner: Stage, parameters: Parameters): { type: EventType; open: OpenGroup } {
  if (inner.type === parameters.type) return inner;
  const keys = [...compileCopied(parameters.args, parameters)].filter(
    ([name]) => !inner.type.properties.has(name),
  );
  const properties = new Map([
    ...inner.type.properties,
    ...keys.map(([name, key]) => [name, key.type] as const),
  ]);
  const cells = [...properties.keys()].map(
    (name) => js`${propertyCode(inner.type.properties.has(name) ? js`row` : js`values`, name)} ?? null`,
  );
  const extend = generate<(row: EplEvent, values: EplEvent | undefined) => EplEvent>(
    js`row, values`,
    js`return ${recordCode([...properties.keys()], cells)};`,
  );
  return {
    type: { ...inner.type, properties },
    open(host, output, first): OpenView {
      let values = first && Object.fromEntries(keys.map(([name, key]) => [name, key.evaluate([first])]));
      // A row has to leave as the same object that entered.
      let last: { row: EplEvent; labelled: EplEvent } | undefined;
      const earlier = new Map<EplEvent, EplEvent>();
      const label = (row: EplEvent): EplEvent => {
        const known = last?.row === row ? last.labelled : earlier.size > 0 ? earlier.get(row) : undefined;
        if (known) return known;
        if (last) earlier.set(last.row, last.labelled);
        last = { row, labelled: extend(row, values) };
        return last.labelled;
      };
      const forget = (row: EplEvent): void => {
        if (last?.row === row) last = undefined;
        else earlier.delete(row);
      };
      const view = inner.open(host, (inserted, removed) => {
        const leaving = removed.map(label);
        const isReplaced = inserted.length === 1 && removed.length === 1 && inserted[0] !== removed[0];
        if (isReplaced) removed.forEach(forget);
        const entering = inserted.map(label);
        if (!isReplaced) removed.forEach(forget);
        output(entering, leaving);
      });
      return {
        update: (inserted, removed) => view.update(inserted, removed),
        contents: () => view.contents().map(label),
        cancel: () => view.cancel(),
        persist(archive) {
          values = archive.value(values);
          last = archive.value(last);
          archive.map(earlier);
          view.persist(archive);
        },
      };
    },
  };
}

function compileChain(views: View[], input: EventType, compiler: Compiler, retain: Stream['retain']): Stage {
  let stage: Stage | undefined;
  for (let index = 0; index < views.length;) {
    const type = stage?.type ?? input;
    const view = views[index] as View;
    const parameters = parametersOf(view, type, compiler);
    const derived = DERIVED_VIEWS[view.name.text];
    let end = index + 1;
    if (derived) {
      stage = chain(stage, compileDerived(derived, parameters));
    } else if (dataWindow(view)) {
      while (dataWindow(views[end])) end++;
      stage = chain(stage, { type, open: compileWindows(views.slice(index, end), type, compiler, retain) });
    } else {
      const place = view.name.text === 'merge' ? 'after #groupwin and a window' : 'first among the windows';
      throw new CompileError(`#${view.name.text} can come only once, ${place}`, view);
    }
    index = end;
  }
  return stage as Stage;
}

function compileGrouped(views: View[], type: EventType, compiler: Compiler, retain: Stream['retain']): Stage {
  const parameters = parametersOf(views[0] as View, type, compiler);
  parameters.expect(1, Infinity);
  const merge = views.findIndex((view) => view.name.text === 'merge');
  const [inside, after] = merge < 0 ? [views.slice(1), []] : [views.slice(1, merge), views.slice(merge + 1)];
  if (inside.length === 0) {
    throw new CompileError(
      '#groupwin needs a window after it, as in #groupwin(id)#length(10)',
      parameters.view,
    );
  }
  const key = parameters.key();
  const group = withKeys(compileChain(inside, type, compiler, retain), parameters);
  const { reclaim } = compiler.hints;
  const Kind = inside.length === 1 && dataWindow(inside[0])?.swaps ? SwappingGroups : GroupedWindow;
  const grouped: Stage = {
    type: group.type,
    open: (host, output) => new Kind(host, output, key, group.open, reclaim && new Ages(host, reclaim)),
  };
  return after.length === 0 ? grouped : chain(grouped, compileChain(after, group.type, compiler, retain));
}

/** There has to be at least one view. */
export function compileViews(
  views: View[],
  type: EventType,
  compiler: Compiler,
  retain?: Stream['retain'],
): CompiledViews {
  const compile = views[0]?.name.text === 'groupwin' ? compileGrouped : compileChain;
  return {
    ...compile(views, type, compiler, retain),
    windows: views.flatMap((view) => dataWindow(view) ?? []),
    derived: views.some((view) => view.name.text in DERIVED_VIEWS),
  };
}
