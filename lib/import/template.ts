import { longDigits } from '../base/input/long-integer';
import { isEmpty, needColumn, quoted, type Column, type Job, type Table } from './table';

const FIELD = /\{\{?([^{}]+)\}\}?/;

/** A text such as `home/{room}/temp`, filled in from each row. */
export interface Template {
  columns: Column[];
  /** Refuses or counts a row that lacks one of the fields. */
  accepts(row: number): boolean;
  of(row: number): string;
}

export function templateOf(text: string, flag: string, table: Table, job: Job): Template {
  const parts = text
    .split(FIELD)
    .map((part, index) => (index % 2 ? needColumn(table, part.trim(), flag) : part));
  const columns = parts.filter((part) => typeof part !== 'string');
  const textAt = ({ cells }: Column, row: number): string | undefined => {
    const cell = cells.at(row);
    return isEmpty(cell) ? undefined : typeof cell === 'object' ? longDigits(cell) : String(cell);
  };
  return {
    columns,
    accepts(row) {
      const lacking = columns.find((column) => textAt(column, row) === undefined);
      if (lacking)
        job.badRow(`${flag}: this row has no text in ${quoted(lacking.name)}; mend it`, () =>
          table.placeOf(row),
        );
      return !lacking;
    },
    of: (row) => parts.map((part) => (typeof part === 'string' ? part : textAt(part, row))).join(''),
  };
}
