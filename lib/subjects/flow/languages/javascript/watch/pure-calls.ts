// Calls on a flow's live values, refused wherever they could run the flow's own code.
import { types } from 'node:util';
import { primitive, unknown } from '../../../analysis/terms/term';
import { contextObjects } from '../../../runtime/sandbox';
import { knownCall } from '../calls';

const builtInNames = new WeakMap<object, string | undefined>();

const DATE_READER =
  /^(get(UTC)?(FullYear|Month|Date|Day|Hours|Minutes|Seconds|Milliseconds)|getTime|toISOString)$/;

/** Whether a call by this name may turn out to be pure. `callPurely` has the last word. */
export const mayBePure = (name: string): boolean =>
  knownCall(name).pure !== undefined || /^(get|has|now)$/.test(name) || DATE_READER.test(name);

function builtInName(callee: object): string | undefined {
  if (!builtInNames.has(callee)) {
    const source = Function.prototype.toString.call(callee);
    builtInNames.set(callee, /^function (\w+)\(\) \{ \[native code\] \}$/.exec(source)?.[1]);
  }
  return builtInNames.get(callee);
}

export function callPurely(callee: unknown, receiver: unknown, values: unknown[]): unknown {
  if (typeof callee !== 'function') return unknown();
  const apply = (): unknown => Reflect.apply(callee, receiver, values);
  const name = builtInName(callee) ?? '';
  if (name === 'isArray') return apply();
  values.forEach(primitive);
  if (callee === Date.now) return apply();
  if (contextObjects.has(receiver as object))
    return callee.name === 'get' && values.length > 0 ? apply() : unknown();
  if (DATE_READER.test(name) && types.isDate(receiver)) return apply();
  if ((name === 'has' || name === 'get') && (types.isSet(receiver) || types.isMap(receiver))) return apply();
  const { pure } = knownCall(name);
  if (!pure || types.isProxy(receiver)) return unknown();
  if (name === 'test') {
    // A pattern with either flag remembers where it last matched.
    if (!types.isRegExp(receiver) || receiver.global || receiver.sticky) return unknown();
  } else if (pure === 'method' && !(Array.isArray(receiver) && name.startsWith('in'))) {
    primitive(receiver);
  }
  return apply();
}
