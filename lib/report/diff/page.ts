import { html, withCode, type Markup } from '../../base/text/markup';
import type { Comparison } from '../../search/diff/result';
import { pageOf, scriptOf } from '../frame';
import { outlineOf, sayDifference } from './outline';
import { pictureOf } from './picture';
import type { WrittenComparison, WrittenDifference } from './written';

function itemOf(difference: WrittenDifference): Markup {
  const { text, scenario } = difference;
  return html`<li>
    ${withCode(sayDifference(difference))}
    ${
      text !== undefined &&
      html`<details>
        <summary>Scenario</summary>
        <pre>${text}</pre>
      </details>`
    }
    ${scenario !== null && html`<small class="id">${scenario}</small>`}
  </li>`;
}

export function renderPage(comparison: WrittenComparison, drawings: Comparison['drawings']): string {
  const { headline, groups, sections, effort = '' } = outlineOf(comparison);
  const { files, warnings, differences } = comparison;
  const body = html`<main>
      <h1>What changes in ${files.new}</h1>
      <p class="note">
        ${files.old === files.new ? 'One flow, on two installations.' : `Compared with ${files.old}.`}
      </p>
      <div class="card">
        <p class="score ${differences.length > 0 ? 'Survived' : comparison.proved && 'Killed'}">
          <b>${headline}</b>
        </p>
        <p class="note">${effort}</p>
        ${warnings.map((warning) => html`<p class="note">Warning: ${warning}.</p>`)}
      </div>
      ${groups.map(
        (group) =>
          html`<h2>${withCode(group.cause)}</h2>
            <ul class="differences">
              ${group.differences.map(itemOf)}
            </ul>`,
      )}
      ${sections.map(
        ({ heading, lines }) =>
          html`<h2>${heading}</h2>
            <ul>
              ${lines.map((line) => html`<li>${withCode(line)}</li>`)}
            </ul>`,
      )}
      ${pictureOf(comparison, drawings)}
    </main>
    ${scriptOf('drawing/page.browser.js')}`;
  return pageOf(
    `${files.new}: what changes`,
    ['page/page.css', 'drawing/drawing.css', 'diff/diff.css'],
    body,
  );
}
