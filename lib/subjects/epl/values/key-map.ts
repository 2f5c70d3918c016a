/** A smaller Map is searched quickly enough, and there may be one for each of many groups. */
const LEAST_INDEXED = 6;

/** V8 reads a text that begins with a digit as a possible array index, which is slow. */
function isName(key: unknown): key is string {
  return typeof key === 'string' && key.length > 0 && (key.charCodeAt(0) - 48) >>> 0 > 9;
}

/** A Map for keys that are looked up at each event. V8 finds a text twice as fast among an object's properties. */
export class KeyMap<Key, Item extends object | string> extends Map<Key, Item> {
  private byName: Record<string, Item | undefined> | undefined = undefined;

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
    if (this.byName !== undefined && isName(key)) delete this.byName[key];
    return super.delete(key);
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
    for (const [key, item] of this) if (isName(key)) byName[key] = item;
  }
}
