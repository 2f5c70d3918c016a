// The subject as its author drew it, with what the scenarios missed on each part.
import { boundsOf, type Box, type Shape, type Sheet } from '../../kernel/drawing';
import { digest } from '../../base/structures/digests';
import { tally, type CampaignResult, type MutantResult } from '../../mutation/results';
import { html, type Content, type Markup } from '../../base/text/markup';
import { plural } from '../../base/text/words';
import { BADGES, badgesOf } from './badges';
import { diagramShapeSvg, linkSvg } from './diagram';
import { connectorSvg, frameSvg, iconsSvg, shapeSvg } from './svg';

const MARGIN = 40;
/** Moves a link's badge off the end of its label. */
const BADGE_ROOM = 16;
/** A sheet shrinks to fit the page, but no further than this: then it scrolls. */
const SMALLEST_SCALE = 0.65;

/** A shape, or the label of a link. */
type Part = Box & Pick<Shape, 'element' | 'opens'>;
type ResultsOf = (part: Part) => MutantResult[];

export const iconId = (name: string): string => `icon-${digest(name)}`;
const sheetId = (id: string): string => `sheet-${digest(id)}`;

const partsOf = ({ shapes, links = [] }: Sheet): Part[] => [
  ...shapes,
  ...links.flatMap(({ element, label }) =>
    element === undefined ? [] : { element, ...label, width: label.width + BADGE_ROOM },
  ),
];

export function drawingSection(
  { drawing, results }: CampaignResult,
  forLater: (part: Markup) => Markup,
): Content {
  if (!drawing || drawing.sheets.length === 0) return false;
  const { sheets, icons, credit = '' } = drawing;
  const byElement = new Map(sheets.flatMap(partsOf).map(({ element }) => [element, [] as MutantResult[]]));
  for (const result of results) byElement.get(result.mutant.element)?.push(result);
  const resultsOf: ResultsOf = ({ element }) => byElement.get(element) ?? [];

  const tallies = sheets.map((sheet) => tally(partsOf(sheet).flatMap(resultsOf)));
  const worst = tallies.reduce((most, { undetected }) => Math.max(most, undetected), 0);
  const shown = tallies.findIndex(({ undetected }) => undetected === worst);
  const tabs = sheets.map((sheet, index) => {
    const counts = BADGES.map(({ status }) => {
      const count = tallies[index]?.counts[status] ?? 0;
      return count > 0 && html`<b class="badge ${status}">${count}</b>`;
    });
    return sheetTab(sheet, index === shown, counts);
  });
  const panels = sheets.map((sheet, index) => {
    const svg = sheetSvg(sheet, badgesFrom(resultsOf));
    return sheetPanel(sheet, index === shown, index === shown ? svg : forLater(svg));
  });
  const elsewhere = tally(results.filter(({ mutant }) => !byElement.has(mutant.element))).undetected;
  return html`<section id="drawing">
    <h2>Where the faults hide</h2>
    <p class="note key">
      <span><b class="badge Survived">1</b> not noticed</span>
      <span><b class="badge NoCoverage">1</b> not reached</span>
      <span><b class="badge Killed">✓</b> all detected</span>
      <span><i></i> no scenario gets here</span>
      <span>Click a number to see its faults.</span>
    </p>
    <nav>${tabs}</nav>
    ${iconsSvg(icons, iconId)} ${panels}
    ${elsewhere > 0 && html`<p class="note">Not drawn: ${plural(elsewhere, 'undetected fault')} in shared settings, listed below.</p>`}
    <p hidden>${credit}</p>
  </section>`;
}

export const sheetTab = ({ id, title }: Sheet, isShown: boolean, counts: Content): Markup =>
  html`<button type="button" aria-controls="${sheetId(id)}" aria-pressed="${String(isShown)}">
    ${title} ${counts}
  </button>`;

export const sheetPanel = ({ id }: Sheet, isShown: boolean, svg: Markup): Markup =>
  html`<div class="sheet" id="${sheetId(id)}" ${!isShown && 'hidden'}>${svg}</div>`;

/** What lies over a shape, in its own coordinates. */
type Overlay = (part: Part) => Content;

const badgesFrom =
  (resultsOf: ResultsOf): Overlay =>
  (part) =>
    resultsOf(part).length > 0 && badgesOf(part, resultsOf(part));

export function sheetContent(sheet: Sheet, overlay: Overlay = () => false): { box: Box; content: Content } {
  const { frames, shapes, connectors, links } = sheet;
  const bends = (links ?? []).flatMap(({ label, route }) => [
    label,
    ...route.map((point) => ({ ...point, width: 0, height: 0 })),
  ]);
  const box = boundsOf([...frames, ...shapes, ...bends], MARGIN);
  const byElement = new Map(shapes.map((shape) => [shape.element, shape]));
  const wires = connectors.map((connector) => {
    const [from, to] = [byElement.get(connector.from), byElement.get(connector.to)];
    return from !== undefined && to !== undefined && connectorSvg(connector, from, to);
  });
  // Badges come last, so that no shape covers one.
  const badges = partsOf(sheet).map((shape) => {
    const over = overlay(shape);
    return over !== false && html`<g transform="translate(${shape.x} ${shape.y})">${over}</g>`;
  });
  const drawn = shapes.map((shape) => placedShape(shape, links !== undefined));
  return { box, content: [frames.map(frameSvg), wires, (links ?? []).map(linkSvg), drawn, badges] };
}

export function sheetSvg(sheet: Sheet, overlay: Overlay): Markup {
  const { title } = sheet;
  const { box, content } = sheetContent(sheet, overlay);
  const { x, y, width, height } = box;
  return html`<svg
    viewBox="${x} ${y} ${width} ${height}"
    style="max-width: ${width}px; min-width: ${Math.round(width * SMALLEST_SCALE)}px"
    role="group"
    aria-label="${title}"
  >
    ${content}
  </svg>`;
}

function placedShape(shape: Shape, inDiagram: boolean): Markup {
  const { x, y, width, height, title, unreached = false, disabled = false, opens } = shape;
  const halo = html`<rect class="halo" x="-8" y="-6" width="${width + 16}" height="${height + 12}" rx="9" />`;
  const body = html`<g
    class="shape ${unreached && 'unreached'} ${disabled && 'disabled'}"
    transform="translate(${x} ${y})"
  >
    <title>${title}${unreached && ': no scenario gets here'}</title>
    ${unreached && halo} ${inDiagram ? diagramShapeSvg(shape) : shapeSvg(shape, iconId)}
  </g>`;
  return opens === undefined ? body : html`<a class="opens" href="#${sheetId(opens)}">${body}</a>`;
}
