import assert from 'node:assert/strict';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { DEFAULT_SETTINGS } from '../../../lib/base/events/event';
import { checkScenario } from '../../../lib/base/events/scenario';
import { InputError } from '../../../lib/base/input/input-error';
import { parseInstant } from '../../../lib/base/time/instant';
import { jsonLines } from '../../support/paths';
import { linesOf } from './support';

const RUNS = { seed: 3, numRuns: 300 };
const START = Date.UTC(2024, 0, 20);

const reading = fc.record({
  minute: fc.oneof(fc.nat(3), fc.nat(500_000)),
  level: fc.integer({ min: -99_999_999, max: 99_999_999 }).map((cents) => cents / 100 + 0),
  remark: fc.stringMatching(/^x[a-z,;"\t\n |]{0,6}y$/),
});
const style = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  date: fc.constantFrom(
    "yyyy-MM-dd'T'HH:mm:ssZZ",
    'dd.MM.yyyy HH:mm',
    'M/d/yyyy h:mm a',
    'd MMM yyyy HH:mm',
    'X',
    'x',
  ),
  locale: fc.constantFrom('en', 'de', 'fr', 'de-CH', 'en-IN'),
  title: fc.constantFrom([], ['Tank log'], ['Tank, north; 2024', '']),
  padding: fc.constantFrom('', ' '),
});

function written(readings, { delimiter, newline, date, locale, title, padding }) {
  const quote = (cell) =>
    /["\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
  const rows = readings.map(({ minute, level, remark }) => [
    DateTime.fromMillis(START + minute * 60_000, { zone: 'utc', locale: 'en' }).toFormat(date),
    level.toLocaleString(locale, { minimumFractionDigits: 2 }),
    remark,
  ]);
  const table = [['time', 'level', 'remark'], ...rows].map((row) =>
    row.map(quote).join(padding + delimiter + padding),
  );
  return [...title, ...table].join(newline);
}

describe('properties of an import', () => {
  it('gives the same scenario, stably sorted, however the table is written', () => {
    fc.assert(
      fc.property(fc.array(reading, { maxLength: 12 }), style, (some, how) => {
        // The 20th settles the order of day and month.
        const readings = [...some, { minute: 0, level: 1, remark: 'xy' }];
        const expected = readings
          .toSorted((a, b) => a.minute - b.minute)
          .map(({ minute, level, remark }) => ({
            time: new Date(START + minute * 60_000).toISOString(),
            data: { payload: { level, remark } },
          }));
        const lines = linesOf(written(readings, how));
        assert.deepEqual(lines, expected);
        assert.deepEqual(linesOf(jsonLines(lines)), expected);
      }),
      RUNS,
    );
  });

  it('gives a valid scenario or a message for any text', () => {
    const piece = fc.constantFrom(
      ...',;\t"\n\n {}[]:',
      'ms',
      'time',
      '1',
      '2,5',
      '2024-01-31',
      '8:00',
      '"time":',
      '__proto__',
    );
    fc.assert(
      fc.property(
        fc.constantFrom('', 'ms,v\n', 'time;v\n'),
        fc.array(piece, { maxLength: 14 }),
        (header, pieces) => {
          let lines;
          try {
            lines = linesOf(header + pieces.join(''));
          } catch (error) {
            return assert.ok(error instanceof InputError, error.stack);
          }
          checkScenario({ name: 'imported', text: jsonLines(lines) }, DEFAULT_SETTINGS);
        },
      ),
      { ...RUNS, numRuns: 1500 },
    );
  });
});

describe('the times that an import writes', () => {
  it('are read back as Luxon reads them, and refused if there is no such time', () => {
    const two = (max) => fc.nat(max).map((number) => String(number).padStart(2, '0'));
    const zone = fc.constantFrom('Z', '.123Z', '+05:30', '.999-08:00');
    fc.assert(
      fc.property(
        two(13),
        two(32),
        two(25),
        two(61),
        two(61),
        zone,
        (month, day, hour, minute, second, end) => {
          const text = `2024-${month}-${day}T${hour}:${minute}:${second}${end}`;
          assert.equal(parseInstant(text, 'Europe/Rome'), DateTime.fromISO(text).toMillis() || undefined);
        },
      ),
      { ...RUNS, numRuns: 1000 },
    );
  });
});
