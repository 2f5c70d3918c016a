import { isJsonObject, type Json } from '../../base/input/json';
import { LIMITS } from '../definition';
import { isRecord } from '../output/json';
import { compareDecimals, decimalOf, placesOf, toUnits } from '../shapes/decimal';

export const MAX_DISTINCT = 32;
const MAX_FIELDS = 1000;
/** More decimals than these are the noise of binary arithmetic. */
const MAX_PLACES = 8;

/** What a run of numbers has been. */
export class Numbers {
  count = 0;
  places = 0;
  min = '0';
  max = '0';
  first = '0';
  /** The difference between neighbours, for as long as it stays the same. */
  step?: bigint;
  private last = 0n;

  add(text: string): void {
    const whole = toUnits(text, 0, 'down');
    this.places = Math.min(MAX_PLACES, Math.max(this.places, placesOf(text)));
    if (this.count === 0) this.min = this.max = this.first = text;
    else if (this.count === 1) this.step = whole - this.last;
    else if (this.step !== whole - this.last) this.step = undefined;
    if (compareDecimals(text, this.min) < 0) this.min = text;
    if (compareDecimals(text, this.max) > 0) this.max = text;
    this.last = whole;
    this.count += 1;
  }
}

/** What a run of texts has been. */
export class Texts {
  count = 0;
  /** Stops growing one past MAX_DISTINCT. */
  readonly distinct = new Set<string>();
  earliest = '';
  latest = '';
  readonly lengths = new Set<number>();
  /** The characters seen at each place. */
  readonly columns: Set<string>[] = [];

  add(text: string): void {
    if (this.distinct.size <= MAX_DISTINCT) this.distinct.add(text);
    if (this.count === 0 || text < this.earliest) this.earliest = text;
    if (text > this.latest) this.latest = text;
    this.lengths.add(text.length);
    for (const [index, character] of text.slice(0, 64).split('').entries())
      (this.columns[index] ??= new Set()).add(character);
    this.count += 1;
  }
}

/** A summary of every value seen at one place in a recording. Its size does not grow with their number. */
export class Observations {
  /** The values that a definition can describe. */
  count = 0;
  records = 0;
  hasLists = false;
  readonly fields = new Map<string, Observations>();
  readonly numbers = new Numbers();
  readonly quotedNumbers = new Numbers();
  readonly texts = new Texts();
  readonly truths = new Set<boolean>();

  add(value: Json, depth = 0): void {
    const isTagged = isJsonObject(value) && ['$buffer', '$number'].some((tag) => tag in value);
    if (Array.isArray(value) || isTagged || depth > LIMITS.nesting / 4) this.hasLists = true;
    else if (isJsonObject(value) && typeof value.$date === 'string') this.add(value.$date, depth);
    else if (value !== null) {
      this.count += 1;
      if (isRecord(value)) this.addRecord(value, depth);
      else if (typeof value === 'boolean') this.truths.add(value);
      else if (typeof value !== 'string') this.numbers.add(decimalOf(value) ?? '0');
      else if (/^-?(0|[1-9]\d{0,30})(\.\d{1,30})?$/.test(value)) this.quotedNumbers.add(value);
      else this.texts.add(value);
    }
  }

  private addRecord(record: Record<string, Json>, depth: number): void {
    this.records += 1;
    for (const [name, value] of Object.entries(record)) {
      if (!this.fields.has(name) && this.fields.size < MAX_FIELDS) this.fields.set(name, new Observations());
      this.fields.get(name)?.add(value, depth + 1);
    }
  }
}
