// What each route of the sidebar's core does. Loaded at the first request.
import { addMark, removeMark } from './campaign/marks';
import { improve, mutate } from './campaign/run';
import { campaignOf, detailOf as mutantDetail, resultOf } from './campaign/view';
import { deleteScenario, markReviewed, renameScenario, saveTest } from './scenarios/files';
import { record } from './scenarios/record';
import { runScenarios } from './scenarios/run';
import { detailOf as scenarioDetail } from './scenarios/view';
import { saving, text, type Action } from './tab/action';
import { TEST_ACTIONS, testIn } from './tests/actions';

export const ACTIONS = {
  ...TEST_ACTIONS,
  scenario: ({ tab, session, input }) => scenarioDetail(tab, session, tab.scenario(input.scenario)),
  mutant: ({ tab, session, input }) => ({ mutant: mutantDetail(tab, session, input.mutant) }),
  async report({ tab, session }) {
    const { renderHtmlReport } = await import('../../lib/report/index.js');
    return { html: renderHtmlReport({ ...campaignOf(session).result, title: tab.label }) };
  },

  record: saving(({ RED, tab, session }) => record(RED, tab, session)),
  stop: ({ session }) => session.stopRecording?.(),
  rename: saving(({ tab, session, input }) => ({
    name: renameScenario(tab, session, tab.scenario(input.scenario), text(input, 'name')),
  })),
  saveTest: saving(({ tab, session, input }) => {
    const scenarios = saveTest(tab, session, testIn(input), input.replacing);
    if (session.canStart)
      session.start({ phase: 'test' }, (work) => runScenarios(tab, session, work, { scenarios }));
    return { name: scenarios[0]?.name };
  }),
  delete: saving(({ tab, session, input }) => deleteScenario(tab, session, tab.scenario(input.scenario))),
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
