import fs from 'node:fs';
import path from 'node:path';
import type { CampaignResult } from '../../mutation/results';
import { html, trusted, type Markup } from '../../base/text/markup';
import { matrixSections } from './matrix-sections';
import { toMutationReport } from '../mutation-json';
import { overview } from './overview';

const VIEWER = 'mutation-testing-elements/mutation-test-elements.js';
const VIEWER_CREDIT = '/*! mutation-testing-elements, by the Stryker team, Apache-2.0 */';
const STYLES = ['page.css', 'matrix.css', '../drawing/drawing.css', 'killers/killers.css'];
const NO_NETWORK = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

const read = (file: string): string => fs.readFileSync(path.resolve(__dirname, file), 'utf8');

/** Inside a script element, the HTML parser acts on these sequences even within strings. */
function script(code: string): Markup {
  return trusted(`<script>${code.replace(/<(?=!--|\/?script)/gi, '\\x3C')}</script>`);
}

/** One page that needs no other file and no network. */
export function renderHtmlReport(result: CampaignResult): string {
  const data = JSON.stringify(toMutationReport(result)).replaceAll('<', '\\u003c');
  const viewer = html`<section id="viewer">
    <h2>Every mutant in its place</h2>
    <p class="note">Open a file, then click a dot to see the change and what became of it.</p>
    <mutation-test-report-app></mutation-test-report-app>
  </section>`;
  const scripts = [
    trusted(`<script type="application/json" id="report">${data}</script>`),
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
        <main>${overview(result)} ${matrixSections(result)} ${result.results.length > 0 && viewer}</main>
        ${result.results.length > 0 && scripts}
      </body>
    </html>`.markup;
}
