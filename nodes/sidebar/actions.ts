// What each route of the sidebar's core does. Loaded at the first request.
import type { NodeAPI } from 'node-red';
import { InputError } from '../../lib/base/input/input-error';
import type { TabSession } from './tab/tab-session';
import { addMark, removeMark } from './campaign/marks';
import { improve, mutate } from './campaign/run';
import { campaignOf, detailOf as mutantDetail, resultOf } from './campaign/view';
import type { Call } from './tab/routes';
import { deleteScenario, markReviewed, renameScenario } from './scenarios/files';
import { record } from './scenarios/record';
import { runScenarios } from './scenarios/run';
import { detailOf as scenarioDetail } from './scenarios/view';
import type { TabProject } from './tab/tab-project';

export interface Context {
  RED: NodeAPI;
  tab: TabProject;
  session: TabSession;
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
    context.session.checkIdle();
    const answer = action(context);
    context.session.changed();
    return answer;
  };

export const ACTIONS = {
  scenario: ({ tab, session, input }) => scenarioDetail(tab, session, tab.scenario(input.scenario)),
  mutant: ({ tab, session, input }) => ({ mutant: mutantDetail(tab, session, input.mutant) }),
  async report({ tab, session }) {
    const { renderHtmlReport } = await import('../../lib/report/index.js');
    return { html: renderHtmlReport({ ...campaignOf(session).result, subject: tab.label }) };
  },

  record: saving(({ RED, tab, session }) => record(RED, tab, session)),
  stop: ({ session }) => session.stopRecording?.(),
  rename: saving(({ tab, session, input }) => ({
    name: renameScenario(tab, session, tab.scenario(input.scenario), text(input, 'name')),
  })),
  delete: saving(({ tab, session, input }) => deleteScenario(session, tab.scenario(input.scenario))),
  reviewed: saving(({ tab, session, input }) => markReviewed(tab, session, tab.scenario(input.scenario))),
  adopt: saving(({ tab }) => tab.orphanedFolder && tab.claim(tab.orphanedFolder)),
  test({ tab, session, input }) {
    const scenarios = input.scenario === undefined ? tab.scenarios() : [tab.scenario(input.scenario)];
    session.start({ phase: 'test' }, (work) => runScenarios(tab, session, work, { scenarios }));
  },
  approve: saving(({ tab, session, input }) => {
    const scenarios = [tab.scenario(input.scenario)];
    session.start({ phase: 'test' }, (work) =>
      runScenarios(tab, session, work, {
        scenarios,
        update: true,
        acceptErrors: input.acceptErrors === true,
      }),
    );
  }),

  mutate: ({ tab, session }) => session.start({ phase: 'campaign' }, (work) => mutate(tab, session, work)),
  improve: saving(({ tab, session, input }) => {
    const mutant = input.mutant === undefined ? undefined : resultOf(session, input.mutant).mutant.id;
    session.start({ phase: 'campaign' }, (work) => improve(tab, session, work, mutant));
  }),
  mark: saving(({ tab, session, input }) => addMark(tab, session, input.mutant, text(input, 'note'))),
  unmark: saving(({ tab, session, input }) => removeMark(tab, session, text(input, 'mutant'))),
  dismiss({ session }) {
    session.ending = session.written = undefined;
    session.changed();
  },
} satisfies Record<string, Action>;
