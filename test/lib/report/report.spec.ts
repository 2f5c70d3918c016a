import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { InputError } from '../../../lib/base/input/input-error';
import { describeSurvivor, formatSummary, writeReports } from '../../../lib/report';
import { folderWith, fromRoot } from '../../support/paths';
import { campaignOf, resultOf } from './campaign';

const SCHEMA = 'node_modules/mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json';
const read = (file) => fs.readFileSync(file, 'utf8');
const write = (campaign) => writeReports(campaign, path.join(folderWith(), 'new', 'folder'));
const many = (count, status, mutant = () => ({})) =>
  Array.from({ length: count }, (_, n) => resultOf(status, mutant(n)));

describe('mutation.json', () => {
  it('follows the schema, also with no mutants', () => {
    const isValid = new Ajv({ validateFormats: false }).compile(JSON.parse(read(fromRoot(SCHEMA))));
    for (const campaign of [campaignOf(), campaignOf({ results: [], scenarios: [] })]) {
      assert.ok(isValid(JSON.parse(read(write(campaign).json))), JSON.stringify(isValid.errors));
    }
  });

  it('says where each mutant is, what ran and why it has its status', () => {
    const { files, testFiles } = JSON.parse(read(write(campaignOf()).json));
    const { mutants } = files['Cloud/decide.js'];
    const { location, coveredBy, killedBy, testsCompleted } = mutants[0];
    assert.deepEqual(location, { start: { line: 2, column: 13 }, end: { line: 2, column: 14 } });
    assert.deepEqual([coveredBy, killedBy, testsCompleted], [['low', 'high'], ['high'], 2]);
    assert.deepEqual(
      testFiles.scenarios.tests.map(({ id }) => id),
      ['low', 'high'],
    );
    assert.deepEqual(mutants.map(({ statusReason }) => statusReason).filter(Boolean), [
      'high: the pump got 0, not 1',
      'low: an endless loop',
      'Unexpected token',
      'It is the same number.',
    ]);
  });

  it('has the same bytes for the same result, as has the page', () => {
    const [one, other] = [write(campaignOf()), write(campaignOf())];
    assert.equal(read(one.json), read(other.json));
    assert.equal(read(one.html), read(other.html));
  });

  it('refuses a folder that is a file', () => {
    assert.throws(() => writeReports(campaignOf(), path.join(folderWith({ out: '' }), 'out')), InputError);
  });
});

describe('the summary', () => {
  it('lists survivors, unreached mutants, counts and the score', () => {
    const lines = formatSummary(campaignOf()).split('\n');
    assert.deepEqual(lines.slice(0, -1), [
      'Survived:',
      '  Cloud › decide: `> 160` became `>= 160`, and no scenario noticed',
      '',
      'Never reached by a scenario:',
      '  Cloud › alarm: `> 160` became `>= 160`',
      '',
      'Mutant by scenario (the kill matrix): killed 2, value may differ 1, reached 1, unreached 3, not run 3',
      'Strong mutants: 2 that no scenario kills (gaps in the tests, or potentially equivalent), 0 difficult to kill (2 more may be; the full matrix with no budget would tell)',
      '',
      '7 mutants: 1 killed, 1 timed out, 1 survived, 1 never reached, 1 invalid, 1 equivalent, 1 not run',
      'Mutation score: 50% (2 of 4 detected)',
    ]);
    assert.match(lines.at(-1), /sample/);
  });

  it('caps long lists without letting one place fill them', () => {
    const results = [
      ...many(100, 'Survived'),
      resultOf('Survived', { place: 'last' }),
      ...many(40, 'NoCoverage', (n) => ({ place: `place ${n % 20}` })),
    ];
    const summary = formatSummary(campaignOf({ results }));
    for (const part of ['last: ', 'noticed (line 2)', '71 more in', 'place 0: 2 mutants', '5 more places']) {
      assert.ok(summary.includes(part), part);
    }
  });

  it('never rounds up to 100%, or invents a score', () => {
    assert.match(
      formatSummary(campaignOf({ results: [...many(9999, 'Killed'), resultOf('Survived')] })),
      / 99\.9% /,
    );
    assert.match(formatSummary(campaignOf({ results: [resultOf('Ignored')] })), /No mutation score/);
  });

  it("keeps users' text on one line, without control characters", () => {
    const line = describeSurvivor(resultOf('Survived', { place: 'a\n\u001b[2Jb', description: 'c' }));
    assert.equal(line, 'a [2Jb: c, and no scenario noticed');
  });
});
