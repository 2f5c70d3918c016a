// Which node of the old version is which of the new, also after an export and import has changed every id.
import { digest } from '../../../base/structures/digests';
import { groupBy } from '../../../base/structures/groups';
import { memoized } from '../../../base/structures/memo';
import { both, otherVersion, VERSIONS, type Both } from '../../../kernel/comparison/versions';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nameKeyOf, type Meaning } from './meaning';
import { isConfig, withIds } from './references';

/** How far the surroundings of a node count when it is told from others with the same settings. */
const ROUNDS = 12;
/** Of the ids in both files, at least this share must have kept its type, or the ids were handed out anew. */
const KEPT_TYPES = 0.6;
/** Among more nodes that are alike, the next in the file is taken. */
const MOST_COMPARED = 400;
const LEAST_SIMILARITY = 0.5;

interface Link {
  label: string;
  to: Vertex;
  /** Whether the other node helps to say what this one is. A tab is not told by its nodes, nor a broker by its users. */
  describes: boolean;
}

interface Vertex {
  id: string;
  type: string;
  name: string;
  position: string;
  /** Of its settings, without ids. */
  content: string;
  /** Its settings as text, without ids. */
  text: string;
  /** Of its settings and those of the nodes around it. */
  shape: string;
  links: Link[];
  partner?: Vertex;
}

type KeyOf = (vertex: Vertex) => string | undefined;

function verticesOf(flow: ReadonlyMap<string, FlowNode>, { nodes }: Meaning): Vertex[] {
  const named: [from: string, label: string, to: string][] = [];
  const vertices = new Map<string, Vertex>();
  for (const bare of nodes.values()) {
    const { id } = bare;
    const node = flow.get(id) as FlowNode;
    const anonymous = withIds(bare, nodes, (other, where) => {
      if (where !== 'id') named.push([id, where, other]);
      return '';
    });
    const text = JSON.stringify({ ...anonymous, wires: 0, links: 0, scope: 0 });
    const content = digest(text);
    const [name, position] = [textIn(node[nameKeyOf(node)]), `${textIn(node.x)} ${textIn(node.y)}`];
    vertices.set(id, { id, type: anonymous.type, name, position, text, content, shape: content, links: [] });
  }
  for (const [fromId, where, toId] of named) {
    const [from, to] = [vertices.get(fromId), vertices.get(toId)] as [Vertex, Vertex];
    const label = where.replace(/^(scope|links)\.\d+$/, '$1');
    const isShared = to.type === 'tab' || isConfig(flow.get(toId) as FlowNode);
    from.links.push({ label: `to ${label}`, to, describes: true });
    to.links.push({ label: `from ${label}`, to: from, describes: !isShared });
  }
  return [...vertices.values()];
}

function refineShapes(vertices: Vertex[]): void {
  for (let round = 0; round < ROUNDS; round++) {
    // A debug node may be added or removed with no effect, so it describes no other.
    const shapes = vertices.map(({ shape, links }) => {
      const around = links.flatMap(({ label, to, describes }) =>
        describes && to.type !== 'debug' ? `${label} ${to.shape}` : [],
      );
      return digest(`${shape} ${around.sort().join()}`);
    });
    vertices.forEach((vertex, at) => (vertex.shape = shapes[at] as string));
  }
}

/** The groups of nodes with no partner that have the same key, for each key that both versions have. */
function alike(vertices: Both<Vertex[]>, keyOf: KeyOf): Both<Vertex[]>[] {
  const groups = both((version) =>
    groupBy(new Set(vertices[version].filter(({ partner }) => !partner)), keyOf),
  );
  return [...groups.old].flatMap(([key, old]) => {
    const now = groups.new.get(key);
    return key !== undefined && now ? { old, new: now } : [];
  });
}

function join(old: Vertex, now: Vertex): Vertex {
  [old.partner, now.partner] = [now, old];
  return old;
}

/** Joins those that are the only ones with their key. Gives the old ones. */
const joinUnique = (vertices: Both<Vertex[]>, keyOf: KeyOf): Vertex[] =>
  alike(vertices, keyOf).flatMap(({ old: [old, second], new: [now, another] }) =>
    old && now && !second && !another ? join(old, now) : [],
  );

const withoutOrder = (label: string): string => label.replace(/(?<=wires\.\d+)\.\d+$/, '');

/** Joins the neighbours of those that were joined, and then theirs. */
function spread(joined: Vertex[], keys: KeyOf[]): void {
  for (const old of joined) {
    const pair = { old, new: old.partner as Vertex };
    for (const keyOf of keys)
      for (const labelOf of [String, withoutOrder]) {
        const links = both((version) => groupBy(pair[version].links, ({ label }) => labelOf(label)));
        for (const label of links.old.keys()) {
          // All nodes of a tab, or of a broker, are its neighbours, and that says too little of any.
          const isNear = ({ describes }: Link): boolean => describes;
          const ends = both((version) =>
            (links[version].get(label) ?? []).filter(isNear).map(({ to }) => to),
          );
          for (const each of joinUnique(ends, keyOf)) joined.push(each);
        }
      }
  }
}

/** Among nodes that are alike, takes for each the one that agrees best with what has been joined. */
function joinAlike(vertices: Both<Vertex[]>, keyOf: KeyOf, keys: KeyOf[]): void {
  for (const group of alike(vertices, keyOf)) {
    // Where an edit has left one version with fewer, each of those chooses.
    const choosing = group.new.length < group.old.length ? 'new' : 'old';
    for (const own of group[choosing]) {
      if (own.partner) continue;
      const neighbours = new Set(own.links.map(({ to }) => to.partner));
      const fit = (other: Vertex): number =>
        4 * other.links.filter(({ to }) => neighbours.has(to)).length +
        2 * Number(other.name === own.name) +
        Number(other.position === own.position);
      const free = group[otherVersion(choosing)].filter(({ partner }) => !partner);
      const [best] = free.slice(0, MOST_COMPARED).sort((one, other) => fit(other) - fit(one));
      if (best) spread([choosing === 'old' ? join(own, best) : join(best, own)], keys);
    }
  }
}

/** Joins edited nodes whose settings have most of their words in common, where no other comes as near to either. */
function joinSimilar(vertices: Both<Vertex[]>, keys: KeyOf[]): void {
  const wordsOf = memoized(({ text }: Vertex) => new Set(text.match(/[\p{L}\d_.]+/gu)));
  const contents = both((version) => new Set(vertices[version].map(({ content }) => content)));
  const isEdited = ({ type, content }: Vertex): boolean =>
    type !== 'debug' && !VERSIONS.every((version) => contents[version].has(content));
  for (const group of alike(vertices, (vertex) => (isEdited(vertex) ? vertex.type : undefined))) {
    const [olds, news] = [group.old.slice(0, MOST_COMPARED), group.new.slice(0, MOST_COMPARED)];
    const scores = olds.map((old) =>
      news.map((now) => {
        const shared = [...wordsOf(old)].filter((word) => wordsOf(now).has(word)).length;
        return shared / (wordsOf(old).size + wordsOf(now).size - shared);
      }),
    );
    const joined = scores.flatMap((row, at) => {
      const best = Math.max(...row);
      const [old, now] = [olds[at], news[row.indexOf(best)]] as [Vertex, Vertex];
      const rivals = [...row, ...scores.map((other) => other[row.indexOf(best)] as number)].filter(
        (score) => score >= best,
      );
      return best >= LEAST_SIMILARITY && rivals.length === 2 && !old.partner && !now.partner
        ? join(old, now)
        : [];
    });
    spread(joined, keys);
  }
}

const byShape: KeyOf = ({ shape }) => shape;
const byContent: KeyOf = ({ content }) => content;
const byType: KeyOf = ({ type }) => type;

const withIts =
  (detail: 'name' | 'position', keyOf: KeyOf): KeyOf =>
  (vertex) =>
    vertex[detail].trim() === '' ? undefined : `${keyOf(vertex)} ${vertex[detail]}`;

const except =
  (types: string[], keyOf: KeyOf): KeyOf =>
  (vertex) =>
    types.includes(vertex.type) ? undefined : keyOf(vertex);

/** The surest grounds come first. A tab is known by its name or its nodes, and a debug node by its wires. */
function joinByLikeness(vertices: Both<Vertex[]>, joined: Vertex[]): void {
  for (const version of VERSIONS) refineShapes(vertices[version]);
  const close = [byShape, byContent];
  const loose = [...close, withIts('name', byType), withIts('position', byType), byType];
  const joinBy = (types: string[], ...keys: KeyOf[]): void => {
    for (const keyOf of keys) spread(joinUnique(vertices, except(types, keyOf)), close);
  };
  joinUnique(vertices, ({ type, name }) => (type === 'tab' && name ? name : undefined));
  spread(joined, close);
  joinBy(['tab'], byShape, withIts('name', byShape), withIts('position', byShape));
  joinAlike(vertices, except(['tab'], byShape), close);
  joinBy(['debug'], withIts('name', byContent), byContent, withIts('name', byType));
  joinSimilar(vertices, close);
  joinBy(['debug'], withIts('position', byContent));
  spread(
    vertices.old.filter(({ partner }) => partner),
    loose,
  );
  joinAlike(vertices, except(['debug'], byContent), loose);
}

/** By the id of an old node: that of its partner. */
export function matchNodes(
  flows: Both<ReadonlyMap<string, FlowNode>>,
  meanings: Both<Meaning>,
): Map<string, string> {
  const vertices = both((version) => verticesOf(flows[version], meanings[version]));
  const sameIds = alike(vertices, ({ id }) => id);
  const kept = sameIds.filter((pair) => pair.old[0]?.type === pair.new[0]?.type);
  const joined = kept.length >= KEPT_TYPES * sameIds.length ? joinUnique(vertices, ({ id }) => id) : [];
  if (VERSIONS.every((version) => vertices[version].some(({ partner }) => !partner)))
    joinByLikeness(vertices, joined);
  return new Map(vertices.old.flatMap(({ id, partner }) => (partner ? [[id, partner.id]] : [])));
}
