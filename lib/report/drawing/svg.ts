// The plain picture. Colours come from users' files, so only what is surely a colour is written out.
import type { Connector, Frame, Shape } from '../../kernel/drawing';
import { html, type Content, type Markup } from '../../base/text/markup';

const ICON_WIDTH = 30;
const PORT = 10;
const PORT_PITCH = 13;
const LINE_HEIGHT = 24;

export const colour = (text: string | undefined, fallback: string): string =>
  text !== undefined && /^(#[\da-f]{3,8}|[a-z]+|rgba?\([\d\s.,%]+\))$/i.test(text) ? text : fallback;

export function frameSvg({ x, y, width, height, label, fill, opacity = 1, stroke }: Frame): Markup {
  return html`<g class="frame" transform="translate(${x} ${y})">
    <rect
      width="${width}"
      height="${height}"
      rx="4"
      fill="${colour(fill, 'none')}"
      style="--opacity: ${opacity}"
      stroke="${colour(stroke, '#999')}"
    />
    <text x="6" y="16">${label}</text>
  </g>`;
}

/** Of a port's centre, from the top of its shape. */
const portOffset = (height: number, count: number, index: number): number =>
  height / 2 + (index - (Math.max(count, 1) - 1) / 2) * PORT_PITCH;

export function connectorSvg({ output, dashed }: Connector, from: Shape, to: Shape): Markup {
  const [x1, y1] = [from.x + from.width, from.y + portOffset(from.height, from.outputs, output)];
  const [x2, y2] = [to.x, to.y + to.height / 2];
  const pull = Math.round(Math.min(75, 0.75 * Math.hypot(x2 - x1, y2 - y1)));
  // A wire that goes back runs between its ends, or under them if they are level.
  const middle =
    Math.abs(y2 - y1) < 50 ? Math.max(from.y + from.height, to.y + to.height) + 15 : (y1 + y2) / 2;
  const route =
    x2 > x1 - 2 * PORT
      ? `C${x1 + pull} ${y1} ${x2 - pull} ${y2} ${x2} ${y2}`
      : `C${x1 + 40} ${y1} ${x1 + 40} ${middle} ${x1} ${middle}H${x2}C${x2 - 40} ${middle} ${x2 - 40} ${y2} ${x2} ${y2}`;
  return html`<path class="wire ${dashed === true && 'dashed'}" d="M${x1} ${y1}${route}" />`;
}

/** In the shape's own coordinates. */
export function shapeSvg(shape: Shape, iconId: (name: string) => string): Content {
  const { width, height, lines, icon, fill, inputs, outputs } = shape;
  const iconX = icon?.side === 'right' ? width - ICON_WIDTH : 0;
  const [textX, anchor] = !icon
    ? [width / 2, 'middle']
    : icon.side === 'left'
      ? [38, 'start']
      : [width - 38, 'end'];
  const ports = (count: number, x: number): Markup[] =>
    Array.from({ length: count }, (_, index) => {
      const y = portOffset(height, count, index) - PORT / 2;
      return html`<rect class="port" x="${x - PORT / 2}" y="${y}" width="${PORT}" height="${PORT}" rx="3" />`;
    });
  return [
    html`<rect class="body" width="${width}" height="${height}" rx="5" fill="${colour(fill, '#ddd')}" />`,
    icon !== undefined &&
      html`<rect class="shade" x="${iconX}" width="${ICON_WIDTH}" height="${height}" rx="5" />
        <use href="#${iconId(icon.name)}" x="${iconX + 5}" y="${height / 2 - 15}" />`,
    lines.map((line, index) => {
      const y = height / 2 + 5 + (index - (lines.length - 1) / 2) * LINE_HEIGHT;
      return html`<text x="${textX}" y="${y}" text-anchor="${anchor}">${line}</text>`;
    }),
    ports(inputs, 0),
    ports(outputs, width),
  ];
}

/** As images, in which nothing can run. */
export function iconsSvg(icons: Record<string, string>, iconId: (name: string) => string): Markup {
  const images = Object.entries(icons).map(([name, svg]) => {
    const address = `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;
    return html`<image id="${iconId(name)}" width="20" height="30" href="${address}" />`;
  });
  return html`<svg class="icons" aria-hidden="true"><defs>${images}</defs></svg>`;
}
