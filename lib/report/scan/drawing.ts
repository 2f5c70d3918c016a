// The flow as its author drew it, with the findings on the nodes that are at fault.
import { digest } from '../../base/structures/digests';
import { html, type Content, type Markup } from '../../base/text/markup';
import type { Drawing } from '../../kernel/drawing';
import type { Finding } from '../../search/scan/finding';
import { iconId, sheetPanel, sheetSvg, sheetTab } from '../drawing';
import { iconsSvg } from '../drawing/svg';
import { findingsByElement } from './markers';

const SEVERITIES = ['error', 'warning'] as const;
const PITCH = 25;

export const anchorOf = ({ id }: Finding): string => `finding-${digest(id)}`;

const bySeverity = (findings: Finding[]): Finding[][] =>
  SEVERITIES.map((wanted) => findings.filter(({ severity }) => severity === wanted)).filter(
    ({ length }) => length > 0,
  );

export function findingsDrawing(findings: Finding[], drawing?: Drawing): Content {
  if (!drawing || drawing.sheets.length === 0) return false;
  const { sheets, icons, credit = '' } = drawing;
  const byElement = findingsByElement(findings, drawing);
  const onSheets = sheets.map(({ shapes }) => [
    ...new Set(shapes.flatMap(({ element }) => byElement.get(element) ?? [])),
  ]);
  const shown = Math.max(
    onSheets.findIndex((found) => found.includes(findings[0] as Finding)),
    0,
  );
  const tabs = sheets.map((sheet, index) => {
    const counts = bySeverity(onSheets[index] ?? []).map(
      (found) => html`<b class="badge ${found[0]?.severity ?? ''}">${found.length}</b>`,
    );
    return sheetTab(sheet, index === shown, counts);
  });
  const panels = sheets.map((sheet, index) => {
    const svg = sheetSvg(sheet, ({ element, width }) => {
      const found = byElement.get(element);
      return found !== undefined && bySeverity(found).map((some, at) => badge(some, width - 4 - at * PITCH));
    });
    return sheetPanel(sheet, index === shown, svg);
  });
  return html`<section id="drawing">
    <nav>${tabs}</nav>
    ${iconsSvg(icons, iconId)} ${panels}
    ${findings.length > 0 && html`<p class="note">A number marks a node that is at fault. Click it to read why.</p>`}
    <p hidden>${credit}</p>
  </section>`;
}

function badge(findings: Finding[], middle: number): Markup {
  const first = findings[0] as Finding;
  return html`<a class="badge ${first.severity}" href="#${anchorOf(first)}">
    <title>${findings.map(({ message }) => message).join('\n')}</title>
    <rect x="${middle - 11}" y="-13" width="22" height="20" rx="10" />
    <text x="${middle}" y="1.5">${findings.length}</text>
  </a>`;
}
