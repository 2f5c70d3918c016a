import type { Mutant } from '../../kernel/subject/mutant';
import type { CampaignResult } from '../../mutation/results';
import { html, type Markup } from '../../base/text/markup';
import { locator } from '../positions';

export type Linker = (mutant: Mutant) => Markup;

const segmentsOf = (source: string): string[] => source.split(/[/\\]/).filter(Boolean);

/** Links to a mutant's file in the viewer, whose addresses leave out the folders that all files share. */
export function viewerLinker({ sources, results }: CampaignResult): Linker {
  const locate = locator(sources);
  const files = new Set(results.map(({ mutant }) => mutant.source));
  const folders = [...files].map((source) => segmentsOf(source).slice(0, -1));
  const [first = []] = folders;
  const differs = first.findIndex((name, depth) => folders.some((folder) => folder[depth] !== name));
  const shared = differs < 0 ? first.length : differs;
  return (mutant) => {
    const route = segmentsOf(mutant.source).slice(shared).map(encodeURIComponent).join('/');
    // Lines of a plain text that only describes settings mean nothing to the reader.
    const label = sources[mutant.source]?.language === 'text' ? 'view' : `line ${locate(mutant).start.line}`;
    return html`<a href="#mutant/${route}" data-mutant="${mutant.id}">${label}</a>`;
  };
}
