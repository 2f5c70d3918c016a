import assert from 'node:assert/strict';
import fs from 'node:fs';
import { formatSummary, renderHtmlReport, toMutationReport, writeReports } from '../../../lib/report';
import { folderWith } from '../../support/paths';
import { campaignOf, cutCampaign, resultOf } from './campaign';

describe('the reports of a campaign that was cut', () => {
  // Three quarters of 80, among 100. Counting only the settled mutants would give 50%.
  const words = '51% to 67%, from a sample of 40 of 80 mutants';

  it('give the estimate, and not the share of the settled mutants', () => {
    assert.ok(formatSummary(cutCampaign()).includes(`Mutation score: 60% (${words})`));
    assert.match(renderHtmlReport(cutCampaign()), new RegExp(`>60%</strong>\\s*<span>${words}`));
    assert.equal(toMutationReport(cutCampaign()).analysis.estimate.score, 60);
  });

  it('give only the certain bounds for a sample under 30, unless it is half of all', () => {
    const summaryWith = (pending) => {
      const cut = cutCampaign();
      // 20 unreached, and a sample of 10 that were all killed.
      const results = [...cut.results.slice(0, 30), ...Array(pending).fill(cut.results.at(-1))];
      return formatSummary({ ...cut, results });
    };
    assert.match(summaryWith(70), /Mutation score: 10% to 80% \(there was no time for a sample\)/);
    assert.match(summaryWith(10), /Mutation score: 50% \(.*from a sample of 10 of 20 mutants\)/);
  });

  it('give none after a strategy that is not random', () => {
    const cut = cutCampaign();
    cut.search.stopped.fair = false;
    assert.match(formatSummary(cut), /Mutation score: 50% .*\n.*may be biased/);
  });
});

describe('mutation.json', () => {
  it('has the whole report', () => {
    const written = JSON.parse(fs.readFileSync(writeReports(campaignOf(), folderWith()).json, 'utf8'));
    assert.deepEqual(written, JSON.parse(JSON.stringify(toMutationReport(campaignOf()))));
  });

  it('leaves out the unreached cells of a large matrix', () => {
    const scenarios = Array.from({ length: 2001 }, (_, at) => `s${at}`);
    const grades = scenarios.map((_, at) => ({ 7: 'changed', 9: 'killed' })[at] ?? 'unreached');
    const row = {
      grades,
      coveredBy: ['s7', 's9'],
      detections: [{ scenario: 's9', by: 'trace', reason: '' }],
    };
    const results = Array.from({ length: 1000 }, (_, at) => resultOf('Killed', { id: `${at}` }, row));
    const { files, testFiles } = toMutationReport(campaignOf({ scenarios, results }));
    const [first] = files['Cloud/decide.js'].mutants;
    assert.deepEqual(
      [first.grades, first.coveredGrades, first.coveredBy, first.killedBy, testFiles.scenarios.tests[9]],
      [undefined, ['changed', 'killed'], ['7', '9'], ['9'], { id: '9', name: 's9' }],
    );
  });
});
