// The part of the page that reads the kill matrix.
import { analyseMatrix, type MatrixFindings } from '../../mutation/results/matrix';
import type { CampaignResult } from '../../mutation/results';
import { curveChart, fitnessChart } from './charts';
import { howToFill } from '../findings';
import { html, withCode, type Content, type Markup } from '../../base/text/markup';
import { matrixTable } from './matrix-table';
import type { PackedParts } from './packed-parts';
import { plural } from '../../base/text/words';

function strongSection(result: CampaignResult, findings: MatrixFindings): Markup {
  const { potentiallyEquivalent, difficultToKill, undecided } = findings.strong;
  const open = undecided.length > 0 && `${undecided.length} more may be; ${howToFill(result)} would tell.`;
  return html`<section id="strong">
    <h2>Strong mutants <small>${potentiallyEquivalent.length + difficultToKill.length}</small></h2>
    <p class="note">These are the faults that have most to teach about the scenarios.</p>
    <dl class="counts card">
      <div>
        <dt><b>${potentiallyEquivalent.length}</b> potentially equivalent</dt>
        <dd>No scenario kills them. Each needs a new scenario, or changes nothing. They are listed above.</dd>
      </div>
      <div>
        <dt><b>${difficultToKill.length}</b> difficult to kill</dt>
        <dd>One scenario kills each, and kills nothing else. ${open}</dd>
      </div>
    </dl>
    <ul>
      ${difficultToKill.map(
        ({ mutant, detections }) =>
          html`<li>
            ${mutant.place}: ${withCode(mutant.description)}, and only “${detections[0]?.scenario ?? ''}”
            noticed
          </li>`,
      )}
    </ul>
    <div class="charts">${curveChart(result, findings)} ${fitnessChart(findings)}</div>
  </section>`;
}

function redundantSection(
  result: CampaignResult,
  { redundantScenarios, emptyCells }: MatrixFindings,
): Content {
  if (result.scenarios.length < 2 || result.since) return false;
  const verdict =
    redundantScenarios.length > 0
      ? 'If all of these were dropped, the other scenarios would still kill the same mutants. They may guard against other faults.'
      : 'None is known to be.';
  const open =
    emptyCells > 0 &&
    `The matrix has ${plural(emptyCells, 'empty cell')}, so ${howToFill(result)} may show more.`;
  return html`<section id="redundant">
    <h2>Redundant scenarios <small>${redundantScenarios.length}</small></h2>
    <p class="note">${verdict} ${open}</p>
    <ul>
      ${redundantScenarios.map((name) => html`<li>${name}</li>`)}
    </ul>
  </section>`;
}

export function matrixSections(result: CampaignResult, packed: PackedParts): Content {
  const findings = analyseMatrix(result);
  if (findings.rows.length === 0) return false;
  return [
    redundantSection(result, findings),
    strongSection(result, findings),
    matrixTable(result, findings, packed),
  ];
}
