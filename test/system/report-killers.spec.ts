import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../support/browser';
import { shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { folderWith, parseLines } from '../support/paths';

const MARKUP = '</script><img src=x onerror=alert(1)>';

describe('killing scenarios in the report', () => {
  const folder = folderWith({
    'flow.json': flowOf(
      node('5e1f', 'inject', { name: 'sensor' }, ['decide']),
      fn('decide', `return { topic: '${MARKUP}', payload: msg.payload > 160 ? 'dose' : 'wait' };`, ['9d3c']),
      node('9d3c', 'debug', { name: '', complete: 'payload' }),
    ),
    'tests/low.jsonl': [{ time: 0, channel: 'sensor', data: { payload: 90 } }],
    'shakedown.config.yaml': 'subject: flow.json\nscenario: tests\nconcurrency: 1\n',
  });
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  async function boundaryFault(report) {
    const page = await browser.newPage({ permissions: ['clipboard-read'] });
    await page.goto(pathToFileURL(path.join(folder, report, 'index.html')).href);
    const fault = page.locator('#Survived li', { hasText: '>= 160' });
    await fault.getByText('A scenario that kills it').click();
    return { page, fault };
  }

  it('come from `mutate --search-tries`, with the first difference marked, to copy or download', async () => {
    const { stdout } = await shakedown(['mutate', '--search-tries', '100'], folder);
    assert.match(stdout, /the search found \d+ scenarios? for/);
    assert.deepEqual(fs.readdirSync(path.join(folder, 'tests')), ['low.jsonl']);
    const { page, fault } = await boundaryFault('shakedown-report');
    // Only 160 itself tells > from >=.
    assert.deepEqual(await fault.locator('tr.first mark').allInnerTexts(), ['wait', 'dose']);
    assert.ok((await fault.locator('tr.first').innerText()).includes(MARKUP));
    // Nodes are called as in the drawing, with a name or without.
    const shown = await fault.locator('pre, table').allInnerTexts();
    assert.match(shown.join(), /"channel":"sensor".*\tdebug\t/s);
    assert.doesNotMatch(shown.join(), /5e1f|9d3c/);

    const files = [];
    for (const label of ['Download it', 'Download its approved trace']) {
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        fault.getByRole('button', { name: label, exact: true }).click(),
      ]);
      files.push(path.join(folder, 'kept', download.suggestedFilename()));
      await download.saveAs(files.at(-1));
    }
    const scenario = fs.readFileSync(files[0], 'utf8');
    assert.ok(parseLines(scenario).some(({ data }) => data?.payload === 160));
    assert.equal((await shakedown(['test', '--scenario', 'kept'], folder)).code, 0);

    await fault.getByText('Copy the scenario').click();
    await fault.getByText('Copied').waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), scenario);
  });

  it('come from `improve`', async () => {
    await shakedown(['improve', '--tries', '100', '--out', 'new'], folder);
    const { fault } = await boundaryFault('shakedown-report/improve');
    assert.deepEqual(await fault.locator('tr.first mark').allInnerTexts(), ['wait', 'dose']);
  });
});
