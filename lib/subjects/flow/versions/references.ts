// Where a node names other nodes by their ids.
import { isJsonObject, type Json } from '../../../base/input/json';
import { isContainer } from '../model/complete-flow';
import type { FlowNode } from '../model/flow-node';

/** `where` is the path of the setting. */
export type Replace = (id: string, where: string) => string;

/** The settings that hold nothing but ids. */
const ID_LISTS = /^(id|z|g|(wires|links|scope|nodes)(\.\d+)*|(in|out|status)(\.\d+)?\.wires\.\d+\.id)$/;
/** These hold the user's own words, which may be the same as a short id by chance. */
const WORDS = /(^|\.)(name|label|topic|payload|property|url|filename|template|func|from|to|p|v|v2|op1|op2)$/;
/** As the editor makes them, now and before version 2. No other text looks like one by chance. */
const GENERATED_ID = /\b([\da-f]{16}|[\da-f]{6,8}\.[\da-f]{3,8})\b/g;

export const isConfig = (node: FlowNode): boolean =>
  !('x' in node) && !isContainer(node) && node.type !== 'group';

/** A copy of the node, with each id of the `flow` in it replaced. */
export function withIds(node: FlowNode, flow: ReadonlyMap<string, FlowNode>, replace: Replace): FlowNode {
  const inText = (text: string, where: string): string => {
    if (where === 'type')
      return text.replace(/(?<=^subflow:).+/, (id) => (flow.has(id) ? replace(id, where) : id));
    const named = flow.get(text);
    if (named && (ID_LISTS.test(where) || (isConfig(named) && !WORDS.test(where))))
      return replace(text, where);
    return text.replace(GENERATED_ID, (id) => (flow.has(id) ? replace(id, where) : id));
  };
  const visit = (value: Json, where: string): Json => {
    if (typeof value === 'string') return inText(value, where);
    const below = (key: string | number): string => (where === '' ? String(key) : `${where}.${key}`);
    if (Array.isArray(value)) return value.map((item, index) => visit(item, below(index)));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, visit(child, below(key))]));
  };
  return visit(node as Json, '') as FlowNode;
}
