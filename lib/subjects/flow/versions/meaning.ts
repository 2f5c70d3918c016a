// What is left of a flow without all that cannot bear on a run: layout, names, comments and the formatting of code.
import type { AnyNode } from 'acorn';
import { isJsonObject, listIn, type Json } from '../../../base/input/json';
import { addTo } from '../../../base/structures/groups';
import { memoized } from '../../../base/structures/memo';
import { attempt } from '../analysis/terms/term';
import { syntaxOf, type CodeField } from '../languages/javascript/syntax';
import { isContainer } from '../model/complete-flow';
import { liveNodes, objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { isLook } from '../model/looks';
import { linksOf } from '../model/select-tab';
import { isConfig, withIds } from './references';

const CODE_FIELDS: CodeField[] = ['func', 'initialize', 'finalize'];

/** By type: more settings that only the editor reads, or that only say where a debug node shows its values. */
const UNREAD: Record<string, string[]> = {
  function: ['noerr'],
  debug: ['active', 'tosidebar', 'console'],
  subflow: ['meta'],
  'global-config': ['modules'],
  'link in': ['links'],
};
/** The setting that says what type another has. */
const TYPE_OF: Record<string, string> = { to: 'tot', v: 'vt', payload: 'payloadType', value: 'type' };
const READS_OWN_NAME = /\bnode\s*\.\s*name\b|NR_NODE_NAME/;
const NAME_VARIABLES: Record<string, string> = { tab: 'NR_FLOW_NAME', group: 'NR_GROUP_NAME' };
const JSONATA_TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|[\p{L}\d_$.]+|[<>=!:~*?]+|\S/gu;

export const nameKeyOf = ({ type }: FlowNode): string => (type === 'tab' ? 'label' : 'name');

const hasVariables = ({ env }: FlowNode): boolean => listIn(env).length > 0;

export class Meaning {
  /** By id, in the file's order: those that run. */
  readonly nodes = new Map<string, FlowNode>();
  private readonly live: Map<string, FlowNode>;
  /** By the id of a `link out` node: the `link in` nodes that list it, which Node-RED joins to it too. */
  private readonly listing = new Map<string, string[]>();
  private readonly callsByName: boolean;
  private readonly namesRead: Set<string>;
  /** If the flow reads which node an error or a status is from: its settings, where it may look for a name. */
  private readonly sought: string;

  constructor(flow: FlowNode[]) {
    this.live = liveNodes(flow).live;
    const text = JSON.stringify([...this.live.values()]);
    this.callsByName = /"linkType":"dynamic"|linkcall/.test(text);
    this.namesRead = new Set(text.match(/NR_(FLOW|GROUP|SUBFLOW)_NAME/g));
    const settings = (): string =>
      JSON.stringify(
        [...this.live.values()].map((node) => ({ ...node, name: 0, info: 0, id: 0, type: 0, wires: 0 })),
      );
    this.sought = /source\W{1,3}name/.test(text) ? settings().replace(/\\"|['`]/g, '"') : '';
    for (const node of this.live.values())
      if (node.type === 'link in') for (const id of linksOf(node)) addTo(this.listing, id, node.id);
    const counted = [...this.live.values()].filter((node) => this.counts(node));
    const used = new Set(counted.filter((node) => !isConfig(node) || servesUnnamed(node)));
    // The set grows while it is walked, as one configuration node may name another.
    for (const node of used)
      withIds(node, this.live, (id) => {
        const named = this.live.get(id) as FlowNode;
        if (isConfig(named)) used.add(named);
        return id;
      });
    for (const node of counted) if (used.has(node)) this.nodes.set(node.id, this.bare(node));
  }

  /** Whether the flow itself reads the name, so that it is a setting. */
  readsName(node: FlowNode): boolean {
    const { type } = node;
    if (node.name && this.sought.includes(JSON.stringify(node.name))) return true;
    if (type === 'link in') return this.callsByName;
    if (type.startsWith('subflow:')) return this.namesRead.has('NR_SUBFLOW_NAME');
    return this.namesRead.has(NAME_VARIABLES[type] ?? '') || READS_OWN_NAME.test(JSON.stringify(node));
  }

  private counts(node: FlowNode): boolean {
    if (node.type !== 'group') return node.type !== 'comment';
    return hasVariables(node) || this.readsName(node);
  }

  private bare(node: FlowNode): FlowNode {
    const { id, type } = node;
    const isRead = (key: string): boolean =>
      key === nameKeyOf(node) ? this.readsName(node) : !isLook(node, key) && !UNREAD[type]?.includes(key);
    const bare: FlowNode = {
      ...Object.fromEntries(Object.entries(node).filter(([key]) => isRead(key))),
      id,
      type,
    };
    const running = (ids: string[]): string[] => [...new Set(ids)].filter((other) => this.live.has(other));
    bare.g = this.groupsAround(node).find((group) => this.counts(group))?.id;
    bare.wires = node.wires?.some((port) => running(port).length > 0) ? node.wires.map(running) : undefined;
    if (!node.d) delete bare.d;
    if (!hasVariables(node)) delete bare.env;
    if (isContainer(node)) delete bare.disabled;
    if (type === 'link out') bare.links = running([...linksOf(node), ...(this.listing.get(id) ?? [])]);
    if (Array.isArray(node.scope)) bare.scope = running(node.scope.map(String));
    else if (node.scope === 'group') bare.scope = this.membersBeside(node);
    if (type === 'subflow')
      for (const key of ['in', 'out', 'status'])
        bare[key] = objectsIn([node[key] ?? []].flat()).map(({ wires = [] }) => ({ wires }));
    if (type === 'function') {
      for (const field of CODE_FIELDS) bare[field] = TREES[field](textIn(node[field]));
      if (listIn(node.libs).length === 0) delete bare.libs;
      if (!Number(node.timeout)) delete bare.timeout;
    }
    return unformatted(bare as Json) as FlowNode;
  }

  /** The innermost first. */
  private groupsAround({ g }: FlowNode): FlowNode[] {
    const around = new Set([this.live.get(String(g))]);
    for (const group of around) around.add(this.live.get(String(group?.g)));
    return [...around].filter((group) => group !== undefined);
  }

  /** What a Catch or Status node hears when its scope is its group. */
  private membersBeside({ g }: FlowNode): string[] {
    return [...this.live.values()]
      .filter((node) => this.counts(node) && this.groupsAround(node).some(({ id }) => id === g))
      .map(({ id }) => id);
  }
}

/** Home Assistant's server fills the global context. */
const servesUnnamed = (node: FlowNode): boolean => node.type === 'server' || hasVariables(node);

const MOST_TREES_KEPT = 2000;
const treesOf = (field: CodeField): ((code: string) => string | undefined) =>
  memoized((code: string) => treeOf(code, field), MOST_TREES_KEPT);
/** Most code is the same in both versions. */
const TREES = { func: treesOf('func'), initialize: treesOf('initialize'), finalize: treesOf('finalize') };

/** Its syntax tree as text. Nothing, if it has no statement. */
function treeOf(code: string, field: CodeField): string | undefined {
  if (code === '') return undefined;
  const root = syntaxOf({ id: '', type: 'function', [field]: code }, field)?.root;
  if (!root) return code;
  const isEmpty = ({ type }: AnyNode): boolean => type === 'EmptyStatement';
  if (root.type === 'BlockStatement' && root.body.every(isEmpty)) return undefined;
  return JSON.stringify(root, function (this: AnyNode, key, value: unknown) {
    const isText = this.type === 'Literal' || this.type === 'TemplateElement';
    if (['start', 'end', 'shorthand', 'directive'].includes(key) || (isText && key === 'raw'))
      return undefined;
    if (typeof value === 'bigint' || value === Infinity) return `${typeof value} ${value}`;
    if (Array.isArray(value)) return (value as (AnyNode | null)[]).filter((item) => !item || !isEmpty(item));
    const part = value as AnyNode | null;
    if (key === 'key' && this.type === 'Property' && !this.computed && !this.shorthand)
      return part?.type === 'Literal' ? { type: 'Identifier', name: String(part.value) } : part;
    // Braces around the one statement of a branch or a loop.
    const [only, other] = part?.type === 'BlockStatement' ? part.body : [];
    const isBraced = /^(If|For\w*|While)Statement$/.test(this.type) && only && !other;
    return isBraced && !only.type.endsWith('Declaration') ? only : value;
  });
}

/** With sorted keys, and with no spacing in JSON or JSONata. */
function unformatted(value: Json): Json {
  if (Array.isArray(value)) return value.map(unformatted);
  if (!isJsonObject(value)) return value;
  const plain = (key: string, child: Json): Json => {
    const type = Object.hasOwn(TYPE_OF, key) ? value[TYPE_OF[key] as string] : undefined;
    if (typeof child !== 'string') return unformatted(child);
    if (type === 'json') return attempt(() => JSON.stringify(JSON.parse(child)), child);
    // After a slash, a space may be part of a regular expression.
    return type === 'jsonata' && !child.includes('/') ? (child.match(JSONATA_TOKEN) ?? []).join(' ') : child;
  };
  const entries = Object.entries(value).filter(([, child]) => (child as Json | undefined) !== undefined);
  return Object.fromEntries(
    entries.sort(([one], [other]) => (one < other ? -1 : 1)).map(([key, child]) => [key, plain(key, child)]),
  );
}
