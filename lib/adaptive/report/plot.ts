// A test's readings inside their moving bounds, for the editor and for `adapt --plot`.
import { linearScale } from '../../base/text/scale';
import { html, type Content, type Markup } from '../../base/text/markup';
import { clamp, widthOf, type AdaptiveTest, type Range } from '../adaptive-test';
import type { Point } from './series';
import type { Change } from '../state';
import { ticksIn } from './ticks';
import { FAULTS } from '../verdict';
import { describeBounds, describeCause, shortNumber } from './wording';

const SIZE = { width: 760, height: 250 };
const FRAME = { left: 62, right: 750, top: 30, bottom: 226 };
const COLOURS = { bounds: '#3d8bdc', alarm: '#e09100', fault: '#dc3d3d' };

export type Plotted = Pick<AdaptiveTest, 'name' | 'written' | 'safety'>;
export type TimeLabel = (time: number) => string;

/** Readings are evenly spaced, so that neither a burst nor a night's silence hides the rest. */
export function plot(test: Plotted, points: readonly Point[], timeLabel: TimeLabel): Markup {
  const { left, right, top, bottom } = FRAME;
  const view = viewOf(test, points);
  const x = linearScale([0, points.length], [left, right]);
  const height = linearScale([view.lower, view.upper], [bottom, top]);
  const y = (value: number): string => height(clamp(value, view));
  const edge = (side: keyof Range): string[] =>
    points.flatMap((point, at) => {
      const level = y(Number.isFinite(point[side]) ? point[side] : view[side]);
      return [`${x(at)},${level}`, `${x(at + 1)},${level}`];
    });
  const rules = ({ lower, upper }: Range): string =>
    [lower, upper]
      .filter((value) => Number.isFinite(value) && value === clamp(value, view))
      .map((value) => `M${left} ${y(value)}H${right}`)
      .join('');
  const line = points.map(({ measured }, at) => {
    const pen = (points[at - 1]?.measured ?? null) === null ? 'M' : 'L';
    return measured === null ? '' : `${pen}${x(at + 0.5)} ${y(measured)}h0`;
  });
  const mark = (point: Point, at: number): Content =>
    (!point.passed || point.fault !== undefined) &&
    html`<g transform="translate(${x(at + 0.5)} ${y(point.measured ?? view.lower)})">
      <title>${timeLabel(point.time)}: ${describePoint(point)}</title>
      ${point.fault ? FAULT_MARK : ALARM_MARK}
    </g>`;
  const timeTick = (share: number, anchor: string): Content => {
    const point = points[Math.round(share * (points.length - 1))];
    const at = left + share * (right - left);
    return (
      !!point &&
      html`<text x="${at}" y="${bottom + 18}" text-anchor="${anchor}">${timeLabel(point.time)}</text>`
    );
  };
  return html`<svg
    viewBox="0 0 ${SIZE.width} ${SIZE.height}"
    role="img"
    aria-label="Readings of ${test.name} inside its bounds"
    font-size="12"
    fill="currentColor"
  >
    ${ticksIn(view).map(
      (tick) =>
        html`<path d="M${left} ${y(tick)}H${right}" stroke="currentColor" opacity="0.12" />
          <text x="${left - 6}" y="${y(tick)}" dy="4" text-anchor="end">${shortNumber(tick)}</text>`,
    )}
    <polygon
      class="bounds"
      points="${[...edge('upper'), ...edge('lower').reverse()].join(' ')}"
      fill="${COLOURS.bounds}"
      fill-opacity="0.2"
      stroke="${COLOURS.bounds}"
    />
    ${writtenRule(rules(test.written))} ${safetyRule(rules(test.safety))}
    <path
      class="readings"
      d="${line.join('')}"
      fill="none"
      stroke="currentColor"
      stroke-width="1.3"
      stroke-linecap="round"
      stroke-linejoin="round"
    />
    ${points.map(mark)} ${timeTick(0, 'start')} ${timeTick(0.5, 'middle')} ${timeTick(1, 'end')} ${LEGEND}
  </svg>`;
}

/** The newest first. */
export function historyTable(changes: readonly Change[], timeLabel: TimeLabel): Markup {
  const hasContexts = changes.some(({ context }) => context !== undefined);
  const row = (change: Change): Markup =>
    html`<tr>
      <td>${timeLabel(change.time)}</td>
      ${hasContexts && html`<td>${change.context ?? ''}</td>`}
      <td>${describeBounds(change.from)}</td>
      <td>${describeBounds(change.to)}</td>
      <td>${describeCause(change)}</td>
    </tr>`;
  return html`<table>
    <tr>
      <th>Time</th>
      ${hasContexts && html`<th>Context</th>`}
      <th>From</th>
      <th>To</th>
      <th>Cause</th>
    </tr>
    ${changes.toReversed().map(row)}
  </table>`;
}

function describePoint({ measured, fault, context }: Point): string {
  const reading = [measured === null ? '' : shortNumber(measured), context && `(${context})`].filter(Boolean);
  return [...reading, fault ? FAULTS[fault] : 'false alarm'].join(' ');
}

/** Takes in the bounds, and the safety thresholds and readings unless they are so far off that the rest would vanish. */
function viewOf({ written, safety }: Plotted, points: readonly Point[]): Range {
  const hull = (values: (number | null)[]): Range => {
    const finite = values.filter((value): value is number => Number.isFinite(value));
    return { lower: Math.min(...finite), upper: Math.max(...finite) };
  };
  const passing = points.map(({ passed, measured }) => (passed ? measured : null));
  const inner = hull([...passing, ...[written, ...points].flatMap(({ lower, upper }) => [lower, upper])]);
  const span = Math.max(widthOf(inner) || Math.abs(inner.upper) / 2, 1e-9 * Math.abs(inner.upper)) || 1;
  const reach = { lower: inner.lower - 2 * span, upper: inner.upper + 2 * span };
  const readings = points.map(({ measured }) => (measured === null ? null : clamp(measured, reach)));
  const thresholds = [safety.lower, safety.upper].filter((value) => value === clamp(value, reach));
  const { lower, upper } = hull([inner.lower, inner.upper, ...readings, ...thresholds]);
  const padding = 0.06 * Math.max(upper - lower, span);
  return { lower: lower - padding, upper: upper + padding };
}

const writtenRule = (path: string): Markup =>
  html`<path d="${path}" stroke="currentColor" opacity="0.6" stroke-dasharray="2 3" />`;
const safetyRule = (path: string): Markup =>
  html`<path d="${path}" stroke="${COLOURS.fault}" stroke-dasharray="7 4" />`;
const ALARM_MARK = html`<circle class="alarm" r="3.2" fill="${COLOURS.alarm}" />`;
const FAULT_MARK = html`<path class="fault" d="M0 -4L4 0L0 4L-4 0Z" fill="${COLOURS.fault}" />`;

const KEYS: [label: string, sample: Markup][] = [
  [
    'bounds in force',
    html`<path
      d="M-10 -5h20v10h-20z"
      fill="${COLOURS.bounds}"
      fill-opacity="0.2"
      stroke="${COLOURS.bounds}"
    />`,
  ],
  ['as written', writtenRule('M-10 0h20')],
  ['safety', safetyRule('M-10 0h20')],
  ['false alarm', ALARM_MARK],
  ['fault', FAULT_MARK],
];
const LEGEND = KEYS.map(
  ([label, sample], at) =>
    html`<g class="key" transform="translate(${FRAME.left + 10 + 140 * at} 12)"
      >${sample}<text x="15" dy="4">${label}</text></g
    >`,
);
