import { memoizedLately } from '../../../base/structures/memo';
import { isJsonObject, type Json, type JsonPath } from '../../../base/input/json';
import { spliced, type Splice } from '../../../base/text/splice';
import type { Mutant } from '../../../kernel/subject/mutant';
import type { FlowNode } from './flow-node';

/** One step of a mutant's `change`: what happens at `path` of one node. */
export type Edit = { node: string; path: JsonPath } & ({ set: Json } | { splice: Splice } | { remove: true });

export const set = (node: FlowNode, path: JsonPath, value: Json): Edit => ({
  node: node.id,
  path,
  set: value,
});

export const remove = (node: FlowNode, path: JsonPath): Edit => ({ node: node.id, path, remove: true });

export function splice(node: FlowNode, path: JsonPath, { start, end, replacement }: Splice): Edit {
  return { node: node.id, path, splice: { start, end, replacement } };
}

/** The flow with the mutant's edits. It shares every unchanged node with the original. */
export function applyMutant(flow: FlowNode[], mutant: Pick<Mutant, 'change'>): FlowNode[] {
  const edits = mutant.change as Edit[];
  const nodes = editedNodes(JSON.stringify(edits));
  const ids = new Set(edits.map(({ node }) => node));
  return flow.map((node) => {
    if (!ids.has(node.id)) return node;
    const own = edits.filter((edit) => edit.node === node.id);
    if (!nodes.has(node))
      nodes.set(
        node,
        own.reduce((result, edit) => edited(result as Json, edit, 0) as FlowNode, node),
      );
    return nodes.get(node) as FlowNode;
  });
}

/** How many mutants a worker may be running by turns. */
export const MUTANTS_IN_TURN = 16;

/** A mutant runs several times. With the same nodes each time, its code is parsed once. */
const editedNodes = memoizedLately(() => new WeakMap<FlowNode, FlowNode>(), MUTANTS_IN_TURN);

export type SpliceMutant = Pick<Mutant, 'id' | 'operator'> & Splice;

/** The mutants that edit the text of one setting, each with its edit of that text. */
export function splicesOf(mutants: Mutant[], setting: string): SpliceMutant[] {
  return mutants.flatMap(({ id, operator, change }) => {
    const [edit] = change as Edit[];
    return edit?.path[0] === setting && 'splice' in edit ? { id, operator, ...edit.splice } : [];
  });
}

function edited(value: Json | undefined, edit: Edit, depth: number): Json | undefined {
  const key = edit.path[depth];
  if (key === undefined) {
    if ('splice' in edit) return spliced(String(value), edit.splice);
    return 'set' in edit ? edit.set : undefined;
  }
  if (typeof key === 'number') {
    const items = Array.isArray(value) ? value : [];
    const item = edited(items[key], edit, depth + 1);
    return item === undefined ? items.toSpliced(key, 1) : items.toSpliced(key, 1, item);
  }
  const settings = isJsonObject(value) ? value : {};
  const after = edited(settings[key], edit, depth + 1);
  if (after !== undefined) return { ...settings, [key]: after };
  return Object.fromEntries(Object.entries(settings).filter(([name]) => name !== key));
}
