import type { CampaignResult } from '../../mutation/results';
import { estimateOf } from '../../mutation/results/estimate';
import { html, type Content } from '../../base/text/markup';
import { matrixSections } from './matrix-sections';
import { toMutationReport, type MutationReport } from '../mutation-json';
import { pageOf, scriptOf } from '../frame';
import { overview, titleOf } from './overview';
import { packedData, PackedParts } from './packed-parts';

const VIEWER = 'mutation-testing-elements/mutation-test-elements.js';
const VIEWER_CREDIT = '/*! mutation-testing-elements, by the Stryker team, Apache-2.0 */';
const STYLES = ['page/page.css', 'page/matrix.css', 'drawing/drawing.css', 'page/killers/killers.css'];
const SCRIPTS = ['page/page.browser.js', 'drawing/page.browser.js', 'page/killers/page.browser.js'];

/** With more mutants, what is folded away stays packed until it is opened. */
const MOST_AT_ONCE = 2000;

/** Without what the viewer does not read. */
function forViewer({ files, ...report }: MutationReport): object {
  const slim = Object.entries(files).map(([name, file]) => [
    name,
    {
      ...file,
      mutants: file.mutants.map((mutant) => ({ ...mutant, grades: undefined, coveredGrades: undefined })),
    },
  ]);
  return { ...report, analysis: undefined, files: Object.fromEntries(slim) as object };
}

/** One page that needs no other file and no network. */
export function renderHtmlReport(result: CampaignResult, report = toMutationReport(result)): string {
  const packed = new PackedParts(result.results.length > MOST_AT_ONCE);
  const sections = [overview(result, packed), matrixSections(result, packed)];
  const viewer = html`<section id="viewer">
    <h2>Every mutant in its place</h2>
    <p class="note">
      Open a file, then click a dot to see the change and what became of it.
      ${estimateOf(result) !== undefined && 'The scores here count only the mutants that were settled, and are no estimates.'}
    </p>
    <mutation-test-report-app></mutation-test-report-app>
  </section>`;
  const scripts = (): Content => [
    packedData('report', forViewer(report)),
    packed.script(),
    scriptOf(require.resolve(VIEWER), `${VIEWER_CREDIT}\n`),
    SCRIPTS.map((file) => scriptOf(file)),
  ];
  const hasMutants = result.results.length > 0;
  return pageOf(`${titleOf(result)}: mutation report`, STYLES, [
    html`<main>${sections} ${hasMutants && viewer}</main>`,
    hasMutants && scripts(),
  ]);
}
