// The tests that the user left without saving, as by a look at another tab. They last while the editor is open.
import { addTo } from '../../../lib/base/structures/groups';
import type { Draft } from './protocol';

export interface Unsaved extends Draft {
  /** What was typed, if it was left as YAML. */
  yaml?: string;
  wasLeft?: true;
}

const byTab = new Map<string, Unsaved[]>();
const listeners = new Set<() => void>();

export const unsavedOn = (tab = ''): Unsaved[] => byTab.get(tab) ?? [];

export function onUnsavedChange(listener: () => void): void {
  listeners.add(listener);
}

export function keepUnsaved(tab: string, draft: Unsaved): void {
  addTo(byTab, tab, { ...draft, wasLeft: true });
  for (const listener of listeners) listener();
}

export function dropUnsaved(draft: Unsaved): void {
  for (const [tab, drafts] of byTab)
    byTab.set(
      tab,
      drafts.filter((each) => each !== draft),
    );
  for (const listener of listeners) listener();
}
