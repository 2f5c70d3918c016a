import type { NodeAPI } from 'node-red';
import { InputError } from '../../lib/base/input/input-error';
import { untriggeredRules } from '../../lib/kernel/suite';
import { openSession } from './tab/open-session';
import { looseMarks } from './campaign/marks';
import { viewOf } from './campaign/view';
import { Refusal } from './tab/routes';
import { rowOf } from './scenarios/view';
import { Stamps } from './tab/stamps';
import type { TabState } from './tab/state';
import { TabProject } from './tab/tab-project';

/** A tab that is not deployed, or whose files are wrong, is a state to show and no failed request. */
export function describeTab(RED: NodeAPI, id: string): TabState {
  try {
    const tab = new TabProject(RED, id);
    const session = openSession(RED, tab);
    const stamps = new Stamps(tab);
    const scenarios = tab.scenarios().map((scenario) => rowOf(scenario, session, stamps));
    const results = scenarios.map(({ name, verdict }) =>
      verdict?.stale ? {} : (session.verdicts.get(name)?.result ?? {}),
    );
    const { ending, recorded, written, campaign } = session;
    const toReview = new Set(scenarios.filter((row) => row.toReview).map(({ name }) => name));
    return {
      kind: 'ready',
      ...session.update,
      folder: tab.folder,
      label: tab.label,
      command: tab.testCommand(),
      scenarios,
      orphans: tab.orphanedFolder && tab.relative(tab.orphanedFolder),
      untriggered: untriggeredRules(results),
      ending,
      recorded: scenarios.some(({ name }) => name === recorded?.name) ? recorded : undefined,
      written: written && { ...written, scenarios: written.scenarios.filter((name) => toReview.has(name)) },
      campaign: campaign && viewOf(campaign, stamps),
      looseMarks: looseMarks(tab, session),
    };
  } catch (error) {
    if (error instanceof Refusal && error.code === 'not_deployed') return { kind: 'undeployed' };
    if (error instanceof InputError) return { kind: 'broken', message: error.message };
    throw error;
  }
}
