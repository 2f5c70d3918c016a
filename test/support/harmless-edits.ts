// Edits that cannot change what a flow does. Each takes a flow and seeded random numbers, and gives a new flow.
import { shuffled } from '../../lib/base/random/draws';

const hex = (random) => Array.from({ length: 16 }, () => Math.floor(random() * 16).toString(16)).join('');
const isOnCanvas = (node) => 'x' in node && node.type !== 'group' && node.type !== 'comment';
const CONFIG_KEYS = ['broker', 'server', 'group', 'tab', 'page', 'ui', 'theme'];

/** As the editor does when it imports a copy. `idFor` makes each new id. */
export function withNewIds(flow, idFor) {
  const ids = new Map(flow.map(({ id }, at) => [id, idFor(at)]));
  const to = (id) => ids.get(id) ?? id;
  const port = (each) => ({ ...each, wires: each.wires.map((wire) => ({ ...wire, id: to(wire.id) })) });
  return flow.map((node) => {
    const copy = { ...node, type: node.type.replace(/(?<=^subflow:).*/, to) };
    for (const key of ['id', 'z', 'g', ...CONFIG_KEYS]) if (key in node) copy[key] = to(node[key]);
    for (const key of ['links', 'scope', 'nodes'])
      if (Array.isArray(node[key])) copy[key] = node[key].map(to);
    if (node.wires) copy.wires = node.wires.map((targets) => targets.map(to));
    if (node.type === 'subflow') Object.assign(copy, { in: node.in.map(port), out: node.out.map(port) });
    return copy;
  });
}

export const HARMLESS = {
  'an export and import': (flow, random) => withNewIds(flow, () => hex(random)),
  'moved nodes': (flow, random) =>
    flow.map((node) =>
      'x' in node ? { ...node, x: Math.floor(900 * random()), y: Math.floor(900 * random()) } : node,
    ),
  'other names': (flow, random) =>
    flow.map((node) => {
      if (node.type === 'tab') return { ...node, label: `Tab ${hex(random)}` };
      return isOnCanvas(node)
        ? { ...node, name: ['', 'twin', `node ${hex(random)}`][Math.floor(3 * random())] }
        : node;
    }),
  'comments and a group': (flow, random) => {
    const member = flow.find((node) => isOnCanvas(node) && !node.g && node.scope !== 'group');
    if (!member) return flow;
    const [group, z] = [hex(random), member.z];
    return [
      ...flow.map((node) => ({ ...node, info: 'Why this is here.', ...(node === member && { g: group }) })),
      { id: hex(random), type: 'comment', z, name: 'Read me', x: 5, y: 5, wires: [] },
      { id: group, type: 'group', z, nodes: [member.id], style: {}, x: 0, y: 0, w: 99, h: 99 },
    ];
  },
  'formatted code': (flow) =>
    flow.map((node) =>
      node.type === 'function'
        ? {
            initialize: '// Runs once.\n',
            ...node,
            func: `/* Tidied. */\n\n${node.func.replaceAll(';\n', ' ;\n\n  ')}\n;`,
            noerr: 0,
          }
        : node,
    ),
  'another order in the file': (flow, random) => shuffled(random, flow),
  'a debug node': (flow, random) => {
    const [id, from] = [hex(random), flow.find((node) => node.wires?.[0]?.length > 0)];
    const tapped = { ...from, wires: from.wires.with(0, [...from.wires[0], id]) };
    return [
      ...flow.map((node) => (node === from ? tapped : node)),
      { id, type: 'debug', z: from.z, x: 1, y: 1, wires: [] },
    ];
  },
};

/** Some of them, in any order, with their names. */
export function editedHarmlessly(flow, random, edits = Object.entries(HARMLESS)) {
  const chosen = shuffled(random, edits).filter(() => random() < 0.7);
  return {
    flow: chosen.reduce((edited, [, edit]) => edit(edited, random), flow),
    names: chosen.map(([name]) => name),
  };
}
