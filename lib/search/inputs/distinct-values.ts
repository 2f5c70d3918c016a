import type { Json } from '../../base/input/json';

/** Distinct values in the order that they came, up to a limit. */
export class DistinctValues<Value extends Json> {
  readonly all: Value[] = [];
  private readonly known = new Set<string>();

  constructor(private readonly most = 200) {}

  /** Says whether it was taken. */
  add(value: Value): boolean {
    if (this.all.length >= this.most) return false;
    const key = JSON.stringify(value);
    if (this.known.has(key)) return false;
    this.known.add(key);
    this.all.push(value);
    return true;
  }
}
