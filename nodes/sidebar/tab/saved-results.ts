// A tab's verdicts and campaign on disk, so that they outlast a restart. Their stamps say whether they still hold.
import { longDigest } from '../../../lib/base/structures/digests';
import { Store } from '../../../lib/mutation/reuse/store';
import type { TabProject } from './tab-project';
import type { Results } from './tab-session';

const FOLDER = '.shakedown-sidebar';
/** Results of another shape are not read. One run makes them again. */
const FORMAT = '1';

export class SavedResults {
  readonly folder: string;
  private readonly key: string;
  private readonly isWritable: boolean;
  private savedDigest?: string;

  constructor(tab: TabProject) {
    this.folder = tab.confine(FOLDER);
    this.key = longDigest([FORMAT, tab.relative(tab.flowFile), tab.id]);
    this.isWritable = tab.isWritable;
  }

  read(): Results {
    const text = new Store(this.folder).read(this.key) ?? '{"verdicts":[]}';
    this.savedDigest = longDigest([text]);
    return JSON.parse(text) as Results;
  }

  write(results: Results): void {
    if (!this.isWritable) return;
    const text = JSON.stringify(results);
    const digest = longDigest([text]);
    if (digest !== this.savedDigest) new Store(this.folder).write([[this.key, text]]);
    this.savedDigest = digest;
  }
}
