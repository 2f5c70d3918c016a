// The paper's Figure 2: a box of mean fitness for each setting, with the two systems side by side.
import { ticksIn } from '../../lib/adaptive/report/ticks';
import { shortNumber } from '../../lib/adaptive/report/wording';
import { html, type Markup } from '../../lib/base/text/markup';
import type { Sample } from './sigma-study';

const FRAME = { left: 60, right: 950, top: 50, bottom: 340 };
const HALF_BOX = 16;

export interface Box {
  quartiles: [number, number, number];
  whiskers: [number, number];
  outliers: number[];
}

/** Tukey's: the whiskers reach the furthest values within one and a half boxes. Quartiles are interpolated, as in R. */
export function boxOf(values: number[]): Box {
  const sorted = values.toSorted((a, b) => a - b);
  const quantile = (share: number): number => {
    const at = share * (sorted.length - 1);
    const [below = NaN, above = below] = sorted.slice(Math.floor(at));
    return below + (at % 1) * (above - below);
  };
  const [first, third] = [quantile(0.25), quantile(0.75)];
  const isNear = (value: number): boolean =>
    value >= first - 1.5 * (third - first) && value <= third + 1.5 * (third - first);
  const near = sorted.filter(isNear);
  return {
    quartiles: [first, quantile(0.5), third],
    whiskers: [Math.min(...near), Math.max(...near)],
    outliers: sorted.filter((value) => !isNear(value)),
  };
}

/** Each panel has a scale of its own. Outliers far below its boxes are counted, since drawing them would flatten the rest. */
export function boxPlots(title: string, panels: { name: string; samples: Sample[] }[]): string {
  const width = (FRAME.right - FRAME.left + 70) / panels.length;
  return html`<svg
    xmlns="http://www.w3.org/2000/svg"
    viewBox="0 0 960 400"
    font-family="sans-serif"
    font-size="12"
    role="img"
  >
    <title>${title}</title>
    <rect width="960" height="400" fill="#fff" />
    <text x="480" y="18" text-anchor="middle" font-size="15" font-weight="bold">${title}</text>
    ${panels.map(({ name, samples }, at) => panel(name, samples, FRAME.left + at * width, width - 70))}
  </svg>`.markup.replace(/\s+/g, ' ');
}

function panel(name: string, samples: Sample[], left: number, width: number): Markup {
  const { top, bottom } = FRAME;
  const boxes = samples.map(({ label, fitness }) => ({ label, ...boxOf(fitness) }));
  const lowest = Math.min(...boxes.map(({ whiskers }) => whiskers[0]));
  const highest = Math.max(...samples.flatMap(({ fitness }) => fitness));
  const span = highest - lowest || 0.01;
  const view = { lower: lowest - 0.25 * span, upper: highest + 0.04 * span };
  // The strip below this is for the counts.
  const floor = lowest - 0.15 * span;
  const y = (value: number): string =>
    (bottom - ((bottom - top) * (value - view.lower)) / (view.upper - view.lower)).toFixed(1);
  const box = (
    { label, quartiles: [first, middle, third], whiskers, outliers }: Box & { label: string },
    at: number,
  ): Markup => {
    const below = outliers.filter((value) => value < floor).length;
    return html`<g
      transform="translate(${(left + (width * (at + 0.5)) / boxes.length).toFixed(1)})"
      text-anchor="middle"
    >
      <path d="M-7 ${y(whiskers[0])}h14m-7 0V${y(whiskers[1])}m-7 0h14" stroke="#333" />
      <path
        d="M${-HALF_BOX} ${y(first)}H${HALF_BOX}V${y(third)}H${-HALF_BOX}Z"
        stroke="#333"
        fill="${at === 0 ? '#ddd' : '#b9d7f5'}"
      />
      <path d="M${-HALF_BOX} ${y(middle)}H${HALF_BOX}" stroke="#111" stroke-width="2" />
      ${outliers.filter((value) => value >= floor).map((value) => html`<circle cy="${y(value)}" r="2.5" fill="none" stroke="#333" />`)}
      ${below > 0 && html`<text y="${bottom - 5}" font-size="11" fill="#555">↓${below}</text>`}
      <text y="${bottom + 18}">${label}</text>
    </g>`;
  };
  return html`<text x="${left + width / 2}" y="${top - 8}" text-anchor="middle" font-size="14">${name}</text>
    <text x="${left + width / 2}" y="${bottom + 42}" text-anchor="middle"
      >Sigma (↓ counts the runs below the scale)</text
    >
    ${ticksIn(view).map((tick) => html`<path d="M${left} ${y(tick)}h${width}" stroke="#e6e6e6" /><text x="${left - 6}" y="${y(tick)}" dy="4" text-anchor="end">${shortNumber(tick)}</text>`)}
    <rect x="${left}" y="${top}" width="${width}" height="${bottom - top}" fill="none" stroke="#888" />
    ${boxes.map(box)}`;
}
