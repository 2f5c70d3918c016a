// The new version as its author drew it, with what was edited and what that changes.
import { html, type Content } from '../../base/text/markup';
import type { Both } from '../../kernel/comparison/versions';
import type { Drawing, Shape, Sheet } from '../../kernel/drawing';
import { iconId, sheetPanel, sheetSvg, sheetTab } from '../drawing';
import { iconsSvg } from '../drawing/svg';
import type { WrittenComparison } from './written';

const MARKS = {
  edited: 'edited',
  added: 'new',
  removed: 'removed',
  differs: 'behaves differently',
  after: 'comes after an edit',
};
type Mark = keyof typeof MARKS;

/** Those of the new version, with what was removed where it stood. */
function sheetsOf({ old, new: now }: Both<Drawing>, removed: Set<string>): Sheet[] {
  return now.sheets.map((sheet) => {
    const before = old.sheets.find(({ id }) => id === sheet.id);
    const gone = before?.shapes.filter(({ element }) => removed.has(element)) ?? [];
    const wires = before?.connectors.filter(({ from, to }) => removed.has(from) || removed.has(to)) ?? [];
    return {
      ...sheet,
      shapes: [...gone.map((shape) => ({ ...shape, disabled: true })), ...sheet.shapes],
      connectors: [...wires.map((wire) => ({ ...wire, dashed: true })), ...sheet.connectors],
    };
  });
}

function marksOf({ edited, differences, affected }: WrittenComparison): Map<string, Mark[]> {
  const marks = new Map<string, Mark[]>(affected.map((element) => [element, ['after']]));
  for (const { node, change } of edited)
    marks.set(node, [change === 'added' || change === 'removed' ? change : 'edited']);
  for (const node of new Set(differences.map((difference) => difference.node)))
    marks.set(node, [...(marks.get(node) ?? []).filter((mark) => mark !== 'after'), 'differs']);
  return marks;
}

export function pictureOf(comparison: WrittenComparison, drawings: Both<Drawing> | undefined): Content {
  if (!drawings) return false;
  const marks = marksOf(comparison);
  const removed = new Set(
    comparison.edited.flatMap(({ node, change }) => (change === 'removed' ? node : [])),
  );
  const countIn = ({ shapes }: Sheet): number => shapes.filter(({ element }) => marks.has(element)).length;
  const sheets = sheetsOf(drawings, removed).filter((sheet) => countIn(sheet) > 0);
  if (sheets.length === 0) return false;
  const shown = sheets.toSorted((one, other) => countIn(other) - countIn(one))[0];
  const overlay = ({ element, width, height }: Pick<Shape, 'element' | 'width' | 'height'>): Content =>
    marks.get(element)?.map((mark, at) => {
      const out = 5 + 4 * at;
      return html`<rect
        class="mark ${mark}"
        x="${-out}"
        y="${-out}"
        width="${width + 2 * out}"
        height="${height + 2 * out}"
        rx="${4 + out}"
        ><title>${MARKS[mark]}</title></rect
      >`;
    }) ?? false;
  const tabs = sheets.map((sheet) => sheetTab(sheet, sheet === shown, false));
  return html`<section id="drawing">
    <h2>Where it happens</h2>
    <p class="note key">
      ${Object.entries(MARKS).map(([mark, words]) => html`<span><i class="mark ${mark}"></i> ${words}</span>`)}
    </p>
    <nav>${tabs}</nav>
    ${iconsSvg({ ...drawings.old.icons, ...drawings.new.icons }, iconId)}
    ${sheets.map((sheet) => sheetPanel(sheet, sheet === shown, sheetSvg(sheet, overlay)))}
    <p hidden>${drawings.new.credit ?? ''}</p>
  </section>`;
}
