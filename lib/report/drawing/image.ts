import fs from 'node:fs';
import path from 'node:path';
import type { Sheet } from '../../kernel/drawing';
import { html } from '../../base/text/markup';
import { sheetContent } from '.';

const ALONE = `#drawing { --text: #1c1f24; background: #fff; font: 14px 'Helvetica Neue', Arial, Helvetica, sans-serif }`;

/** A sheet as an SVG file. */
export function sheetImage(sheet: Sheet): string {
  const { box, content } = sheetContent(sheet);
  const { x, y, width, height } = box;
  const styles = fs.readFileSync(path.join(__dirname, 'drawing.css'), 'utf8');
  const { markup } = html`<svg
    xmlns="http://www.w3.org/2000/svg"
    id="drawing"
    viewBox="${x} ${y} ${width} ${height}"
    width="${width}"
    height="${height}"
  >
    <title>${sheet.title}</title>
    <style>
      ${styles + ALONE}
    </style>
    ${content}
  </svg>`;
  // XML cannot hold control characters.
  return `${markup.replace(/(?![\t\n\r])\p{Cc}/gu, ' ')}\n`;
}
