// The current tab's state, fetched while the sidebar is in view and kept fresh by the runtime's updates.
import { RED } from '../../shared/editor/editor-kit.browser';
import { ofTab, request } from './request.browser';
import { currentTab, isInView, onTabChange, onViewChange } from './shell.browser';
import { TOPIC, type Activity, type TabUpdate, type ReadyTab, type TabState } from '../tab/state';

let state: TabState | undefined;
let fetches = 0;
const stateListeners = new Set<() => void>();
const updateListeners = new Set<() => void>();
const updates = new Map<string, TabUpdate>();

/** Nothing until it has been fetched. */
export const tabState = (): TabState | undefined => state;

export const readyTab = (): ReadyTab | undefined => (state?.kind === 'ready' ? state : undefined);

export const activity = (): Activity | undefined => readyTab()?.activity;

/** Whether something new can start. */
export const isIdle = (): boolean => readyTab() !== undefined && activity() === undefined;

/** Calls the listener now and at each new state, until the result is called. */
export function onState(listener: () => void): () => void {
  stateListeners.add(listener);
  listener();
  return () => void stateListeners.delete(listener);
}

/** Progress, which comes too often to draw everything again. */
export function onUpdate(listener: () => void): void {
  updateListeners.add(listener);
}

/** Starts or saves something on the current tab. */
export async function act<Answer>(action: string, input: object = {}): Promise<Answer> {
  const answer = await request<Answer>('post', ofTab(currentTab() ?? '', action), input);
  await refresh();
  return answer;
}

export function look<Answer>(action: string, input: object = {}): Promise<Answer> {
  return request<Answer>('get', ofTab(currentTab() ?? '', action), input);
}

function show(next: TabState | undefined): void {
  // Drawing again for nothing would take a button from under the pointer.
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  state = next;
  for (const listener of [...stateListeners]) listener();
}

async function refresh(): Promise<void> {
  const tab = currentTab();
  if (tab === undefined || !isInView()) return;
  const mine = ++fetches;
  const next = await request<TabState>('get', `tabs/${encodeURIComponent(tab)}`).catch(
    (error: Error): TabState => ({ kind: 'broken', message: error.message }),
  );
  if (mine === fetches && tab === currentTab()) show(next);
}

function hear(_topic: string, update: TabUpdate): void {
  const isNews = updates.get(update.tab)?.revision !== update.revision;
  updates.set(update.tab, update);
  if (update.tab !== currentTab()) return;
  const ready = readyTab();
  if (ready?.revision === update.revision) {
    ready.activity = update.activity;
    for (const listener of updateListeners) listener();
  } else if (isNews) void refresh();
}

export function startStore(): void {
  let shown: string | undefined;
  onTabChange(() => {
    if (shown !== currentTab()) show(undefined);
    shown = currentTab();
    void refresh();
  });
  onViewChange(() => void refresh());
  // Files may have been changed from a terminal.
  window.addEventListener('focus', () => void refresh());
  RED.comms.subscribe(`${TOPIC}/#`, hear as Parameters<typeof RED.comms.subscribe>[1]);
}
