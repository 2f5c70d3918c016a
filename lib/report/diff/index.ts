// Writes the scenarios and the page of a comparison.
import fs from 'node:fs';
import path from 'node:path';
import { onFile, type Source } from '../../base/input/files';
import { both, type Both } from '../../kernel/comparison/versions';
import type { Comparison, Difference } from '../../search/diff/result';
import { renderPage } from './page';
import type { WrittenComparison, WrittenDifference } from './written';

export type { WrittenComparison, WrittenDifference };

/** With no folder, nothing is written. A scenario's name holds a digest of its lines, so it replaces no other file. */
export function writeComparison(
  { drawings, ...found }: Comparison,
  sources: Both<Source>,
  folder?: string,
): WrittenComparison {
  const write = (name: string, text: string): string | undefined => {
    if (folder === undefined) return undefined;
    const file = path.join(folder, name);
    onFile(folder, () => fs.mkdirSync(folder, { recursive: true }));
    onFile(file, () => fs.writeFileSync(file, text));
    return file;
  };
  const withFiles = ({ witness, ...difference }: Difference): WrittenDifference => {
    if (!witness || 'given' in witness) return { ...difference, scenario: witness?.file ?? null };
    const { name, text, apart } = witness;
    if (!apart || folder === undefined)
      return { ...difference, scenario: write(`${name}.jsonl`, text) ?? null, text, texts: apart };
    const scenarios = both((version) => write(`${name}.${version}.jsonl`, apart[version]) as string);
    return {
      ...difference,
      scenario: scenarios[text === apart.new ? 'new' : 'old'],
      scenarios,
      text,
      texts: apart,
    };
  };
  const comparison = {
    ...found,
    files: both((version) => sources[version].name),
    differences: found.differences.map(withFiles),
  };
  return { ...comparison, report: folder && write('index.html', renderPage(comparison, drawings)) };
}

/** What `--json` prints. */
export function summaryOf({ differences, history, ...comparison }: WrittenComparison): object {
  const edited = comparison.edited.map((edit) => ({ ...edit, note: edit.note?.replaceAll('`', '') }));
  const { proved, tries, coverage, runtimes, report } = comparison;
  return {
    differences: differences.map(
      ({ node, place, summary, scenario, scenarios, kind, causes, needs, cure }) => ({
        ...{ node, place, summary, scenario, scenarios, kind, causes, needs, cure },
      }),
    ),
    ...{ edited, tries, proved, coverage, runtimes, report },
    history: history && {
      ...history,
      totals: history.totals.map((total) => ({ ...total, marked: undefined })),
    },
  };
}
