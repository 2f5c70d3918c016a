import { linearScale } from '../../base/text/scale';
import type { MatrixFindings } from '../../mutation/results/matrix';
import type { CampaignResult } from '../../mutation/results';
import { describeSearch, fitnessBars } from '../findings';
import { html, type Markup } from '../../base/text/markup';

const PLOT = { left: 48, right: 460, top: 12, bottom: 200 };

export function fitnessChart({ fitness }: MatrixFindings): Markup {
  const bars = fitness ? fitnessBars(fitness) : [];
  const most = Math.max(...bars.map(({ mutants }) => mutants));
  const note = fitness
    ? `A survivor has ${fitness.best}. A killed mutant loses a point for each kill of each scenario that kills it.`
    : 'Fitness needs every killer of each mutant, which the full matrix gives.';
  return html`<figure id="fitness">
    <h3>Mutants by fitness</h3>
    <p class="note">${note}</p>
    <dl class="histogram">
      ${bars.map(
        ({ label, mutants, strong }) =>
          html`<dt>${label}</dt>
            <dd>
              <i
                class="${strong ? 'Survived' : 'Killed'}"
                style="width: ${((70 * mutants) / most).toFixed(1)}%"
              ></i>
              ${mutants}${strong && ' strong'}
            </dd>`,
      )}
    </dl>
  </figure>`;
}

export function curveChart(result: CampaignResult, findings: MatrixFindings): Markup {
  const { curve, rows } = findings;
  const { left, right, top, bottom } = PLOT;
  const found = curve.at(-1) ?? 0;
  const x = linearScale([0, rows.length], [left, right]);
  const y = linearScale([0, Math.max(1, found)], [bottom, top]);
  const steps = curve.map((count, runs) =>
    count === (curve[runs - 1] ?? 0) ? '' : `H${x(runs)}V${y(count)}`,
  );
  const ticks = (most: number): number[] => [...new Set([0, Math.round(most / 2), most])];
  // On a budget, the number of strong mutants is not known, and so neither is a random order's pace.
  const complete = found > 0 && rows.every(({ status }) => status !== 'Pending');
  return html`<figure id="curve">
    <h3>Strong mutants found</h3>
    <p class="note">
      ${describeSearch(result, findings)}
      ${complete && 'The dashed line is the pace of running them all in random order.'}
    </p>
    <svg
      viewBox="0 0 480 244"
      role="img"
      aria-label="${found} strong mutants found in ${curve.length - 1} runs"
    >
      ${ticks(found).map(
        (count) =>
          html`<path class="grid" d="M${left} ${y(count)}H${right}" />
            <text x="${left - 8}" y="${y(count)}" dy="4" text-anchor="end">${count}</text>`,
      )}
      ${ticks(rows.length).map((runs) => html`<text x="${x(runs)}" y="${bottom + 18}">${runs}</text>`)}
      <text x="${(left + right) / 2}" y="${bottom + 38}">mutants run</text>
      ${complete && html`<path class="pace" d="M${left} ${bottom}L${right} ${top}" />`}
      <path class="found" d="M${left} ${bottom}${steps}H${x(curve.length - 1)}" />
      <circle cx="${x(curve.length - 1)}" cy="${y(found)}" r="4" />
    </svg>
  </figure>`;
}
