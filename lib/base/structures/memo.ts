/** Keeps the results of a pure function. It forgets them all when it holds `most`. */
export function memoized<Key, Value>(compute: (key: Key) => Value, most = Infinity): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value !== undefined) return value;
    value = compute(key);
    if (known.size >= most) known.clear();
    known.set(key, value);
    return value;
  };
}

/** The same, for keys that come and go: it forgets only the one that was used longest ago. */
export function memoizedLately<Key, Value>(compute: (key: Key) => Value, most: number): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.has(key) ? (known.get(key) as Value) : compute(key);
    known.delete(key);
    if (known.set(key, value).size > most) known.delete(known.keys().next().value as Key);
    return value;
  };
}

/** The same, for as long as the key lives. */
export function memoizedWeakly<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Value);
}
