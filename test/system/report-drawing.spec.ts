import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { writeReports } from '../../lib/report';
import { drawnCampaign, MARKUP } from '../lib/report/drawn-flow';
import { launchBrowser } from '../support/browser';
import { folderWith } from '../support/paths';

describe('the flow in the HTML report', () => {
  let browser, page, campaign;
  const trouble = [];
  const count = (element, wanted) =>
    campaign.results.filter(({ mutant, status }) => mutant.element === element && status === wanted).length;

  before(async () => {
    campaign = await drawnCampaign();
    browser = await launchBrowser();
    page = await browser.newPage();
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    await page.goto(pathToFileURL(writeReports(campaign, folderWith()).html).href);
  });
  afterEach(() => assert.deepEqual(trouble, []));
  after(() => browser.close());

  it("leads from a node's badge to its survivors", async () => {
    await page.click('#drawing nav button:has-text("Tab")');
    const badge = page.locator('.sheet a.badge.Survived', { hasText: 'hot?' });
    assert.equal((await badge.locator('text').textContent()).trim(), `${count('hot?', 'Survived')}`);
    await badge.click();
    assert.match(await page.innerText('#Survived details.chosen[open] summary'), /Tab › hot\?/);
    assert.equal(await page.locator('details.chosen li').count(), count('hot?', 'Survived'));
    const { y } = await page.locator('details.chosen').boundingBox();
    assert.ok(y >= 0 && y < 100, `the list is at ${y}`);
  });

  it("outlines unreached nodes, and shows users' text as text", async () => {
    assert.deepEqual(await page.locator('.shape.unreached text').allTextContents(), [MARKUP]);
    assert.equal(await page.textContent('.frame text'), MARKUP);
    assert.equal(await page.getAttribute('.frame rect', 'fill'), 'none');
    assert.equal(await page.evaluate('window.ran ?? document.getElementById("made")'), null);
  });

  it('opens a subflow from its instance', async () => {
    await page.click('#drawing nav button:has-text("Tab")');
    await page.click('.sheet a.opens');
    assert.match(await page.innerText('#drawing nav [aria-pressed=true]'), /^Scale/);
    assert.match(await page.textContent('.sheet:not([hidden]) a.badge.Survived'), /Scale › clamp/);
  });
});
