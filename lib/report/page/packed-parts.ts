// What the page's script unpacks when it is needed, so that a large report opens at once.
import { gzipSync } from 'node:zlib';
import { html, trusted, type Content, type Markup } from '../../base/text/markup';

export function packedData(id: string, data: unknown): Markup {
  const packed = gzipSync(JSON.stringify(data), { level: 1 }).toString('base64');
  return trusted(`<script type="application/gzip" id="${id}">${packed}</script>`);
}

export class PackedParts {
  private readonly parts: string[] = [];

  /** Unless `isOn`, each part stays in its place, where the browser's search finds it. */
  constructor(private readonly isOn: boolean) {}

  /** Takes the content of something folded or hidden, and gives what stands in for it. */
  readonly part = (content: Markup): Markup =>
    this.isOn ? html`<div data-part="${this.parts.push(content.markup) - 1}"></div>` : content;

  /** Folds away what a smaller report shows. */
  fold(label: string, content: Markup): Markup {
    return this.isOn
      ? html`<details class="fold">
          <summary>${label}</summary>
          ${this.part(content)}
        </details>`
      : content;
  }

  script(): Content {
    return this.isOn && packedData('parts', this.parts);
  }
}
