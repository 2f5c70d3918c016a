import { groupBy } from '../../base/structures/groups';
import type { MatrixFindings } from '../../mutation/results/matrix';
import type { CampaignResult, Grade, MutantResult } from '../../mutation/results';
import { GRADE_LABELS } from '../findings';
import { html, withCode, type Markup } from '../../base/text/markup';
import type { PackedParts } from './packed-parts';
import { plural } from '../../base/text/words';

/** A browser is slow to lay out more. */
const MOST_CELLS = 20_000;
const MOST_ALIKE = 50;

const MARKS: Record<Grade, string> = { killed: '●', changed: '◐', reached: '○', unreached: '·' };
const LABELS = new Map(GRADE_LABELS);
const MEANINGS = new Map<Grade | null, string>([
  ['killed', 'the scenario noticed'],
  ['changed', 'a value differed or was not watched, and the scenario did not notice'],
  ['reached', 'every value was the same as in the original'],
  ['unreached', 'the scenario does not get there'],
  [null, 'it might kill'],
]);

const markOf = (grade: Grade | null): string => (grade ? MARKS[grade] : '?');
const nameOf = ({ mutant }: MutantResult): Markup => html`${mutant.place}: ${withCode(mutant.description)}`;

/** Mutants with the same row share a line. Survivors come first, then those with the fewest killers. */
function distinctRows(rows: MutantResult[]): MutantResult[][] {
  const keys = new Map(
    [...new Set(rows.map(({ grades }) => grades))].map((grades) => [grades, grades.map(markOf).join('')]),
  );
  const alike = groupBy(rows, ({ grades }) => keys.get(grades));
  const rank = ([row]: MutantResult[]): number =>
    row?.status === 'Pending' ? Number.MAX_SAFE_INTEGER : (row?.detections.length ?? 0);
  return [...alike.values()].sort((one, other) => rank(one) - rank(other) || other.length - one.length);
}

function line(group: MutantResult[]): Markup {
  const [first, ...others] = group as [MutantResult, ...MutantResult[]];
  const name =
    others.length === 0
      ? nameOf(first)
      : html`<details>
          <summary>${nameOf(first)} <small>+${others.length}</small></summary>
          <ul>
            ${others.slice(0, MOST_ALIKE).map((row) => html`<li><span>${nameOf(row)}</span></li>`)}
            ${others.length > MOST_ALIKE && html`<li>… and ${others.length - MOST_ALIKE} more</li>`}
          </ul>
        </details>`;
  const cells = first.grades.map(
    (grade) => html`<td class="${grade ?? 'empty'}" title="${LABELS.get(grade) ?? ''}">${markOf(grade)}</td>`,
  );
  return html`<tr>
    <th scope="row">${name}</th>
    ${cells}
  </tr>`;
}

export function matrixTable(
  { scenarios }: CampaignResult,
  { rows }: MatrixFindings,
  packed: PackedParts,
): Markup {
  const groups = distinctRows(rows);
  const shown = groups.slice(0, Math.ceil(MOST_CELLS / scenarios.length));
  const left = groups.length - shown.length;
  const table = html`<div class="scroller" tabindex="0">
    <table>
      <thead>
        <tr>
          <th>Fault</th>
          ${scenarios.map((name) => html`<th title="${name}"><span>${name}</span></th>`)}
        </tr>
      </thead>
      <tbody>
        ${shown.map(line)}
      </tbody>
    </table>
  </div>`;
  return html`<section id="matrix">
    <h2>Kill matrix</h2>
    <p class="note">How far each fault got in each scenario. Faults with the same row share a line.</p>
    <ul class="legend">
      ${GRADE_LABELS.map(
        ([grade, label]) =>
          html`<li>
            <b class="${grade ?? 'empty'}">${markOf(grade)}</b> ${label}:
            <span>${MEANINGS.get(grade) ?? ''}</span>
          </li>`,
      )}
    </ul>
    ${packed.fold('Show the matrix', table)}
    ${left > 0 && html`<p class="note">mutation.json has ${plural(left, 'more row')}.</p>`}
  </section>`;
}
