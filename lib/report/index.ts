import fs from 'node:fs';
import path from 'node:path';
import { onFile } from '../base/input/files';
import type { CampaignResult } from '../mutation/results';
import { writeShard } from '../mutation/shards/files';
import { renderHtmlReport } from './page';
import { formatMutationReport, toMutationReport } from './mutation-json';

export { renderHtmlReport } from './page';
export { toMutationReport } from './mutation-json';
export { describeSurvivor, formatSummary } from './terminal/summary';

export interface ReportFiles {
  json: string;
  html: string;
  /** What `merge` reads, if the result is a shard's. */
  shard?: string;
}

/** Writes `mutation.json` and `index.html` into the folder, which is made if need be, and returns their paths. */
export function writeReports(result: CampaignResult, folder: string): ReportFiles {
  const { shard } = result;
  const write = (name: string, text: string): string => {
    const file = path.join(folder, name);
    onFile(file, () => fs.writeFileSync(file, text));
    return file;
  };
  onFile(folder, () => fs.mkdirSync(folder, { recursive: true }));
  const report = toMutationReport(result);
  return {
    json: write('mutation.json', formatMutationReport(report)),
    html: write('index.html', renderHtmlReport(result, report)),
    ...(shard && { shard: writeShard({ ...result, shard }, folder) }),
  };
}
