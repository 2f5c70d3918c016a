import type { NodeAPI } from 'node-red';
import { InputError } from '../../lib/base/input/input-error';
import { untriggeredRules } from '../../lib/kernel/suite';
import { sessionOf } from './tab/tab-session';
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
    const session = sessionOf(RED, id);
    const stamps = new Stamps(tab);
    const files = tab.scenarios();
    const scenarios = files.map((scenario) => rowOf(scenario, session, stamps));
    const results = files.map(({ file }, at) =>
      scenarios[at]?.verdict?.stale ? {} : (session.verdicts.get(file)?.result ?? {}),
    );
    const { ending, recorded, written, campaign } = session;
    return {
      kind: 'ready',
      ...session.update,
      folder: tab.folder,
      label: tab.label,
      command: tab.testCommand(),
      scenarios,
      untriggered: untriggeredRules(results),
      ending,
      recorded: scenarios.some(({ name }) => name === recorded?.name) ? recorded : undefined,
      written,
      campaign: campaign && viewOf(campaign, stamps),
    };
  } catch (error) {
    if (error instanceof Refusal && error.code === 'not_deployed') return { kind: 'undeployed' };
    if (error instanceof InputError) return { kind: 'broken', message: error.message };
    throw error;
  }
}
