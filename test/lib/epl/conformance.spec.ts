import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { createEngine } from '../../../lib/epl';
import { rowToJson } from '../../../lib/epl/json';
import { fromTagged } from '../../../lib/events/tagged';
import { InputError } from '../../../lib/input/input-error';
import { fromRoot, parseLines } from '../../support/paths';

const FOLDER = fromRoot('test/cases/epl');

function rowsOf(text, scenario = []) {
  const rows = [];
  const engine = createEngine(
    { name: 'case.epl', text },
    {
      onRows({ name: channel }, inserted, removed) {
        if (!channel.startsWith('q')) return;
        for (const row of inserted) rows.push({ time: engine.time, channel, data: rowToJson(row) });
        for (const row of removed)
          rows.push({ time: engine.time, channel, data: rowToJson(row), removed: true });
      },
    },
  );
  for (const { time, channel, data } of scenario) {
    engine.advance(time);
    if (channel) engine.send(channel, fromTagged(data));
  }
  return rows;
}

/** Keys in order, and fractions to ten digits. */
function canonical(_key, value) {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? value : Number(value.toPrecision(10));
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function comparable(rows, ordered) {
  const texts = rows.map((row) => JSON.stringify(row, canonical));
  return ordered ? texts : texts.sort();
}

describe('EPL against the answers of Esper 9', () => {
  for (const file of fs.readdirSync(FOLDER)) {
    describe(path.parse(file).name, () => {
      for (const { name, epl, scenario, expected, ordered, error } of parseLines(
        fs.readFileSync(path.join(FOLDER, file), 'utf8'),
      )) {
        it(name, () => {
          if (error)
            assert.throws(
              () => rowsOf(epl),
              (thrown) => thrown instanceof InputError && thrown.place.column > 0,
            );
          else assert.deepEqual(comparable(rowsOf(epl, scenario), ordered), comparable(expected, ordered));
        });
      }
    });
  }
});
