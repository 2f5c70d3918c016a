import fs from 'node:fs';
import path from 'node:path';
import { readApprovals } from '../../lib/kernel/approval/file';
import type { FlowNode } from '../../lib/subjects/flow/model/flow-node';

/** The id of the tab that had this label when the scenarios were approved, if no tab has it now. */
export function todaysTab(
  nodes: () => FlowNode[],
  tab: string | undefined,
  scenarios: string | string[] = [],
): string | undefined {
  if (tab === undefined) return undefined;
  const isWanted = (label: unknown): boolean => String(label).toLowerCase() === tab.toLowerCase();
  const [, id] =
    [scenarios]
      .flat()
      .map((name) =>
        fs.statSync(name, { throwIfNoEntry: false })?.isDirectory() ? name : path.dirname(name),
      )
      .flatMap((folder) => [...readApprovals(folder).values()])
      .flatMap(({ names }) => Object.entries(names.tabs))
      .find(([label]) => isWanted(label)) ?? [];
  if (id === undefined) return tab;
  const tabs = nodes().filter(({ type }) => type === 'tab');
  return tabs.some((each) => each.id === id) && !tabs.some(({ label }) => isWanted(label)) ? id : tab;
}
