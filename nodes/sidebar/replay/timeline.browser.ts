// Lanes and plots share one axis of time, so the cursor and the marks run through them all.
import { formatDuration } from '../../../lib/base/time/duration';
import type { Plot, Point, Replay, Side } from '../../../lib/kernel/replay/model';
import { element, say, svg } from '../base/widgets.browser';
import { nearName } from './canvas.browser';

const WIDTH = 1000;
const HEIGHT = 100;
const SIDES: Side[] = ['original', 'mutant'];
const NUMBER = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 6 });

export interface Timeline {
  view: JQuery;
  moveCursor(time: number): void;
}

function chart(paths: [name: string, outline: string][]): SVGElement {
  const made = svg('svg', {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    preserveAspectRatio: 'none',
    'aria-hidden': 'true',
  });
  made.append(...paths.map(([name, d]) => svg('path', { class: `shakedown-trace-${name}`, d })));
  return made;
}

export function timelineOf(replay: Replay, onSeek: (time: number) => void): Timeline {
  const { duration, ticks, plots, marks, mutant } = replay;
  const share = (time: number): number => time / (duration || 1);
  const x = (time: number): string => (WIDTH * share(time)).toFixed(1);

  const lanes = (['input', ...SIDES] as const).flatMap((name) => {
    const times = ticks[name];
    if (!times) return [];
    const words = replay.isOfAnEdit && name !== 'input' ? 'preview' : 'replay';
    const label = say(`${words}.lane.${name === 'original' && !mutant ? 'output' : name}`);
    const outline = times.map((time) => `M${x(time)} 0V${HEIGHT}`).join('');
    return element('div', 'lane').append(
      element('div', 'chart-title', label).addClass(`shakedown-key-${name}`),
      chart([[name, outline]]),
    );
  });
  const lines = marks.map(({ kind, at }) =>
    element('div', 'time-mark')
      .addClass(`shakedown-mark-${kind}`)
      .css('left', `${100 * share(at[0])}%`),
  );
  const cursor = element('div', 'cursor');
  const track = element('div', 'track').append(
    lanes,
    plots.map((plot) => plotView(plot, x)),
    lines,
    cursor,
  );
  track.on('click', ({ clientX = 0 }) => {
    const { left, width } = (track[0] as HTMLElement).getBoundingClientRect();
    onSeek((duration * (clientX - left)) / width);
  });
  const more = replay.hasMorePlots ? element('p', 'hint', say('replay.morePlots')) : $();
  const axis = element('div', 'axis').append(
    $('<span>').text('0'),
    $('<span>').text(formatDuration(duration)),
  );
  return {
    view: element('div', 'timeline').append(axis, element('div', 'charts').append(track, more)),
    moveCursor: (time) => void cursor.css('left', `${100 * share(time)}%`),
  };
}

/** A value holds until the next, so lines go in steps. */
function plotView(plot: Plot, x: (time: number) => string): JQuery {
  const values = SIDES.flatMap((side) => plot[side] ?? []).map(([, value]) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // Halved, as the span between two huge numbers could overflow.
  const y = (value: number): string =>
    (high === low ? HEIGHT / 2 : HEIGHT * ((high / 2 - value / 2) / (high / 2 - low / 2))).toFixed(1);
  const outline = (points: Point[] = []): string =>
    points
      .map(([time, value], index) => (index === 0 ? `M${x(time)} ${y(value)}` : `H${x(time)}V${y(value)}`))
      .join('') + (points.length > 0 ? `H${WIDTH}` : '');
  const name = [nearName(plot.place), plot.field].filter(Boolean).join(' · ');
  const range = high === low ? NUMBER.format(low) : `${NUMBER.format(low)} … ${NUMBER.format(high)}`;
  return element('div', 'plot').append(
    element('div', 'chart-title').append($('<span>').text(name).attr('title', name), $('<span>').text(range)),
    chart(SIDES.map((side) => [plot.kind === 'input' ? 'input' : side, outline(plot[side])])),
  );
}
