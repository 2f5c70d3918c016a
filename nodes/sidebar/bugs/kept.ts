// A tab's last scan. It is on disk beside the tab's other results, so that it outlasts a restart.
import { acceptedFile, type Scan } from '../../../app/jobs/scan';
import { longDigest } from '../../../lib/base/structures/digests';
import { Store } from '../../../lib/mutation/reuse/store';
import { readAccepted, withNotes } from '../../../lib/search/scan/accepted';
import { SavedResults } from '../tab/saved-results';
import type { TabProject } from '../tab/tab-project';

/** A scan of another shape is not read. One run makes it again. */
const FORMAT = 'scan 1';

export interface KeptScan {
  scan: Scan;
  flowStamp: string;
  /** The names of the tests that were made of findings, by the finding's id. */
  tests: Record<string, string>;
}

/** Of a Node-RED that may write nothing. */
const inMemory = new Map<string, string>();

const keyOf = (tab: TabProject): string => longDigest([FORMAT, tab.relative(tab.flowFile), tab.id]);
const storeOf = (tab: TabProject): Store => new Store(new SavedResults(tab).folder);

export const acceptedFileOf = (tab: TabProject): string =>
  tab.confine(acceptedFile({ accepted: tab.options('scan').accepted, projectFolder: tab.folder }));

/** With today's notes, as a terminal may have changed them. */
export function keptScan(tab: TabProject): KeptScan | undefined {
  const text = inMemory.get(keyOf(tab)) ?? storeOf(tab).read(keyOf(tab));
  if (text === undefined) return undefined;
  const kept = JSON.parse(text) as KeptScan;
  kept.scan.findings = withNotes(kept.scan.findings, readAccepted(acceptedFileOf(tab)));
  return kept;
}

export function keepScan(tab: TabProject, kept: KeptScan): void {
  if (tab.isWritable) storeOf(tab).write([[keyOf(tab), JSON.stringify(kept)]]);
  else inMemory.set(keyOf(tab), JSON.stringify(kept));
}
