/** A smaller Map is searched quickly enough, and there may be one for each of many groups. */
const LEAST_INDEXED = 6;
const LEAST_EMPTIED = 64;
/** A name outlasts its entry, and so has to be short. */
const LONGEST_NAME = 128;

/** V8 reads a text that begins with a digit as a possible array index, which is slow. */
function isName(key: unknown): key is string {
  if (typeof key !== 'string' || key.length === 0 || key.length > LONGEST_NAME) return false;
  return (key.charCodeAt(0) - 48) >>> 0 > 9;
}

/** A Map for keys that are looked up at each event. V8 finds a text twice as fast among an object's properties. */
export class KeyMap<Key, Item extends object | string | number> extends Map<Key, Item> {
  private byName: Record<string, Item | undefined> | undefined = undefined;
  /** A property is only emptied, as deleting it is slow. This counts those. */
  private emptied = 0;

  override get(key: Key): Item | undefined {
    const { byName } = this;
    return byName !== undefined && isName(key) ? byName[key] : super.get(key);
  }

  override has(key: Key): boolean {
    return this.get(key) !== undefined;
  }

  override set(key: Key, item: Item): this {
    super.set(key, item);
    if (!isName(key)) return this;
    if (this.byName !== undefined) this.byName[key] = item;
    else if (this.size >= LEAST_INDEXED) this.indexNames();
    return this;
  }

  override delete(key: Key): boolean {
    if (!super.delete(key)) return false;
    if (this.byName === undefined || !isName(key)) return true;
    this.byName[key] = undefined;
    if (++this.emptied > 4 * this.size + LEAST_EMPTIED) this.indexNames();
    return true;
  }

  deleteAll(isUnwanted: (item: Item) => boolean): void {
    const { size } = this;
    this.forEach((item, key) => isUnwanted(item) && super.delete(key));
    if (this.size < size && this.byName !== undefined) this.indexNames();
  }

  override clear(): void {
    this.byName = undefined;
    super.clear();
  }

  private indexNames(): void {
    // With no prototype, `__proto__` and `constructor` are names like any other.
    const byName = (this.byName = Object.create(null) as Record<string, Item | undefined>);
    this.emptied = 0;
    this.forEach((item, key) => isName(key) && (byName[key] = item));
  }
}
