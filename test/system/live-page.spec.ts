import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { startMonitor } from '../../monitor';
import { launchBrowser } from '../support/browser';
import { shakedown } from '../support/cli';
import { folderWith, parseLines } from '../support/paths';

const HTML = '<img src=x onerror=alert(1)></script><u>';
const DOORS = `// ${HTML}
open(d) matches {event: 'open', value: d};
close(d) matches {event: 'close', value: d};
about(d) matches {value: d};
Main = {let d; open(d) (about(d) >> Door<d> : Main)}?;
Door<d> = close(d) within 400ms (open(d) close(d))*; // ${HTML}
`;
const ANYTHING = 'Main = any*;';

describe('the live page', () => {
  let browser, monitor, page, trouble;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());
  afterEach(async () => {
    await page.close();
    await monitor.close();
    assert.deepEqual(trouble, []);
  });

  async function serve(settings = {}) {
    const specifications = [
      { name: 'doors.rml', text: DOORS },
      { name: '<u>anything.rml', text: ANYTHING },
    ];
    monitor = await startMonitor({ specifications, port: 0, ...settings });
  }

  /** `trouble` collects errors, alerts, breaches of the page's policy and requests for other places. */
  async function open(options = {}, hash = '') {
    page = await browser.newPage(options);
    page.setDefaultTimeout(60_000);
    trouble = [];
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('dialog', (dialog) => trouble.push(dialog.message()));
    page.on('console', (message) => /Policy|Trusted/.test(message.text()) && trouble.push(message.text()));
    page.on('request', (request) => request.url().includes(monitor.url) || trouble.push(request.url()));
    return page.goto(`${monitor.url}/${hash}`);
  }

  async function post(events, base = '', headers = {}) {
    const url = `${monitor.url}${base}/check-events`;
    const response = await fetch(url, { method: 'POST', body: JSON.stringify(events), headers });
    assert.equal(response.status, 200, await response.text());
  }

  const door = (event, value, topic = `door/${value}`) => ({ event, value, topic });
  const closedTwice = (...args) => ['open', 'close', 'close'].map((event) => door(event, ...args));
  const appears = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

  async function save(label) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: label }).click(),
    ]);
    const file = path.join(folderWith({ 'doors.rml': DOORS }), download.suggestedFilename());
    await download.saveAs(file);
    return file;
  }

  async function check(file) {
    return JSON.parse((await shakedown(['check', 'doors.rml', file, '--json'], path.dirname(file))).stdout);
  }

  it('shows verdicts, channels and violations as they come, with HTML as text', async () => {
    await serve();
    const response = await open();
    assert.match(response.headers()['content-security-policy'], /^default-src 'none'; script-src 'self';/);
    await appears('#violations', 'No violations so far');
    await post(closedTwice(HTML, HTML), `/specifications/doors/sessions/${encodeURIComponent(HTML)}`);
    await post([door('open', 1), door('close', 1)]);

    await appears('.card', /doors\s*violated\s*5 events · 1 violation · 2 sessions/);
    await appears('.card', /<u>anything\s*accepted/);
    assert.deepEqual(await page.locator('.session > :first-child').allInnerTexts(), [HTML, 'doors']);
    assert.deepEqual(await page.locator('.session .verdict').allInnerTexts(), ['violated', 'accepted']);
    assert.deepEqual(await page.locator('.name span').allInnerTexts(), [HTML, 'door/1']);
    await page.locator('.name').first().click();
    await appears('.samples .refused', HTML);

    // In one step, as the mark moves to another slot each second.
    await page.evaluate(() => document.querySelector<HTMLElement>('.slots .mark').click());
    await appears('dialog h2', 'Refused event');
    assert.deepEqual(JSON.parse(await page.innerText('.event')), door('close', HTML, HTML));
    assert.equal(await page.innerText('.expected'), `open("${HTML}")`);
    assert.equal(await page.innerText('.variables'), `d = "${HTML}"`);
    assert.equal(await page.innerText('.source mark code'), DOORS.split('\n')[5]);
    const history = await page.locator('dialog .events code').allInnerTexts();
    assert.deepEqual(
      history.map((text) => JSON.parse(text).event),
      ['open', 'close'],
    );
    assert.equal(await page.locator('img, u').count(), 0);
  });

  it('shows a missed deadline with no further event, and saves a scenario that reproduces it', async () => {
    await serve();
    await open();
    await post([door('open', 7)]);
    await page.locator('#violations button', { hasText: /Missed deadline.*door\/7/ }).click();
    await appears('.expected', 'close(7)');
    await appears('footer', 'This scenario reproduces the violation');
    const { verdict, kind } = await check(await save('Save as scenario'));
    assert.deepEqual([verdict, kind], ['violated', 'deadline']);
    assert.deepEqual(parseLines(fs.readFileSync(await save('Save for a flow'), 'utf8')), [
      { time: 0, data: { topic: 'door/7', payload: 7 } },
      { time: 401 },
    ]);
  });

  it('asks for the token, and uses it for downloads and after a reload', async () => {
    await serve({ token: 'se+cret=' });
    await post(closedTwice(1), '', { authorization: 'Bearer se+cret=' });
    for (const route of ['overview', 'violations/1', 'violations/1/scenario']) {
      assert.equal((await fetch(`${monitor.url}/live/${route}`)).status, 401);
    }
    await open();
    const type = async (token) => {
      await page.getByLabel('This monitor needs its token').fill(token);
      await page.keyboard.press('Enter');
    };
    await type('wrong');
    await appears('#login-problem', 'refused that token');
    await type('se+cret=');
    await appears('#status', 'Live');
    await page.reload();
    await page.click('#violations button');
    const { verdict, index } = await check(await save('Save as scenario'));
    assert.deepEqual([verdict, index], ['violated', 2]);
  });

  it('takes the token out of the address', async () => {
    await serve({ token: 'se+cret=' });
    await open({}, '#token=se+cret=');
    await appears('#status', 'Live');
    assert.equal(page.url(), `${monitor.url}/`);
  });

  it('says when the monitor is away, and comes back with it', async () => {
    await serve();
    await open();
    await appears('#status', 'Live');
    await monitor.close();
    await appears('#status', 'The monitor is away');
    await serve({ port: Number(new URL(monitor.url).port) });
    await post(closedTwice(2));
    await appears('#violations', 'door/2');
    assert.equal(await page.innerText('#status'), 'Live');
  });

  it('holds still while paused, and narrows to one specification', async () => {
    await serve();
    await open();
    await page.getByRole('button', { name: 'Pause' }).click();
    await post(closedTwice(1));
    await page.waitForTimeout(1500);
    assert.equal(await page.locator('#violations button').count(), 0);
    await page.getByRole('button', { name: 'Resume' }).click();
    await appears('#violations', 'door/1');
    await page.locator('.card', { hasText: 'anything' }).click();
    await appears('#violations', 'No violations so far');
  });

  it('keeps the keyboard on its violation while others arrive', async () => {
    await serve();
    await post(closedTwice(1));
    await open();
    await page.focus('#violations button');
    await post(closedTwice(2));
    await appears('#violations', 'door/2');
    await page.keyboard.press('Enter');
    await appears('dialog .variables', 'd = 1');
    await page.keyboard.press('Escape');
    assert.match(await page.innerText(':focus'), /door\/1/);
  });

  it('stays small and fits a phone with 10,000 devices and huge events', async () => {
    await serve();
    const base = `/specifications/${encodeURIComponent('<u>anything')}`;
    for (let first = 0; first < 10_000; first += 1000) {
      await post(
        Array.from({ length: 1000 }, (_, index) => ({ topic: `pump/${first + index}` })),
        base,
      );
    }
    await post(closedTwice('x'.repeat(100_000)));
    await open({ viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
    await appears('#timeline', '30 of 10,001 channels');
    await page.click('#violations button');
    await appears('dialog h2', 'Refused event');
    assert.ok((await page.innerText('body')).length < 10_000);
    for (const selector of ['html', 'dialog']) {
      assert.ok(
        await page.$eval(selector, (element) => element.scrollWidth <= element.clientWidth),
        selector,
      );
    }
    await page.keyboard.press('Escape');
    await page.fill('#search', 'pump/4321');
    await appears('#violations', 'No violation matches');
    assert.deepEqual(await page.locator('.name span').allInnerTexts(), ['pump/4321']);
  });
});
