// A page that needs no other file and no network. Paths count from this folder.
import fs from 'node:fs';
import path from 'node:path';
import { html, trusted, type Content, type Markup } from '../base/text/markup';

const NO_NETWORK = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

const read = (file: string): string => fs.readFileSync(path.resolve(__dirname, file), 'utf8');

/** Inside a script element, the HTML parser acts on these sequences even within strings. */
export const scriptOf = (file: string, credit = ''): Markup =>
  trusted(`<script>${credit}${read(file).replace(/<(?=!--|\/?script)/gi, '\\x3C')}</script>`);

export function pageOf(title: string, styles: string[], body: Content): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="${NO_NETWORK}" />
        <link rel="icon" href="data:," />
        <title>${title}</title>
        ${trusted(`<style>${styles.map(read).join('')}</style>`)}
      </head>
      <body>
        ${body}
      </body>
    </html>`.markup;
}
