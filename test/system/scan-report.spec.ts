import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../support/browser';
import { shakedown, typed } from '../support/cli';
import { folderWith, fromRoot } from '../support/paths';

describe('the report of a scan of the greenhouse', () => {
  const folder = folderWith({
    'flows.json': fs.readFileSync(fromRoot('examples/greenhouse/flows.json'), 'utf8'),
  });
  const read = (file) => fs.readFileSync(path.join(folder, file), 'utf8');
  const problems = [];
  let browser, page, scan;
  const card = (hasText) => page.locator('details.finding', { hasText });

  before(async () => {
    scan = await shakedown(
      ['scan', '--tries', '1500', '--concurrency', '1', '--out', 'my report', '--junit', 'ci/scan.xml'],
      folder,
    );
    browser = await launchBrowser();
    page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
    page.on('pageerror', (error) => problems.push(error));
    page.on('console', (entry) => entry.type() === 'error' && problems.push(entry.text()));
    await page.goto(pathToFileURL(path.join(folder, 'my report', 'index.html')).href);
  });
  after(() => browser?.close());

  it('has the four bugs that were put there, and fails on the errors in JUnit too', async () => {
    assert.equal(scan.code, 1);
    assert.match(scan.stderr, /Report: my report.index\.html/);
    const kinds = await page.locator('details.finding summary small').allTextContents();
    assert.deepEqual(kinds.sort(), ['bad-value', 'dead', 'restart', 'unanswered']);
    const errors = await page.locator('details.finding.error').count();
    assert.match(read('ci/scan.xml'), new RegExp(`tests="5" failures="${errors}"`));
    for (const colorScheme of process.env.SCREENSHOTS ? ['dark', 'light'] : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({
        path: path.join(process.env.SCREENSHOTS, `scan report.${colorScheme}.png`),
        fullPage: true,
      });
    }
  });

  it('leads from the badge of a node to its finding', async () => {
    assert.equal(await page.locator('.sheet a.badge').count(), 4);
    await page.locator('.sheet a.badge', { hasText: 'pump stays' }).click();
    assert.match(
      await page.locator('details.chosen').innerText(),
      /At fault\s+Greenhouse › water for 10 min[^]*restarts/,
    );
    assert.deepEqual(problems, []);
  });

  it('gives commands that work as they stand', async () => {
    const run = async (hasText) =>
      typed(await card('pump stays').locator('code', { hasText }).innerText(), folder);
    assert.equal((await run('--accept')).code, 0);
    assert.match(read('shakedown.accepted.yaml'), /pump stays[^]*note: why/);
    assert.equal((await run('--save-test')).code, 0);
    assert.match(read('tests/findings.test.yaml'), /restart/);
  });
});
