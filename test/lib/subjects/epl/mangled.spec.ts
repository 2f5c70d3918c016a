import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { createEngine } from '../../../../lib/subjects/epl';
import { seededRandom } from '../../../../lib/base/random/seeded';
import { fromTagged } from '../../../../lib/base/events/tagged';
import { InputError } from '../../../../lib/base/input/input-error';
import { CutOff, TimeLimit } from '../../../../app/node-logic/shared/time-limit';
import { fromRoot, parseLines } from '../../../support/paths';

const ROUNDS = Number(process.env.MANGLED_ROUNDS ?? 4000);
const MAX_INSTANTS = 2000;
/** Mocha cannot stop a loop, nor say which text caused it. */
const HANG_MS = 10_000;
const FOLDER = fromRoot('test/cases/epl');
const cases = fs
  .readdirSync(FOLDER)
  .filter((name) => name.endsWith('.jsonl') && !name.startsWith('found-'))
  .flatMap((name) => parseLines(fs.readFileSync(path.join(FOLDER, name), 'utf8')));

const wordsOf = (text) => text.match(/\s*(?:'[^']*'|[\w.]+|->|[<>!]=|\S)/g);
const ODD = "0 -1 1e308 9223372036854775807 0.0001 null '' * {} ` \\ \0 😀 __proto__ constructor".split(' ');
const kindOf = (word) => (/^\s*[\d']/.test(word) ? 'constant' : /\w/.test(word) ? 'word' : 'symbol');
/** The words of a TypeError or a RangeError, should the engine report its own fault as the query's. */
const OWN_FAULT =
  /(?<!zero is )undefined|is not (a function|iterable)|Cannot (read|convert|mix)|call stack|Invalid/;

function mangle(text, random) {
  const below = (count) => Math.floor(random() * count);
  const pick = (items) => items[below(items.length)];
  // Mostly past the schemas, where a change more often still compiles. Sometimes with none.
  const schemas = /^(\s*create schema[^;]*;)*/i.exec(text)[0];
  const choice = random();
  const words = wordsOf(choice < 0.1 ? text : text.slice(schemas.length)) ?? [];
  for (let edits = 1 + below(2); edits > 0; edits--) {
    const at = below(words.length);
    const others = wordsOf(pick(cases).epl);
    const from = below(others.length);
    const alike = words.filter((word) => kindOf(word) === kindOf(words[at] ?? ''));
    const constant = words.findIndex((word, index) => index >= at && kindOf(word) === 'constant');
    pick([
      () => words.splice(at, 1 + below(3)),
      () => words.splice(at, 0, ...words.slice(at, at + 1 + below(5))),
      () => words.splice(at, below(3), ...others.slice(from, from + 1 + below(6))),
      () => words.splice(at, 1, ` ${pick(ODD)}`),
      () => words.splice(at, 1, ` ${pick(alike) ?? ''}`),
      () => words.splice(constant, 1, ` ${pick(ODD)}`),
    ])();
  }
  return (choice >= 0.1 && choice < 0.75 ? schemas : '') + words.join('');
}

/** Whether the text compiled. Throws anything but an error that points into it. */
function survives(text, scenario = []) {
  let engine;
  try {
    const onError = (message) => assert.doesNotMatch(message, OWN_FAULT);
    engine = createEngine({ name: 'query', text }, { onRows: () => undefined, onError, maxRetained: 5000 });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { line, column } = error.place;
    assert.ok(column >= 1 && column <= text.split('\n')[line - 1].length + 1);
    assert.doesNotMatch(error.reason, OWN_FAULT);
    return false;
  }
  let instants = 0;
  for (const { time, channel, data } of scenario) {
    while (engine.nextTimer() <= time && instants++ < MAX_INSTANTS) engine.advance(engine.nextTimer());
    if (instants > MAX_INSTANTS) break;
    engine.advance(time);
    try {
      if (channel) engine.send(channel, fromTagged(data));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return true;
}

describe('mangled EPL', () => {
  it('is refused with a position, or runs', function () {
    this.timeout(ROUNDS * 30);
    const random = seededRandom(Number(process.env.MANGLED_SEED ?? 1), 'mangled');
    const crashes = new Map();
    let compiled = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const { epl, scenario } = cases[round % cases.length];
      const text = mangle(epl, random);
      try {
        compiled += Number(new TimeLimit(HANG_MS).compute(() => survives(text, scenario)));
      } catch (error) {
        crashes.set(error instanceof CutOff ? text : error.stack.split('\n').slice(0, 4).join('\n'), text);
      }
    }
    assert.deepEqual([...crashes], []);
    assert.ok(compiled > ROUNDS / 40 && compiled < ROUNDS / 2, `${compiled} of ${ROUNDS} compiled`);
  });

  it("runs the deepest text that the parser's limits let through", () => {
    const events = [1, 2, 3].map((a) => ({ time: a, channel: 'T', data: { a, s: 'x' } }));
    const deep = (open, core, close) => open.repeat(98) + core + close.repeat(98);
    for (const text of [
      `select ${deep('(', 'a+'.repeat(1000) + 'a', ')')} from T`,
      `select sum(${'a*'.repeat(999)}a) from T(${'a=1 or '.repeat(499)}a=2)#length(2)`,
      `select s${'.trim()'.repeat(1000)} from T`,
      `select ${deep('coalesce(a,', 'a', ')')} from T`,
      `select * from pattern [${deep('(', 'T -> '.repeat(1000) + 'T', ')')}]`,
      `select * from pattern [${'T and '.repeat(1000)}T]`,
    ]) {
      assert.ok(survives(text, events), text.slice(0, 60));
    }
  });
});
