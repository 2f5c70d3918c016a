import type { NodeAPI } from 'node-red';
import { SavedResults } from './saved-results';
import type { TabProject } from './tab-project';
import { sessionOf, type TabSession } from './tab-session';

/** A tab's session, with the results that it had before Node-RED last started. */
export function openSession(RED: NodeAPI, tab: TabProject): TabSession {
  const session = sessionOf(RED, tab.id);
  session.restore(new SavedResults(tab));
  return session;
}
