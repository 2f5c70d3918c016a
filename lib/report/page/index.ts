import fs from 'node:fs';
import path from 'node:path';
import type { CampaignResult } from '../../mutation/results';
import { estimateOf } from '../../mutation/results/estimate';
import { html, trusted, type Markup } from '../../base/text/markup';
import { matrixSections } from './matrix-sections';
import { toMutationReport, type MutationReport } from '../mutation-json';
import { overview } from './overview';
import { packedData, PackedParts } from './packed-parts';

const VIEWER = 'mutation-testing-elements/mutation-test-elements.js';
const VIEWER_CREDIT = '/*! mutation-testing-elements, by the Stryker team, Apache-2.0 */';
const STYLES = ['page.css', 'matrix.css', '../drawing/drawing.css', 'killers/killers.css'];
const NO_NETWORK = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

/** With more mutants, what is folded away stays packed until it is opened. */
const MOST_AT_ONCE = 2000;

const read = (file: string): string => fs.readFileSync(path.resolve(__dirname, file), 'utf8');

/** Inside a script element, the HTML parser acts on these sequences even within strings. */
function script(code: string): Markup {
  return trusted(`<script>${code.replace(/<(?=!--|\/?script)/gi, '\\x3C')}</script>`);
}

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
  const scripts = [
    packedData('report', forViewer(report)),
    packed.script(),
    script(`${VIEWER_CREDIT}\n${read(require.resolve(VIEWER))}`),
    script(read('page.browser.js')),
    script(read('../drawing/page.browser.js')),
    script(read('killers/page.browser.js')),
  ];
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="${NO_NETWORK}" />
        <link rel="icon" href="data:," />
        <title>${result.subject}: mutation report</title>
        ${trusted(`<style>${STYLES.map(read).join('')}</style>`)}
      </head>
      <body>
        <main>${sections} ${result.results.length > 0 && viewer}</main>
        ${result.results.length > 0 && scripts}
      </body>
    </html>`.markup;
}
