import assert from 'node:assert/strict';
import { shakedown } from '../support/cli';
import { library, readText, storedFiles } from './fixtures';

const stored = storedFiles();

describe('stored marks, version 1', () => {
  async function marksOf(subject) {
    const found = await library.listMarks(stored('project', subject), {
      marks: stored('project/shakedown.marks.yaml'),
    });
    return found.map(({ mark, mutant }) => [
      mutant?.element,
      mutant?.operator,
      mutant?.description,
      mark.note,
    ]);
  }

  it('finds the mutant of each mark in a flow', async () => {
    assert.deepEqual(await marksOf('flows.json'), [
      [
        'reading',
        'InjectValueType',
        '`msg.payload = 15` became `msg.payload = "15"`',
        'The text is compared as a number',
      ],
      ['cold', 'SwitchOperandType', '`< 18` became `< "18"`', 'The text is compared as a number'],
      [
        'power',
        'NumberLiteral',
        '`Math.max(0, 18 - msg.payload)` became `Math.max(-1, 18 - msg.payload)`',
        'Only readings under 18 get here: the difference is positive',
      ],
      ['power', 'DropWire', 'the wire to `debug` was dropped', 'A wrong mark, which a scenario kills'],
    ]);
  });

  it('finds the mutant of a mark in a query', async () => {
    assert.deepEqual(await marksOf('alerts.epl'), [
      ['hot', 'RSC', '`select` became `select distinct`', 'Each delivery has one row'],
    ]);
  });
});

describe('stored shards, version 1', () => {
  it('merges into the whole campaign, with its marks and its report', async () => {
    const { score, results, warnings } = await library.merge([stored('shards')], { out: stored('report') });
    const count = (wanted) => results.filter(({ status }) => status === wanted).length;
    assert.deepEqual([results.length, count('Killed'), count('Survived'), count('Ignored')], [21, 13, 5, 3]);
    assert.equal(score.toFixed(1), ((100 * 13) / 18).toFixed(1));
    assert.match(warnings.join('\n'), /WRONG MARK.*ae64298fb3/);

    const { files } = JSON.parse(readText(stored('report/mutation.json')));
    assert.equal(Object.values(files).flatMap(({ mutants }) => mutants).length, 21);
    assert.match(files['Heater/power.js'].source, /Math\.max\(0, 18 - msg\.payload\)/);
    assert.match(readText(stored('report/index.html')), /The text is compared as a number/);
  });

  it('judges the whole by the least score that the shards hold', async () => {
    const { code, stdout } = await shakedown(['merge', 'shards', '--out', 'judged'], stored());
    assert.match(stdout, /72\.2%/);
    assert.equal(code, 1);
  });
});

describe('the stored state of adaptive tests, version 1', () => {
  it('keeps the bounds of each context, and the history', () => {
    const state = JSON.parse(readText(stored('adaptive/state.json')));
    const tests = library.adaptiveTests(stored('adaptive/pump.yaml'), { state, freeze: true });
    const passes = (amps, season) => tests.judge({ amps, litres: 30, season })[0].verdict.passed;
    // Written: 6 to 10. Learnt in winter: 9.02 to 13.
    assert.deepEqual([passes(12, 'winter'), passes(9, 'winter'), passes(12, 'summer')], [true, false, false]);
    assert.deepEqual(tests.history, state.history);
  });
});
