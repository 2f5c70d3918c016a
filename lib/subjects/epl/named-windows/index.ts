import { CompileError } from '../errors';
import type { CompiledStatement, Compiler, Update } from '../runtime/contracts';
import { compileColumns } from '../select/columns';
import { slotFor } from '../sources/stream';
import type { Name } from '../syntax/expression-tree';
import type { Statement } from '../syntax/statement-tree';
import type { EplEvent, EplType, EventType } from '../types';
import { compileViews } from '../windows';
import { DeclaredWindow, Store } from '../sources/named-window-store';
import { NONE } from '../values/lists';

export { compileOnWindow } from './reactions';

type CreateWindow = Statement & { kind: 'window' };

function shapeOf(
  { fields, like, columns }: CreateWindow,
  compiler: Compiler,
): Pick<EventType, 'properties' | 'open' | 'times'> {
  if (fields) {
    const properties = new Map<string, EplType>();
    for (const { name, type } of fields) {
      if (properties.has(name.text)) throw new CompileError(`there is already a property ${name.text}`, name);
      properties.set(name.text, compiler.types.resolve(type));
    }
    return { properties, open: false };
  }
  const model = compiler.eventType(like as Name);
  if (compiler.windows.get(model.name)?.isTable)
    throw new CompileError('a named window cannot be made like a table', like as Name);
  if (!columns) return model;
  const slots = [slotFor(0, [model.name], model)];
  return compileColumns(columns, { ...compiler.scope, slots }, slots).type;
}

export function compileCreateWindow(statement: CreateWindow, compiler: Compiler): CompiledStatement {
  const { name } = statement;
  if (compiler.types.get(name.text))
    throw new CompileError(`there is already a stream called ${name.text}`, name);
  const { properties, open, times } = shapeOf(statement, compiler);
  const type = compiler.types.define(name, new Map(properties), open);
  type.times = times;
  if (statement.like && !statement.columns) type.model = compiler.types.get(statement.like.text);
  const views = statement.views[0] && compileViews(statement.views, type, compiler, statement.retain);
  if (!views || views.derived) {
    throw new CompileError(
      'a named window needs a window such as #keepall, and cannot have statistics',
      statement,
    );
  }
  const batches = views.windows.some((window) => window.batch && !window.choosy);
  const window = new DeclaredWindow(type, compiler.context, () => new Store(!batches));
  compiler.windows.set(name.text, window);
  // Such a window makes room for a key that it has already.
  const replaces = statement.views.some((view) =>
    /^(unique|firstunique|rank|lastevent)$/.test(view.name.text),
  );
  const arrivals = { type, slot: 0, keys: [], rest: undefined };
  return {
    open(host, emit) {
      const store = window.storeIn(host);
      const changed: Update<EplEvent> = (inserted, removed) => {
        store.changed(inserted, removed);
        if (!store.silent) emit(inserted, removed);
      };
      const view = views.open(host, changed);
      store.view = view;
      const subscription = host.subscribe(arrivals, [null], (event) => {
        if (!replaces) store.unique.check([event], NONE);
        if (!view.swap) return view.update([event], NONE);
        const gone = view.swap(event);
        changed([event], gone === undefined ? NONE : [gone]);
      });
      return {
        persist: (archive) => store.persist(archive),
        cancel() {
          subscription.cancel();
          view.cancel();
          store.view = undefined;
        },
      };
    },
  };
}
