/** As `{ ...data }`, to which V8 is several times slower to add a property. */
export function shallowCopy<Data extends object>(data: Data): Data {
  return Object.hasOwn(data, '__proto__') ? { ...data } : Object.assign({}, data);
}
