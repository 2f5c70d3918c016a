// What the sidebar is told of a preview. The user's own text stands between backticks.

export interface PreviewItem {
  node: string;
  place: string;
  words: string;
  /** Its lines, to be sent back for a replay. */
  scenario?: string;
}

export interface Preview {
  verdict: 'same' | 'none found' | 'differs';
  headline: string;
  groups: { cause: string; items: PreviewItem[] }[];
  sections: { heading: string; lines: string[] }[];
  effort?: string;
  warnings: string[];
}
