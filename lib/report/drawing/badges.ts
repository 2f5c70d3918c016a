import { digest } from '../../base/structures/digests';
import type { Shape } from '../../kernel/drawing';
import { tally, type MutantResult, type MutantStatus } from '../../mutation/results';
import { html, type Content, type Markup } from '../../base/text/markup';
import { plural } from '../../base/text/words';

const HEIGHT = 20;
const GAP = 3;

/** From right to left. */
export const BADGES = [
  { status: 'Survived', says: 'that no scenario noticed' },
  { status: 'NoCoverage', says: 'that no scenario reached' },
] as const;

function pill(text: string, right: number): { width: number; markup: Markup } {
  const width = Math.max(HEIGHT, 10 + 8 * text.length);
  const markup = html`<rect
      x="${right - width}"
      y="-13"
      width="${width}"
      height="${HEIGHT}"
      rx="${HEIGHT / 2}"
    />
    <text x="${right - width / 2}" y="1.5">${text}</text>`;
  return { width, markup };
}

/** On the shape's top right corner: its undetected faults, which link to their lists, or a tick if it has none. */
export function badgesOf(shape: Pick<Shape, 'width' | 'opens'>, results: MutantResult[]): Content {
  let right = shape.width + 6;
  const { detected, undetected, counts } = tally(results);
  // What a shape opens may hold survivors of its own.
  if (undetected === 0 && detected > 0 && counts.Pending === 0 && shape.opens === undefined) {
    const title = `${plural(detected, 'fault')}, all detected`;
    return html`<g class="badge Killed"><title>${title}</title>${pill('✓', right).markup}</g>`;
  }
  return BADGES.map(({ status, says }) => {
    const first = results.find((result) => result.status === status);
    if (!first) return false;
    const { width, markup } = pill(`${counts[status]}`, right);
    right -= width + GAP;
    const { place } = first.mutant;
    return html`<a class="badge ${status}" href="#${placeAnchor(status, place)}">
      <title>${place}: ${plural(counts[status], 'fault')} ${says}</title>
      ${markup}
    </a>`;
  });
}

/** The id of the page's list of the mutants that have a status at a place. */
export const placeAnchor = (status: MutantStatus, place: string): string => `${status}-${digest(place)}`;
