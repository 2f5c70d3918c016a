import fs from 'node:fs';
import path from 'node:path';
import { html, trusted, type Content } from '../../base/text/markup';

const STYLE = `
svg { display: block; max-width: 56rem; }
table { border-collapse: collapse; font-size: 0.9rem; }
th, td { padding: 0.2rem 1.5rem 0.2rem 0; border-bottom: 1px solid var(--line); text-align: left; }
h2 + p { margin: 0 0 0.5rem; color: var(--quiet); }`;

/** A page of plots that needs no other file. */
export function pageOf(title: string, content: Content): string {
  const style = fs.readFileSync(path.join(__dirname, '../../report/page/page.css'), 'utf8') + STYLE;
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>${title}</title>
      ${trusted(`<style>${style}</style>`)}
      <main>
        <h1>${title}</h1>
        ${content}
      </main>
    </html>`.markup;
}
