// What each route of the sidebar's core does. Loaded at the first request.
import type { NodeAPI } from 'node-red';
import { InputError } from '../../lib/base/input/input-error';
import type { Workbench } from './tab-session';
import { setMark } from './campaign/marks';
import { improve, mutate } from './campaign/run';
import { campaignOf, detailOf as mutantDetail, resultOf } from './campaign/view';
import type { Call } from './routes';
import { deleteScenario, markReviewed, renameScenario } from './scenarios/files';
import { record } from './scenarios/record';
import { runScenarios } from './scenarios/run';
import { detailOf as scenarioDetail } from './scenarios/view';
import type { TabProject } from './tab-project';

export interface Context {
  RED: NodeAPI;
  tab: TabProject;
  bench: Workbench;
  input: Call['input'];
}

type Action = (context: Context) => unknown;

function text(input: Call['input'], name: string): string {
  const value = input[name];
  if (typeof value === 'string') return value;
  throw new InputError(`"${name}" must be text`);
}

/** For an action that writes files. */
const saving =
  (action: Action): Action =>
  (context) => {
    context.tab.checkWritable();
    context.bench.checkIdle();
    const answer = action(context);
    context.bench.changed();
    return answer;
  };

export const ACTIONS = {
  scenario: ({ tab, bench, input }) => scenarioDetail(tab, bench, tab.scenario(input.scenario)),
  mutant: ({ bench, input }) => ({ mutant: mutantDetail(bench, input.mutant) }),
  async report({ tab, bench }) {
    const { renderHtmlReport } = await import('../../lib/report/index.js');
    return { html: renderHtmlReport({ ...campaignOf(bench).result, subject: tab.label }) };
  },

  record: saving(({ RED, tab, bench }) => record(RED, tab, bench)),
  stop: ({ bench }) => bench.stopRecording?.(),
  rename: saving(({ tab, bench, input }) => ({
    name: renameScenario(tab, bench, tab.scenario(input.scenario), text(input, 'name')),
  })),
  delete: saving(({ tab, bench, input }) => deleteScenario(bench, tab.scenario(input.scenario))),
  reviewed: saving(({ tab, bench, input }) => markReviewed(tab, bench, tab.scenario(input.scenario))),
  test({ tab, bench, input }) {
    const scenarios = input.scenario === undefined ? tab.scenarios() : [tab.scenario(input.scenario)];
    bench.start({ phase: 'test' }, (work) => runScenarios(tab, bench, work, { scenarios }));
  },
  approve: saving(({ tab, bench, input }) => {
    const scenarios = [tab.scenario(input.scenario)];
    bench.start({ phase: 'test' }, (work) => runScenarios(tab, bench, work, { scenarios, update: true }));
  }),

  mutate: ({ tab, bench }) => bench.start({ phase: 'campaign' }, (work) => mutate(tab, bench, work)),
  improve: saving(({ tab, bench, input }) => {
    const mutant = input.mutant === undefined ? undefined : resultOf(bench, input.mutant).mutant.id;
    bench.start({ phase: 'campaign' }, (work) => improve(tab, bench, work, mutant));
  }),
  mark: saving(({ tab, bench, input }) => setMark(tab, bench, input.mutant, text(input, 'note'))),
  unmark: saving(({ tab, bench, input }) => setMark(tab, bench, input.mutant)),
  dismiss({ bench }) {
    bench.ending = bench.written = undefined;
    bench.changed();
  },
} satisfies Record<string, Action>;
