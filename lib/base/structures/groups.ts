/** Sorts names into groups, so that those in one list, or in lists that share a name, end up together. */
export function grouper(ties: Iterable<string[]>): (name: string) => string {
  const parents = new Map<string, string>();
  const rootOf = (name: string): string => {
    const way: string[] = [];
    let root = name;
    for (let up; (up = parents.get(root)) !== undefined; root = up) way.push(root);
    for (const step of way) parents.set(step, root);
    return root;
  };
  for (const tie of ties) {
    const [first = '', ...others] = new Set(tie.map(rootOf));
    for (const other of others) parents.set(other, first);
  }
  return rootOf;
}
