import { InputError } from '../base/input/input-error';
import type { DecimalMark } from './options';
import { quoted, type Column, type Table } from './table';

const MAX_LENGTH = 400;

// Groups are of three digits, or in India of two before the last three.
// In 1.5e 17, a device sent the plus in a URL, where it means a space.
const pattern = (mark: string, group: string): RegExp =>
  new RegExp(
    `^[+\\-−]?(?:(?:\\d+|[1-9]\\d{0,2}(?:[${group}'’ \\u00a0\\u202f]\\d{3})+|[1-9]\\d?(?:,\\d\\d)+,\\d{3}(?=\\.|$))(?:[${mark}]\\d+)?|[${mark}]\\d+)(?:[eE][+ -]?\\d+)?$`,
  );
const NUMBER = { point: pattern('.', ','), comma: pattern(',', '.') };

function fits(text: string, mark: DecimalMark): boolean {
  return text.length <= MAX_LENGTH && NUMBER[mark].test(text);
}

export function looksNumeric(text: string): boolean {
  return fits(text, 'point') || fits(text, 'comma');
}

export function readNumber(text: string, mark: DecimalMark): number | undefined {
  if (!fits(text, mark)) return undefined;
  const plain = mark === 'point' ? text : text.replaceAll('.', '').replace(',', '.');
  const number = Number(plain);
  return Number.isNaN(number) ? Number(plain.replace('−', '-').replace(/[^\d.e+-]/gi, '')) : number;
}

/** A number's digits as they are, with a decimal point and no separators between thousands. */
export function plainNumber(text: string, mark: DecimalMark): string | undefined {
  if (!fits(text, mark)) return undefined;
  return text
    .replace(mark === 'point' ? /[,'’\s]/g : /[.'’\s]/g, '')
    .replace(',', '.')
    .replace('−', '-');
}

export function notFinite(text: string): number | undefined {
  const [, sign, name] = /^([+-]?)(nan|inf|infinity)$/i.exec(text) ?? [];
  if (name === undefined) return undefined;
  return name.toLowerCase() === 'nan' ? NaN : Number(`${sign}Infinity`);
}

/** Whether so few odd values among so many numbers are garbled readings, and do not make it a column of text. */
export function areStrays(odd: number, numbers: number): boolean {
  return odd * 4 <= numbers;
}

/** The first row whose number can only have that mark, and the first that could have either. */
type Evidence = Partial<Record<DecimalMark | 'either', number>>;

/** Decides each column's decimal mark: from its own numbers, or failing that from the other columns'. */
export class DecimalMarks {
  private readonly evidence = new Map<Column, Evidence>();
  private inFile?: DecimalMark[];

  constructor(
    private readonly table: Table,
    private readonly chosen?: DecimalMark,
  ) {}

  of(column: Column): DecimalMark {
    const { point, comma, either } = this.evidenceIn(column);
    if (point !== undefined && comma !== undefined) {
      const [first, second] = [Math.min(point, comma), Math.max(point, comma)];
      const other = `${quoted(column.cells.at(first))} on line ${this.table.placeOf(first).line ?? first + 1}`;
      this.refuse(
        column,
        second,
        `has another decimal mark than ${other}; make them agree, or name the column in --text-fields`,
      );
    }
    if (point !== undefined) return 'point';
    if (comma !== undefined) return 'comma';
    if (either === undefined) return 'point';
    if (this.chosen) return this.chosen;
    const [only, other] = this.marksInFile();
    if (only && !other) return only;
    const text = String(column.cells.at(either));
    if (this.table.pointByDefault && !text.includes(',')) return 'point';
    const readings = `${readNumber(text, 'point')} or ${readNumber(text, 'comma')}`;
    return this.refuse(column, either, `could be ${readings}; give --decimal point or --decimal comma`);
  }

  hasOnlyCommas(column: Column): boolean {
    const { point, comma } = this.evidenceIn(column);
    return point === undefined && (comma !== undefined || this.chosen === 'comma');
  }

  private marksInFile(): DecimalMark[] {
    return (this.inFile ??= (['point', 'comma'] as const).filter((mark) =>
      this.table.columns.some((column) => this.evidenceIn(column)[mark] !== undefined),
    ));
  }

  private evidenceIn(column: Column): Evidence {
    const known = this.evidence.get(column);
    if (known) return known;
    let found: Evidence = {};
    let [numbers, codes] = [0, 0];
    for (let row = 0; row < column.cells.length; row += 1) {
      const cell = column.cells.at(row);
      if (typeof cell !== 'string' || !/[.,]/.test(cell)) continue;
      const [point, comma] = [fits(cell, 'point'), fits(cell, 'comma')];
      if (point || comma) found[point && comma ? 'either' : point ? 'point' : 'comma'] ??= row;
      else if (/\d/.test(cell)) codes += 1;
      if (point || comma) numbers += 1;
    }
    // Addresses and versions, such as 10.100.200.250 beside 10.0.0.1, prove nothing.
    if (!areStrays(codes, numbers)) found = {};
    this.evidence.set(column, found);
    return found;
  }

  private refuse(column: Column, row: number, reason: string): never {
    throw new InputError(
      `${quoted(column.cells.at(row))} in ${quoted(column.name)} ${reason}`,
      this.table.placeOf(row),
    );
  }
}
