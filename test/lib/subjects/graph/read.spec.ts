import assert from 'node:assert/strict';
import { describeTransition, effectOf, transitionsOf } from '../../../../lib/subjects/graph/model';
import { readModel } from '../../../../lib/subjects/graph/read';
import { isModel } from '../../../../lib/subjects/graph/read/format';
import { walk } from '../../../../lib/subjects/graph/walk';
import { graph, modelOf, read, SHOP } from './support';

function outline(written) {
  const model = modelOf(written);
  const finals = model.states.filter(({ final }) => final).map(({ name }) => `${name} ends`);
  return [...transitionsOf(model).map((step) => describeTransition(model, step)), ...finals].sort();
}

const vertex = (id, name) =>
  `<mxCell id="${id}" vertex="1"><de.upb.adt.tsd.EventNode name="${name}"/></mxCell>\n`;
const edge = (from, to) => `<mxCell id="e" edge="1" source="${from}" target="${to}"/>\n`;
const mxe = (...cells) => `<mxGraphModel><root><mxCell id="0"/>\n${cells.join('')}</root></mxGraphModel>`;
const walker = (edges, more = {}) => ({
  startElementId: 'e0',
  vertices: [
    { id: 'a', name: 'v_Off' },
    { id: 'b', name: 'v_On', properties: [] },
  ],
  edges: edges.map(([name, sourceVertexId, targetVertexId, rest], at) => ({
    id: `e${at}`,
    name,
    sourceVertexId,
    targetVertexId,
    ...rest,
  })),
  ...more,
});
const machine = (a, more = {}) => ({ initial: 'a', states: { a, b: {}, ...more } });
const guarded = (guard, actions) => ({
  ...machine({ on: { x: { target: 'b', guard, actions } } }),
  context: { n: 0 },
});
const label = (kind, text) =>
  `<data key="d0"><y:Shape><y:${kind}Label>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</y:${kind}Label></y:Shape></data>`;
const graphml = (nodes, edges) =>
  `<graphml xmlns:y="y"><graph>${[
    ...Object.entries(nodes).map(([id, text]) => `<node id="${id}">${label('Node', text)}</node>`),
    ...edges.map(
      ([from, to, text], id) =>
        `<edge id="e${id}" source="${from}" target="${to}">${label('Edge', text)}</edge>`,
    ),
  ].join('\n')}</graph></graphml>`;

describe('reading a model', () => {
  it('tells models from flows', () => {
    const texts = ['{"states": {}}', '{"models": []}', '{"arcs": []}', '[{"states": 1}]', '{"flows": []}'];
    assert.deepEqual(
      texts.map((text) => isModel({ name: 'x.json', text })),
      [true, true, true, false, false],
    );
  });

  it('takes repeated arcs and stray blanks as the clean graph', () => {
    assert.deepEqual(outline({ arcs: [...SHOP.arcs, [' open ', 'pay\n'], ['pay', ' ]']] }), outline(SHOP));
  });

  it('puts a refinement in the place of its node', () => {
    const written = { ...graph('[a ab b]'), nodes: { a: graph('[x [y xy y]') } };
    assert.deepEqual(outline(written), ['[ → a › x', '[ → a › y', 'a › x → a › y', 'a › y → b', 'b ends']);
    assert.deepEqual(modelOf(written).events.sort(), ['b', 'x', 'y']);
  });

  it('reads .mxe, where nodes may share a name', () => {
    const cells = [vertex(1, '['), vertex(2, 'put &#10;coin'), vertex(3, 'put coin'), vertex(4, ']')];
    const text = mxe(...cells, edge(1, 2), edge(2, 3), edge(3, 4));
    assert.deepEqual(outline(text), ['[ → put coin', 'put coin (2) ends', 'put coin → put coin (2)']);
    assert.deepEqual(modelOf(text).events, ['put coin']);
  });

  it("reads GraphWalker's start edges, blocked elements and shared states", () => {
    const first = walker([
      ['e_Init', undefined, 'a'],
      ['e_On', 'a', 'b'],
      ['e_No', 'b', 'a', { properties: { blocked: true }, guard: 'x' }],
    ]);
    first.vertices[1].sharedState = 'ON';
    const second = walker(
      [
        ['e_Unused', null, 'a'],
        ['e_Dim', 'a', 'a'],
      ],
      { vertices: [{ id: 'a', name: 'v_Lit', sharedState: 'ON' }] },
    );
    const models = [first, second];
    assert.deepEqual(outline({ models }), [
      'start –e_Init→ v_Off',
      'v_Off ends',
      'v_Off –e_On→ v_On',
      'v_On ends',
      'v_On –e_Dim→ v_On',
    ]);
    assert.match(read({ models }).warnings[0], /"e_Unused" is left out/);
  });

  it('gives edges of one name from one vertex their ids, unless guards tell them apart', () => {
    const edges = [
      ['e_On', 'a', 'b'],
      ['e_Wait', 'b', 'b'],
      ['e_Wait', 'b', 'a'],
    ];
    const { model, warnings } = read({ models: [walker(edges, { startElementId: 'a' })] });
    assert.deepEqual(model.events, ['e_On', 'e_Wait#e1', 'e_Wait#e2']);
    assert.match(
      warnings[0],
      /several edges "e_Wait" leave "v_On", so their events are "e_Wait#e1", "e_Wait#e2"/,
    );
    edges[2].push({ guard: 'late' });
    assert.deepEqual(
      outline({ models: [walker(edges, { startElementId: 'a', actions: ['late = true'] })] }).filter((line) =>
        /Wait/.test(line),
      ),
      ['v_On –e_Wait [else]→ v_On', 'v_On –e_Wait [late]→ v_Off'],
    );
  });

  it('leaves out a vertex that only holds the tail of the first edge', () => {
    const written = { models: [walker([['e_Init', 'a', 'b']], { startElementId: 'e0' })] };
    assert.deepEqual(
      modelOf(written).states.map(({ name }) => name),
      ['start', 'v_On'],
    );
  });

  it('gives each GraphWalker model its own variables, and all of them the global ones', () => {
    const part = (name, n) => ({
      ...walker([[`e_${name}`, 'a', 'a', { guard: 'n > 0 && global.on' }]], {
        startElementId: 'a',
        actions: [`n = ${n}; global.on = true`],
      }),
      name,
      vertices: [{ id: 'a', name: 'v', sharedState: 'V' }],
    });
    assert.deepEqual(modelOf({ models: [part('A', 1), part('B', 0)] }).variables, [
      { name: 'A.n', initial: 1 },
      { name: 'global.on', initial: true },
      { name: 'B.n', initial: 0 },
    ]);
  });

  it('passes over any code that changes no variable of a guard, and a licence above the JSON', () => {
    const written = guarded('n < 2', ['log(n); total = slow(n) ? 1 : 2', 'ring the bell', 'n += 1']);
    const { model, warnings } = read(`/* Licence */\n${JSON.stringify(written)}`);
    assert.deepEqual(
      transitionsOf(model)[0].assignments.map(({ text }) => text),
      ['n += 1'],
    );
    assert.match(warnings.join(), /^m\.json:2:\d+: the action "ring the bell" is only a name/);
  });

  it("reads yEd's labels, and joins files at their shared vertices", () => {
    const first = graphml(
      {
        s: 'Start',
        a: 'v_Off\nINIT: n = 0; list = [1];\nREQTAG: R1, R2',
        b: 'SHARED:ON',
        c: 'v_Old\nBLOCKED',
        d: 'v_Older',
      },
      [
        ['s', 'a', 'e_Init / n = 1;'],
        ['a', 'b', 'e_On\n[n < 2 && ![0].includes(n)] / n++; // once\nweight=0.5'],
        ['a', 'c', 'e_Age'],
        ['c', 'd', 'e_Age'],
      ],
    );
    const second = graphml({ b: 'v_On SHARED: ON' }, [['b', 'b', 'e_Dim dependency=50']]);
    const { model, warnings } = readModel(
      { name: 'a.graphml', text: first },
      { name: 'b.graphml', text: second },
    );
    assert.deepEqual(
      transitionsOf(model).map((step) => [describeTransition(model, step), ...effectOf(step)].join(' ')),
      [
        'start –e_Init→ v_Off / n = 1',
        'v_Off –e_On [n < 2 && ![0].includes(n)]→ v_On / n++',
        'v_On –e_Dim→ v_On',
      ],
    );
    assert.match(warnings.join(), /left out, .* "v_Older"/);
  });

  it('reads GraphML with no labels, or with named data', () => {
    const plain = (data) =>
      `<graphml><key id="k" attr.name="Label"/><graph><node id="a"/><node id="b"/><edge source="a" target="b">${data}</edge></graph></graphml>`;
    assert.deepEqual(outline(plain('')), ['a ends', 'a –e0→ b', 'b ends']);
    assert.deepEqual(modelOf(plain('<data key="k">go</data>')).events, ['go']);
  });

  it('takes an accented letter and a letter with an accent as the same', () => {
    const [one, two] = ['\u00e9t\u00e9', 'e\u0301te\u0301'];
    assert.deepEqual(
      outline({
        arcs: [
          ['[', one],
          [two, ']'],
        ],
      }),
      [`[ → ${one}`, `${one} ends`],
    );
    const model = modelOf({
      initial: two,
      context: { [two]: true },
      states: { [one]: { on: { [one]: { target: two, guard: one } } } },
    });
    assert.deepEqual(
      walk(model, [one, two]).map(({ legal }) => legal),
      [true, true],
    );
  });

  it('warns of a property that XState does not have', () => {
    assert.match(
      read(machine({ on: { x: 'b' }, On: {} })).warnings[0],
      /^m\.json:\d+:\d+: "On" means nothing/,
    );
  });

  it('takes names that objects have too', () => {
    const text =
      '{"initial": "constructor", "states": {"constructor": {"on": {"toString": "__proto__"}}, "__proto__": {}}}';
    assert.ok(outline(text).includes('constructor –toString→ __proto__'));
  });

  const FAULTS = [
    [graph('[a a] ba'), /:\d+:\d+: the node "b" cannot be reached from "\["/],
    [graph('[a a] ab bc cb'), /the nodes "b", "c" cannot reach "\]"/],
    [graph('[a a] a['), /the arc from "a" to "\[" enters the start/],
    [graph('[a a] ]a'), /the arc from "\]" to "a" leaves the finish/],
    [graph('ab b]'), /no arc leaves the start/],
    [graph('[a'), /no arc enters the finish/],
    [graph('[]'), /the model has no event/],
    [graph('[a ab]'), /the arc \["a","b","\]"\] is not a pair/],
    [{ arcs: [['[', ' ']] }, /this name is empty/],
    [{ arcs: [['[', null]] }, /"arcs.0.1" must be of type string or number/],
    [{ ...graph('[a a]'), nodes: { b: {} } }, /no arc touches the node "b"/],
    [{ ...graph('[a [b a] b]'), nodes: { b: { event: 'a' } } }, /"a" leads from "\[" both to "a" and to "b"/],
    [{ arcs: Array(100_001).fill(['[', 'a']) }, /more arcs than the limit of 100000/],
    [[], /this is not a model/],
    [mxe(vertex(1, '['), edge(1, 9)), /m\.json:3:1: the arc e from "\[" has a loose end/],
    ['<svg/>', /starts with <graphml> or <mxGraphModel>, not <svg>/],
    [
      {
        models: [
          walker([
            ['e_Init', null, 'a'],
            ['e_On', 'a', 'b', { guard: 'n > 1' }],
          ]),
        ],
      },
      /"n > 1" reads the variable "n", which nothing sets/,
    ],
    [{ models: [walker([['e_On', 'a', 'z']])] }, /the edge "e_On" leads to no vertex/],
    [{ models: [walker([], { startElementId: 'z' })] }, /the start element "z"/],
    [
      machine({ on: { x: { target: 'b', guard: { type: 'isHot' } } } }),
      /"isHot" reads the variable "isHot", which nothing sets; .* under "guards"/,
    ],
    [machine({ on: { x: [{ target: 'b', cond: 'old' }] } }), /the variable "old"/],
    [machine({ after: { 500: 'b' } }), /state "a" .* \("after"\)/],
    [
      machine({ always: 'a', on: { x: 'b' } }),
      /at the start, more transitions with no event follow than the limit of 16/,
    ],
    [guarded('n = 1'), /the guard "n = 1" cannot be read: .* write == to compare/],
    [guarded('it is hot'), /the guard "it is hot" cannot be read: unexpected token/],
    [guarded('process.exit(1)'), /a model runs no code, so it has no function process.exit/],
    [
      guarded('n > 0', 'if (n) n++'),
      /the action "if \(n\) n\+\+" cannot be read: .* a transition with a guard/,
    ],
    [guarded('n > 0', 'bump = function () { n++ }'), /the action "bump = .*" cannot be read/],
    [guarded('n > 0', 'add one to n'), /the action "add one to n" cannot be read/],
    [guarded('n.length > 0', 'n[0] = 1'), /keep a buffer with list = push/],
    [guarded(`${'('.repeat(900)}n`), /cannot be read/],
    [guarded(`${'n + '.repeat(600)}n`), /longer than the limit of 2000 characters/],
    [
      machine({ on: { x: 'b' }, always: { guard: 'event.hot', target: 'b' } }),
      /no event cannot read event.hot/,
    ],
    [
      {
        arcs: [
          ['[', 'a'],
          ['a', ']', { actions: 'n++' }],
        ],
      },
      /an arc to the finish has no actions/,
    ],
    [
      {
        arcs: [
          ['[', 'a', { gaurd: 'n' }],
          ['a', ']'],
        ],
      },
      /gaurd/,
    ],
    ['<graphml><graph/></graphml>', /the graph has no node/],
    [
      graphml({ a: 'Start', b: 'B' }, [['a', 'b', 'go [n > 1']]),
      /the guard of the edge "go" has no closing \]/,
    ],
    [graphml({ a: 'start', b: 'Start' }, []), /a second vertex is named Start/],
    [graphml({ a: 'A SHARED:A' }, [['a', 'a', 'go']]), /no model says where tests start/],
    [machine({ invoke: { src: 'fetch' } }), /\("invoke"\)/],
    [machine({ type: 'parallel' }), /the type "parallel"/],
    [machine({ type: 'history' }), /the type "history"/],
    [machine({ on: { '*': 'b' } }), /wildcard/],
    [machine({ entry: [{ type: 'xstate.raise' }] }), /raises an event/],
    [machine({ on: { x: ['a', 'b'] } }), /not deterministic: "x" leads from "a"/],
    [machine({ on: { x: 'c' } }), /the target "c" of the state "a" does not exist/],
    [machine({ on: { x: 'a' } }), /the state "b" cannot be reached from the initial state/],
    [
      machine({ on: { x: 'b', y: 'c' } }, { c: { type: 'final' } }),
      /the state "b" cannot reach a final state/,
    ],
    [
      machine({ initial: 'i', states: { i: { type: 'final' } }, onDone: 'a' }),
      /"onDone" leads from the state "a" back to it/,
    ],
    [{ initial: 'z', states: { a: {} } }, /the machine has no state "z" to start in/],
    [{ states: { a: {} } }, /the machine needs an "initial" state/],
  ];
  for (const [written, message] of FAULTS)
    it(`refuses, at its place: ${message.source}`, () => {
      assert.throws(
        () => read(written),
        (error) => message.test(error.message) && error.place.line > 0,
      );
    });
});
