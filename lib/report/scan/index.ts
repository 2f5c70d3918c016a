// A scan as one page.
import { sentencesOf, type LabelOf } from '../../base/events/yaml-tests';
import { html, withCode, type Content, type Markup } from '../../base/text/markup';
import { quoted } from '../../base/text/shell';
import { counted, plural, someOf } from '../../base/text/words';
import type { Drawing } from '../../kernel/drawing';
import type { FiledFinding } from '../../search/scan/files';
import type { ScanResult } from '../../search/scan/finding';
import { pageOf, scriptOf } from '../frame';
import { anchorOf, findingsDrawing } from './drawing';
import { messageParts } from './message';
import { storyOfFinding } from './story';

export type ReportedScan = Omit<ScanResult, 'findings'> & { findings: FiledFinding[]; drawing?: Drawing };

const STYLES = ['page/page.css', 'drawing/drawing.css', 'scan/scan.css'];
/** Every error is unfolded, and warnings until there are this many findings. */
const MOST_UNFOLDED = 10;
const MOST_STEPS = 30;

/** `command` is what the reader types to act on this scan's findings. Without it the page shows no commands, as for the sidebar. */
export function renderScanReport(scan: ReportedScan, subject: string, command?: string): string {
  const open = scan.findings.filter(({ accepted }) => accepted === undefined);
  const shapes = scan.drawing?.sheets.flatMap((sheet) => sheet.shapes) ?? [];
  const labels = new Map(shapes.map(({ element, lines, title }) => [element, lines.join(' ') || title]));
  const group = (title: string, meaning: string, findings: FiledFinding[]): Content =>
    findings.length > 0 &&
    html`<section>
      <h2>${title}</h2>
      <p class="note">${meaning}</p>
      ${findings.map((finding) => {
        const isUnfolded =
          finding.accepted === undefined &&
          (finding.severity === 'error' || open.indexOf(finding) < MOST_UNFOLDED);
        return findingCard(finding, isUnfolded, (name) => labels.get(name), command);
      })}
    </section>`;
  const [errors, warnings] = [open.filter(isError), open.filter((finding) => !isError(finding))];
  const accepted = scan.findings.filter((finding) => !open.includes(finding));
  const body = html`<main>
      <h1>${subject}</h1>
      ${summaryCard(scan, errors.length, warnings.length, accepted.length)}
      ${listCard('Check these first', scan.warnings)} ${findingsDrawing(open, scan.drawing)}
      ${group('Errors', 'Wrong whatever the flow is meant to do, on input that really occurs.', errors)}
      ${group('Warnings', 'Whether these are wrong depends on what the flow is meant to do.', warnings)}
      ${group('Accepted', 'These do not fail a scan.', accepted)} ${aboutSection(scan)}
    </main>
    ${scriptOf('drawing/page.browser.js')}`;
  return pageOf(`${subject}: scan for bugs`, STYLES, body);
}

const isError = ({ severity }: FiledFinding): boolean => severity === 'error';

function summaryCard(
  { coverage: [nodes], tries, isThorough }: ReportedScan,
  errors: number,
  warnings: number,
  accepted: number,
): Markup {
  const reach = nodes
    ? `, which reached ${nodes.total - nodes.missed.length} of ${nodes.total} ${nodes.kind}`
    : '';
  return html`<div class="card">
    <p class="tally">
      ${errors + warnings === 0 && html`<strong>No findings</strong>`}
      ${errors > 0 && html`<strong class="Survived">${plural(errors, 'error')}</strong>`}
      ${warnings > 0 && html`<strong class="NoCoverage">${plural(warnings, 'warning')}</strong>`}
      ${accepted > 0 && html`<span>${accepted} accepted</span>`}
    </p>
    <p class="note">
      Shakedown ran a copy of this flow on the input of good and bad days: ${counted(tries, 'run')}${reach}.
      ${!isThorough && 'A longer scan may find more.'}
    </p>
  </div>`;
}

function listCard(title: string, items: string[]): Content {
  return (
    items.length > 0 &&
    html`<div class="card warnings">
      <h2>${title}</h2>
      <ul>
        ${items.map((item) => html`<li>${withCode(item)}</li>`)}
      </ul>
    </div>`
  );
}

function findingCard(finding: FiledFinding, isUnfolded: boolean, labelOf: LabelOf, command?: string): Markup {
  const { id, kind, severity, rough, cure, places, others, scenario, accepted, requirement } = finding;
  const fact = (name: string, content: Content | null | undefined): Content =>
    !!content &&
    html`<dt>${name}</dt>
      <dd>${content}</dd>`;
  const typed = (words: string): Markup => html`<code class="command">${command ?? ''} ${words}</code>`;
  const sentence = messageParts(finding).map(({ text, isPlace }) =>
    isPlace ? html`<b>${text}</b>` : withCode(text),
  );
  const isActionable = command !== undefined && accepted === undefined;
  return html`<details
    class="finding ${accepted === undefined ? severity : 'accepted'}"
    id="${anchorOf(finding)}"
    ${isUnfolded && 'open'}
  >
    <summary>${sentence} <small>${kind}</small></summary>
    <dl>
      ${fact('Accepted because', accepted)} ${fact('At fault', places[0])}
      ${fact('Also at', someOf(others, 10))} ${fact('Rough step', rough && withCode(rough))}
      ${fact('How to see it', storyList(finding, labelOf))} ${fact('Usual cure', withCode(cure))}
      ${fact('Scenario', scenario && html`<code class="command">${scenario}</code>`)}
      ${fact('Keep it as a test', isActionable && requirement !== undefined && typed(`--save-test ${quoted(id)}`))}
      ${fact('If it is meant', isActionable && typed(`--accept ${quoted(id)} --note "why"`))}
    </dl>
  </details>`;
}

function storyList(finding: FiledFinding, labelOf: LabelOf): Content {
  const story = storyOfFinding(finding);
  if (!story) return false;
  const { given, steps } = sentencesOf(story, labelOf);
  const all = [...given, ...steps];
  const more =
    all.length > MOST_STEPS && html`<li>… and ${plural(all.length - MOST_STEPS, 'more step')}.</li>`;
  return (
    all.length > 0 &&
    html`<ol>
      ${all.slice(0, MOST_STEPS).map((step) => html`<li>${step}</li>`)}${more}
    </ol>`
  );
}

function aboutSection({ coverage, runtime, notes }: ReportedScan): Markup {
  const fold = (title: string, items: string[]): Content =>
    items.length > 0 &&
    html`<details>
      <summary>${title}</summary>
      <ul>
        ${items.map((item) => html`<li>${item}</li>`)}
      </ul>
    </details>`;
  return html`<section>
    <h2>What was tried</h2>
    <p class="note">
      A scan knows common kinds of bug. It cannot tell whether the flow does what you want: tests and rules do
      that.
    </p>
    ${coverage.map(({ kind, total, missed }) => fold(`Not reached: ${missed.length} of ${total} ${kind}`, missed))}
    ${fold('How it ran', [...(runtime === undefined ? [] : [`on ${runtime}`]), ...notes])}
  </section>`;
}
