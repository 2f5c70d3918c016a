// Which folder of scenarios is a tab's. It stays so when the tab is renamed, and a later tab of the same name gets another.
import fs from 'node:fs';
import path from 'node:path';
import { onFile } from '../../../base/input/files';
import { readApprovals } from '../../../kernel/approval/file';
import { fileNameFor } from './files';

/** In a folder of scenarios, this file holds the id of their tab. */
export const OWNER_FILE = '.tab';

export interface TabFolder {
  /** In the parent. It may not exist yet. */
  name: string;
  /** The folder of the tab's label, if that is another tab's. */
  taken?: { name: string; owner: string };
}

export function folderOfTab(parent: string, { id, label }: { id: string; label: string }): TabFolder {
  const ownerOf = (name: string): string | undefined => {
    const file = path.join(parent, name, OWNER_FILE);
    return fs.existsSync(file) ? onFile(file, () => fs.readFileSync(file, 'utf8').trim()) : undefined;
  };
  const folders = fs.existsSync(parent) ? onFile(parent, () => fs.readdirSync(parent)) : [];
  const claimed = folders.find((name) => ownerOf(name) === id);
  if (claimed !== undefined) return { name: claimed };
  const name = fileNameFor(label);
  const owner = ownerOf(name) ?? approvedFor(path.join(parent, name), { id, label });
  return (owner ?? id) === id
    ? { name }
    : { name: `${name}-${fileNameFor(id)}`, taken: { name, owner: owner as string } };
}

/** A record node or a command claims no folder, but its approvals say which tab had the label then. */
function approvedFor(folder: string, { id, label }: { id: string; label: string }): string | undefined {
  const owners = [...readApprovals(folder).values()].map(({ names }) => names.tabs[label]);
  return owners.includes(id) ? id : owners.find((owner) => typeof owner === 'string');
}
