// The report of a campaign of 50,000 mutants: writing it, its size, and opening it in Chromium.
// The mutants are the building's, and their results are drawn by chance. A first argument names another build, to compare.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import v8 from 'node:v8';
import { chromium, type Browser } from 'playwright-core';
import { withPool } from '../app/subjects';
import { withScratchFolder } from '../lib/base/input/scratch';
import { seededRandom } from '../lib/base/random/seeded';
import type { CampaignResult } from '../lib/mutation/results';
import { RowMaker } from '../lib/mutation/results/rows';
import { candidateOf } from '../lib/mutation/strategies';
import { building } from './campaign/building';
import { benchmark, megabytes, printTable } from './support/measure';

const NODES = 7820;
const SCENARIOS = [20, 300];
const REACHING = 10;

/** In a process of its own, for its peak of memory. */
const WRITE = `
  const [build, folder] = process.argv.slice(1);
  const { writeReports, formatSummary } = require(build + '/dist/lib/report');
  const result = require('v8').deserialize(require('fs').readFileSync(folder + '/result'));
  const before = process.cpuUsage();
  writeReports(result, folder);
  formatSummary(result);
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify([(user + system) / 1e6, process.resourceUsage().maxRSS * 1024]));`;

type Subject = Pick<CampaignResult, 'sources' | 'drawing'> & {
  mutants: CampaignResult['results'][number]['mutant'][];
};

/** A quarter of the rooms are never reached, and a third of the other mutants survive. */
function drawnResult({ mutants, sources, drawing }: Subject, count: number): CampaignResult {
  const random = seededRandom(1);
  const scenarios = Array.from({ length: count }, (_, at) => `the valve closes when the room is warm ${at}`);
  const reaches = scenarios.map((_, first) =>
    Array.from({ length: first % 4 && REACHING }, (_, at) => (first + at) % count).sort((a, b) => a - b),
  );
  const rows = new RowMaker(scenarios);
  const failure = { by: 'trace', reason: 'Floor 1 › valve, at 2 s: expected "on", and got nothing' } as const;
  const results = mutants.map((mutant) => {
    const reachedIn = reaches[Number(mutant.element.split(' ')[1]) % count] ?? [];
    const killer = reachedIn[Math.floor(random() * 1.5 * REACHING)];
    const verdicts = {
      ran: reachedIn.filter((at) => at <= (killer ?? count)),
      failures: new Map(killer === undefined ? [] : [[killer, failure]]),
    };
    return rows.resultOf(mutant, { ...candidateOf(mutant), reachedIn }, verdicts);
  });
  const search = { strategy: 'all' as const, seed: 1, order: mutants.map(({ id }) => id) };
  return {
    subject: 'building.json',
    oracle: 'trace',
    scenarios,
    sources,
    results,
    search,
    drawing,
    warnings: [],
  };
}

/** Seconds of the page's processor time: until a list of survivors has opened, and until the first one's code shows. */
async function open(browser: Browser, file: string): Promise<string[]> {
  const page = await browser.newPage();
  page.setDefaultTimeout(180_000);
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const lap = async (): Promise<string> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'ProcessTime')?.value.toFixed(1) ?? '';
  };
  const laps: string[] = [];
  try {
    await page.goto(pathToFileURL(file).href);
    await page.locator('#Survived summary').first().click();
    const link = page.locator('#Survived a').first();
    await link.waitFor();
    laps.push(await lap());
    await link.click();
    await page.locator('mte-file .mutant-dot').first().waitFor();
    return [...laps, await lap()];
  } catch {
    return [laps[0] ?? 'failed', 'failed'];
  } finally {
    await page.close();
  }
}

benchmark(async () => {
  const builds = Object.entries({ this: path.join(__dirname, '../..'), other: process.argv[2] });
  const subject = await withPool(
    { ...building({ nodes: NODES, scenarios: 0, events: 0 }), concurrency: 1 },
    async (pool) => ({
      ...(await pool.mutants()),
      drawing: await pool.ask('drawing'),
    }),
  );
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
  const rows = [
    [
      `${subject.mutants.length} mutants`,
      'Writing, processor s',
      'Peak, MB',
      'JSON, MB',
      'HTML, MB',
      'First list, s',
      'First code, s',
    ],
  ];
  for (const count of SCENARIOS) {
    await withScratchFolder(async (folder) => {
      fs.writeFileSync(path.join(folder, 'result'), v8.serialize(drawnResult(subject, count)));
      const [json, html] = [path.join(folder, 'mutation.json'), path.join(folder, 'index.html')];
      for (const [name, build] of builds) {
        if (build === undefined) continue;
        const output = execFileSync(process.execPath, [
          '--max-old-space-size=4096',
          '-e',
          WRITE,
          path.resolve(build),
          folder,
        ]);
        const [time, peak] = JSON.parse(String(output)) as [number, number];
        const sizes = [peak, fs.statSync(json).size, fs.statSync(html).size].map(megabytes);
        rows.push([
          `${count} scenarios, ${name} build`,
          time.toFixed(1),
          ...sizes,
          ...(await open(browser, html)),
        ]);
      }
    });
  }
  await browser.close();
  printTable(rows);
});
