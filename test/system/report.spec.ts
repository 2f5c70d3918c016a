import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { writeReports } from '../../lib/report';
import { campaignOf, CODE, resultOf } from '../lib/report/campaign';
import { launchBrowser } from '../support/browser';
import { folderWith } from '../support/paths';

describe('the HTML report', () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  /** `trouble` collects errors, and requests for anything but the page. */
  async function open(campaign, colorScheme = 'light') {
    const page = await browser.newPage({ colorScheme });
    const url = pathToFileURL(writeReports(campaign, folderWith()).html).href;
    const trouble = [];
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('request', (request) => request.url() !== url && trouble.push(request.url()));
    await page.goto(url);
    return { page, trouble };
  }

  it('opens with the score, the warnings, the survivors and the kills', async () => {
    const { page, trouble } = await open(campaignOf({ warnings: ['A stand-in replaced smooth.'] }));
    assert.match(await page.innerText('.score'), /50%\s+Your scenarios detected 2 of 4 faults/);
    assert.match(await page.innerText('.counts'), /1 killed.*1 timed out/s);
    assert.match(await page.innerText('.warnings'), /A stand-in replaced smooth/);
    assert.match(await page.innerText('#Survived'), /Cloud › decide.*> 160 became >= 160/s);
    assert.match(await page.innerText('#NoCoverage'), /Cloud › alarm/);
    assert.match(await page.innerText('#scenarios'), /low\s+3\s+0\s+1\s+high\s+2\s+1\s+0/);
    assert.deepEqual(trouble, []);
  });

  for (const sources of [
    ['Cloud/décide (1).js'],
    ['Cloud/a b.js', 'Cloud/c.js'],
    ['A/a b.js', 'B/b.js', 'B/c.js'],
  ]) {
    it(`leads from a survivor to its diff, among ${sources}`, async () => {
      const { page, trouble } = await open(
        campaignOf({
          sources: Object.fromEntries(sources.map((name) => [name, { language: 'javascript', text: CODE }])),
          results: sources.map((source) => resultOf('Survived', { id: source, source })),
        }),
      );
      page.setDefaultTimeout(10_000);
      await page.locator('#Survived a').first().click();
      assert.match(await page.innerText('mte-file .diff-new'), /glucose >= 160/);
      assert.deepEqual(trouble, []);
    });
  }

  it('selects the mutant whose link is pressed, among others on its line', async () => {
    const results = ['< 160', '<= 160', '== 160'].map((replacement, id) =>
      resultOf('Survived', { id: `${id}`, replacement }),
    );
    const { page, trouble } = await open(campaignOf({ results }));
    for (const at of [1, 2, 2, 0]) {
      await page.locator('#Survived a').nth(at).click();
      await page.locator(`.mutant-dot.selected[data-mutant-id="${at}"]`).waitFor();
      assert.ok((await page.innerText('mte-file .diff-new')).includes(results[at].mutant.replacement));
    }
    assert.deepEqual(trouble, []);
  });

  it("shows users' text as text", async () => {
    const text = '</script><!--<script>"\'><img id="made" src="data:," onerror="window.ran=1">$&';
    const { page, trouble } = await open(
      campaignOf({
        subject: text,
        scenarios: [text],
        warnings: [text],
        sources: { 'a/b.txt': { language: 'text', text }, 'c/d.js': { language: 'javascript', text } },
        results: ['a/b.txt', 'c/d.js'].map((source) =>
          resultOf(
            'Survived',
            { id: source, source, place: text, description: text, replacement: text, start: 0, end: 2 },
            { coveredBy: [text] },
          ),
        ),
      }),
    );
    assert.equal(await page.innerText('h1'), text);
    for (const [index, name] of ['b.txt', 'd.js'].entries()) {
      await page.locator('#Survived a').nth(index).click();
      await page.locator('mte-breadcrumb', { hasText: name }).waitFor();
      assert.ok((await page.innerText('mte-file .diff-new')).includes(text));
      assert.equal(await page.locator('#made').count(), 0);
    }
    assert.equal(await page.evaluate('window.ran'), undefined);
    assert.equal(await page.title(), `${text}: mutation report`);
    assert.deepEqual(trouble, []);
  });

  it('unpacks the lists and the viewer of a large report when they are opened', async () => {
    const text = '<img id="made">';
    const results = Array.from({ length: 2100 }, (_, at) =>
      resultOf('Survived', {
        id: `${at}`,
        place: `node ${at % 700}`,
        source: `Cloud/${at % 700}.js`,
        description: text,
      }),
    );
    const sources = Object.fromEntries(
      results.map(({ mutant }) => [mutant.source, { language: 'javascript', text: CODE }]),
    );
    const { page, trouble } = await open(campaignOf({ results, sources }));
    assert.equal(await page.locator('#Survived li').count(), 0);
    await page.getByText('600 more places').click();
    await page.getByText('node 505').click();
    await page.locator('#Survived a').first().click();
    assert.equal(await page.locator('#Survived li', { hasText: text }).count(), 3);
    await page.locator('mte-breadcrumb', { hasText: '505.js' }).waitFor();
    assert.deepEqual(trouble, []);
  });

  it('follows a dark system theme', async () => {
    const { page } = await open(campaignOf(), 'dark');
    await page.locator('mutation-test-report-app[theme=dark]').waitFor();
    assert.equal(await page.evaluate('getComputedStyle(document.body).backgroundColor'), 'rgb(24, 24, 27)');
  });

  it('says so when there is nothing to score', async () => {
    const { page, trouble } = await open(campaignOf({ results: [] }));
    assert.match(await page.innerText('main'), /There is no score/);
    assert.deepEqual(trouble, []);
  });
});
