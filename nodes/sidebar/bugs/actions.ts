// What each route of a scan does. Loaded at the first request.
import { runReplay } from '../../../app/jobs/replay';
import { acceptFinding, saveFinding, scan, scanTime } from '../../../app/jobs/scan';
import { isMoment, type Moment } from '../../../lib/kernel/replay/model';
import { renderScanReport } from '../../../lib/report/scan';
import type { Finding } from '../../../lib/search/scan/finding';
import { runScenarios } from '../scenarios/run';
import { saving, text, type Action, type Context } from '../tab/action';
import { inOwnProcess } from '../tab/own-process';
import { Refusal } from '../tab/routes';
import { Stamps } from '../tab/stamps';
import type { TabProject } from '../tab/tab-project';
import type { TabSession } from '../tab/tab-session';
import { acceptedFileOf, keepScan, keptScan, type KeptScan } from './kept';
import { viewOf } from './view';

/** Starts the scan that `shakedown scan --tab` would run. Cancel keeps what it has found. */
export function findBugs(tab: TabProject, session: TabSession): void {
  session.start({ phase: 'reach' }, async (work) => {
    const flowStamp = new Stamps(tab).flow;
    const options = { ...tab.options('scan'), accepted: acceptedFileOf(tab), out: undefined };
    const time = scanTime(options);
    await work.interruptible(async (interrupt) => {
      const result = await scan(tab.load('scan'), tab.scenarios(), {
        ...options,
        signal: work.signal,
        interrupt,
        onProgress: ({ tries, left }) =>
          work.report({
            phase: 'search',
            tries,
            left,
            done: time ? time - (left ?? time) : tries,
            total: time ?? options.tries,
          }),
      });
      keepScan(tab, { scan: result, flowStamp, tests: keptScan(tab)?.tests ?? {} });
      if (interrupt.aborted) session.ending = { cause: 'interrupted' };
    });
  });
}

function scanOf(tab: TabProject): KeptScan {
  const kept = keptScan(tab);
  if (kept) return kept;
  throw new Refusal(404, 'no_scan', 'Press Find bugs first.');
}

function findingOf({ tab, input }: Context): Finding {
  const finding = scanOf(tab).scan.findings.find(({ id }) => id === input.finding);
  if (finding) return finding;
  throw new Refusal(404, 'no_finding', `The last scan has no finding ${JSON.stringify(input.finding)}.`);
}

function momentIn({ input: { around } }: Context): Moment | undefined {
  if (around === undefined || isMoment(around)) return around;
  throw new Refusal(400, 'bad_input', '"around" must be a time and a count of events, such as [5000, 3].');
}

export const BUG_ACTIONS = {
  findings({ tab }) {
    const kept = keptScan(tab);
    return { scan: kept && viewOf(tab, kept) };
  },
  scanReport: ({ tab }) => ({ html: renderScanReport(scanOf(tab).scan, tab.label) }),
  scan: ({ tab, session }) => findBugs(tab, session),
  accept: saving((context) =>
    acceptFinding(findingOf(context), text(context.input, 'note'), { accepted: acceptedFileOf(context.tab) }),
  ),
  unaccept: saving((context) =>
    acceptFinding(findingOf(context), undefined, { accepted: acceptedFileOf(context.tab) }),
  ),
  saveFinding: saving((context) => {
    const { tab, session } = context;
    const [finding, kept] = [findingOf(context), scanOf(tab)];
    const before = new Set(tab.scenarios().map(({ name }) => name));
    saveFinding(finding, tab.makeScenarioFolder(), tab.load('test').settings);
    const scenarios = tab.scenarios().filter(({ name }) => !before.has(name));
    if (!scenarios[0]) throw new Refusal(409, 'saved', 'This finding is among the tests already.');
    keepScan(tab, { ...kept, tests: { ...kept.tests, [finding.id]: scenarios[0].name } });
    if (session.canStart)
      session.start({ phase: 'test' }, (work) => runScenarios(tab, session, work, { scenarios }));
  }),
  replayFinding(context) {
    const [{ id, text: lines }, around] = [findingOf(context), momentIn(context)];
    if (lines === null)
      throw new Refusal(400, 'bad_input', 'This finding needs no scenario, so it has no replay.');
    const { tab, signal } = context;
    return inOwnProcess(signal, () =>
      runReplay({ ...tab.load('scan'), scenario: { name: id, text: lines }, around, signal }),
    );
  },
} satisfies Record<string, Action>;
