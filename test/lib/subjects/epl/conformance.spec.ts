import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { rowsOf, textOfRow } from '../../../../bench/epl/rows';
import { InputError } from '../../../../lib/base/input/input-error';
import { fromRoot, parseLines } from '../../../support/paths';

const FOLDER = fromRoot('test/cases/epl');

function comparable(rows, ordered) {
  const texts = rows.map(textOfRow);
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
          else
            assert.deepEqual(
              comparable(rowsOf(epl, scenario).expected, ordered),
              comparable(expected, ordered),
            );
        });
      }
    });
  }
});
