// The boxes and edges of a diagram.
import {
  PADDING,
  SMALL_LINE,
  textWidth,
  TITLE_LINE,
  type Link,
  type LinkEnd,
  type Point,
  type Shape,
} from '../../kernel/drawing';
import { html, type Content, type Markup } from '../../base/text/markup';
import { colour } from './svg';

/** With the tip at the origin, pointing right. */
const HEADS = {
  arrow: 'M0 0L-9 4V-4Z',
  triangle: 'M0 0L-13 8V-8Z',
  diamond: 'M0 0L-9 5L-18 0L-9 -5Z',
  'filled-diamond': 'M0 0L-9 5L-18 0L-9 -5Z',
};
const END_TEXT_DISTANCE = 22;

/** In the shape's own coordinates. */
export function diagramShapeSvg({ width, height, lines, compartments = [], outline, fill }: Shape): Content {
  const radius = outline ? 14 : 2;
  let top = lines.length * TITLE_LINE + 2 * PADDING;
  const lists = compartments.map((members) => {
    const y = top;
    top += members.length * SMALL_LINE + PADDING;
    return [
      html`<path class="rule" d="M0 ${y}H${width}" />`,
      members.map(
        (member, index) =>
          html`<text class="member" x="${PADDING}" y="${y + (index + 1) * SMALL_LINE - 1}">${member}</text>`,
      ),
    ];
  });
  return [
    html`<rect
      class="body"
      width="${width}"
      height="${height}"
      rx="${radius}"
      fill="${colour(fill, '#ddd')}"
    />`,
    outline === 'double' &&
      html`<rect class="rule" x="3" y="3" width="${width - 6}" height="${height - 6}" rx="${radius - 3}" />`,
    lines.map(
      (line, index) =>
        html`<text x="${width / 2}" y="${(index + 1) * TITLE_LINE + 1}" text-anchor="middle">${line}</text>`,
    ),
    lists,
  ];
}

export function linkSvg({
  route,
  label,
  lines = [],
  start,
  end,
  dashed = false,
  unreached = false,
}: Link): Markup {
  const texts = lines.map(
    (line, index) =>
      html`<text x="${label.x + label.width / 2}" y="${label.y + (index + 1) * SMALL_LINE - 4}"
        >${line}</text
      >`,
  );
  return html`<g class="link ${dashed && 'dashed'} ${unreached && 'unreached'}">
    <path class="route" d="${curveThrough(route)}" />
    ${[endSvg(start, route), endSvg(end, route.toReversed()), texts]}
  </g>`;
}

/** Straight at both ends, and round at each bend. */
function curveThrough(route: Point[]): string {
  const text = ({ x, y }: Point): string => `${x} ${y}`;
  const between = (a: Point, b: Point): string => text({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  return route
    .map((point, index) => {
      const [before, after] = [route[index - 1], route[index + 1]];
      if (!before || !after) return `${before ? 'L' : 'M'}${text(point)}`;
      return `L${between(before, point)}Q${text(point)} ${between(point, after)}`;
    })
    .join('');
}

/** The route starts at this end. */
function endSvg({ head, texts }: LinkEnd = {}, [tip, next]: Point[]): Content {
  if (!tip || !next) return false;
  const angle = Math.atan2(tip.y - next.y, tip.x - next.x);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const beside = (text = '', index: number): Content => {
    const aside = (index === 0 ? 1 : -1) * (9 + (Math.abs(sin) * textWidth(text)) / 2.3);
    const back = END_TEXT_DISTANCE + (Math.abs(cos) * textWidth(text)) / 2.3 - 8;
    const [x, y] = [tip.x - back * cos - aside * sin, tip.y - back * sin + aside * cos + 4];
    return text !== '' && html`<text x="${Math.round(x)}" y="${Math.round(y)}">${text}</text>`;
  };
  const degrees = Math.round((angle * 180) / Math.PI);
  return [
    head !== undefined &&
      html`<path
        class="${head}"
        d="${HEADS[head]}"
        transform="translate(${tip.x} ${tip.y}) rotate(${degrees})"
      />`,
    (texts ?? []).map(beside),
  ];
}
