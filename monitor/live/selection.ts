/** What the reader has narrowed the page to. */
export interface Selection {
  covers(specification: string): boolean;
  finds(text: string | undefined): boolean;
}

/** An empty name means every specification, and an empty search finds everything. */
export function select(name = '', search = ''): Selection {
  const wanted = search.trim().toLowerCase();
  return {
    covers: (specification) => name === '' || specification === name,
    finds: (text = '') => wanted === '' || text.toLowerCase().includes(wanted),
  };
}
