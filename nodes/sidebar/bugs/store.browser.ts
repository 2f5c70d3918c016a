// The current tab's last scan, fetched anew with the tab's state.
import { currentTab, isInView, onViewChange } from '../base/shell.browser';
import { look, onState, readyTab } from '../base/store.browser';
import type { ScanView } from './protocol';

export interface ScanState {
  scan?: ScanView;
  /** Why it cannot be shown, such as a fault in the file of accepted findings. */
  fault?: string;
}

let state: ScanState = {};
let shownTab: string | undefined;
let fetches = 0;
const listeners = new Set<() => void>();

export const scanState = (): ScanState => state;

/** Calls the listener now, and when the scan or the tab's state is another, until the result is called. */
export function onScan(listener: () => void): () => void {
  listeners.add(listener);
  const stop = onState(listener);
  return () => {
    listeners.delete(listener);
    stop();
  };
}

function show(next: ScanState): void {
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  state = next;
  for (const listener of [...listeners]) listener();
}

async function refresh(): Promise<void> {
  const mine = ++fetches;
  if (shownTab !== currentTab() || !readyTab()) show({});
  shownTab = currentTab();
  if (!readyTab() || !isInView()) return;
  const next = await look<ScanState>('findings').catch(({ message }: Error) => ({ fault: message }));
  if (mine === fetches) show(next);
}

export function followScans(): void {
  onState(() => void refresh());
  onViewChange(() => void refresh());
  // A finding may have been accepted from a terminal.
  window.addEventListener('focus', () => void refresh());
}
