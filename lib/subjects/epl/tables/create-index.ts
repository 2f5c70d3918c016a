// `create index`. Each statement makes the indexes that it needs anyway, so only `unique` has an effect.
import { CompileError, unsupported } from '../errors';
import { suggestion } from '../expressions/names';
import type { CompiledStatement, Compiler } from '../runtime/contracts';
import { windowNamed } from '../sources/named-window-store';
import { persistNothing } from '../state/archive';
import type { Statement } from '../syntax/statement-tree';

export function compileCreateIndex(
  statement: Statement & { kind: 'index' },
  compiler: Compiler,
): CompiledStatement {
  const { index, on, unique, columns } = statement;
  const window = windowNamed(on, compiler);
  if (!window) throw new CompileError(`there is no named window or table called ${on.text}`, on);
  if (window.context !== compiler.context) throw new CompileError(`${on.text} is not in this context`, on);
  if (window.indexNames.has(index.text))
    throw new CompileError(`there is already an index ${index.text}`, index);
  window.indexNames.add(index.text);
  const { properties, open } = window.type;
  const names = columns.map(({ name }) => name.text);
  for (const [place, { name, method }] of columns.entries()) {
    if (!open && !properties.has(name.text))
      throw new CompileError(
        `${on.text} has no property '${name.text}'${suggestion(name.text, [...properties.keys()])}`,
        name,
      );
    if (names.indexOf(name.text) < place) throw new CompileError(`the index has ${name.text} twice`, name);
    if (!method || /^hash$/i.test(method.text)) continue;
    if (!/^btree$/i.test(method.text)) throw unsupported(`an index of the kind ${method.text}`, method);
    if (unique) throw new CompileError('a unique index cannot have btree columns', method);
  }
  return {
    open(host) {
      if (unique) window.storeIn(host).unique.add(index.text, names);
      return { cancel() {}, persist: persistNothing };
    },
  };
}
